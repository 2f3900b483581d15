// Whether true claims are also enough: a job's `evidence` key.
import type { Claim, Fault } from "../journal/events/job-events.ts";
import type { StoredFact } from "../journal/events/outcome.ts";
import { count, formatList } from "../text/format.ts";
import { decodeText } from "../text/text.ts";
import { checkClaims } from "../verify/check-claims.ts";
import type { Files } from "../verify/files/files.ts";
import { feedbackFor } from "../verify/report/feedback.ts";
import { trueClaims } from "./claims.ts";
import { isFile, matchFiles } from "./context-files.ts";
import type { Job } from "./job.ts";
import { filesNow, type JobSnapshots } from "./snapshots.ts";

const lacking = (code: string, message: string): Fault => ({ reason: "facts", code, message });

export function missingChange(job: Job, changed: readonly string[]): Fault[] {
  if (!job.evidence.changes || changed.length > 0) return [];
  return [
    lacking("NO_CHANGE", "This job must change something, and the disk shows no change within its scope."),
  ];
}

export async function textsPresent(job: Job, snapshots: JobSnapshots): Promise<Fault[]> {
  const { absent } = job.evidence;
  if (!absent) return [];
  const checks = await checkClaims({ facts: [], absent }, { after: filesNow(snapshots) });
  return checks.flatMap((check) =>
    check.status === "FAIL" ? [lacking(check.code, feedbackFor(check))] : [],
  );
}

export async function missingEvidence(
  job: Job,
  snapshots: JobSnapshots,
  claims: readonly Claim[],
): Promise<Fault[]> {
  const { evidence } = job;
  const { facts, count: found } = trueClaims(job, claims);
  const faults = [
    ...(await uncitedFiles(job, snapshots, facts)),
    ...(await unquotedChanges(job, snapshots, facts)),
  ];
  // When false claims would have made up the number, their own faults say all there is to say.
  const pending = claims.filter(({ status }) => status === "FAIL").length;
  const explained = pending > 0 && job.verify === "strict" && found + pending >= evidence.facts;
  if (found < evidence.facts && !explained) {
    faults.unshift(
      lacking(
        "TOO_FEW_FACTS",
        `The block needs at least ${count(evidence.facts, "true fact")}, and has ${found}.`,
      ),
    );
  }
  return faults;
}

/** Nobody can quote a binary file or blank lines, so nobody is asked to. */
async function quotable(
  files: Files,
  ranges: Map<string, readonly (readonly [number, number])[]>,
): Promise<string[]> {
  const paths: string[] = [];
  for await (const file of files.read([...ranges.keys()])) {
    if (!("bytes" in file) || file.target !== file.path) continue;
    const text = decodeText(file.bytes);
    const lines = text.includes("\0") ? [] : text.split("\n");
    const hasWords = ([start, end]: readonly [number, number]): boolean =>
      lines.slice(start - 1, end).some((line) => /\S/.test(line));
    if (ranges.get(file.path)?.some(hasWords)) paths.push(file.path);
  }
  return paths;
}

async function uncitedFiles(
  job: Job,
  snapshots: JobSnapshots,
  facts: readonly StoredFact[],
): Promise<Fault[]> {
  if (job.evidence.cite.length === 0) return [];
  const { workspace, tree, onDisk } = snapshots;
  const exists = (path: string): boolean =>
    onDisk ? isFile(workspace.root, path) : workspace.holds(tree, path);
  const { paths, unmatched } = await matchFiles(filesNow(snapshots), job.evidence.cite, exists);
  const cited = new Set(facts.map(({ file }) => file));
  const wanted = new Map(
    paths.filter((path) => !cited.has(path)).map((path) => [path, [[1, Infinity] as const]]),
  );
  const uncited = await quotable(filesNow(snapshots), wanted);
  return [
    ...unmatched.map((pattern) =>
      lacking("UNQUOTED_FILE", `A file that matches ${pattern} must be quoted, and there is none.`),
    ),
    ...(uncited.length > 0
      ? [
          lacking(
            "UNQUOTED_FILE",
            `These files must be quoted, and no true fact does: ${formatList(uncited, 30)}.`,
          ),
        ]
      : []),
  ];
}

async function unquotedChanges(
  job: Job,
  snapshots: JobSnapshots,
  facts: readonly StoredFact[],
): Promise<Fault[]> {
  if (!job.evidence.changes) return [];
  const { workspace, baseline, tree } = snapshots;
  const changes = await workspace.changedLines(baseline, tree);
  const quoted = new Set(
    facts
      .filter(({ file, at = "after", startLine, endLine }) =>
        changes.get(file)?.[at].some(([start, end]) => start <= endLine && startLine <= end),
      )
      .map(({ file }) => file),
  );
  if (job.evidence.changes === "some" && quoted.size > 0) return [];

  const rest = [...changes].filter(([path]) => !quoted.has(path));
  const side = (at: "before" | "after"): Map<string, [number, number][]> =>
    new Map(rest.map(([path, ranges]) => [path, ranges[at]]));
  const added = await quotable(filesNow(snapshots), side("after"));
  const removed = (await quotable(workspace.files(baseline), side("before"))).filter(
    (path) => !added.includes(path),
  );
  const place = (path: string, at: "before" | "after"): string => {
    const lines = changes
      .get(path)
      ?.[at].map(([start, end]) => (start === end ? `${start}` : `${start}-${end}`));
    return `${path} (${formatList(lines ?? [])}${at === "before" ? ' with "at": "before"' : ""})`;
  };
  const places = [
    ...added.map((path) => place(path, "after")),
    ...removed.map((path) => place(path, "before")),
  ];
  if (places.length === 0) return [];
  const demand =
    job.evidence.changes === "all" ? "a changed line from each of" : "a line that you changed, from any of";
  return [lacking("UNQUOTED_CHANGE", `Quote ${demand}: ${formatList(places, 30)}.`)];
}
