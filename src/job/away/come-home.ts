// The end of a trip. Accepted work lands on the run's files as they are by then. Any other is only saved.
//
// A job leaves with the files `sent`, and comes back with `work`. On its first trip, `before` is the same as `sent`.
// If a person sends the job back, `sent` holds the work that landed, and `before` is what a rejection returns to.
import type { Fault } from "../../journal/events/job-events.ts";
import { failed, type Outcome } from "../../journal/events/outcome.ts";
import { formatList } from "../../text/format.ts";
import { checkClaims } from "../../verify/check-claims.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { conflictFault, unrepaired } from "../conflict.ts";
import { applyChange, changedPaths } from "../files.ts";
import type { Job, JobResult } from "../job.ts";
import { land } from "../land.ts";
import { mayRepair, progressAfter } from "../progress.ts";
import type { Stop } from "../stop.ts";
import { inScope } from "../strays.ts";
import { endOfTurn, type Home, type Judged, startOfTrip, treeAfter, tripOf, type TripStart } from "./trip.ts";

type Terms = Pick<Job, "scope" | "retries">;

interface Acceptance {
  /** It is recorded here, since a conflict can still overturn it. */
  verdict: Judged;
  /** Runs once it is known that the work will land. */
  onLanding?: () => Promise<void>;
}

export async function comeHome(
  job: Terms,
  home: Home,
  result: JobResult,
  acceptance?: Acceptance,
): Promise<JobResult> {
  const start = await startOfTrip(home);
  const left = "tree" in result ? result.tree : (result.after ?? start.sent);
  const work = await inScope(job, home.workspace, start.sent, left);
  if (result.status !== "accepted" || !acceptance) return putAside(job, home, start, work, result);

  const { verdict, onLanding } = acceptance;
  if (verdict.faults.length > 0) {
    return putAside(job, home, start, left, overturn(home, result, verdict, verdict.faults));
  }

  const repeated = unrepaired(home.workspace, home.history, { from: start.sent, to: work });
  if (repeated.length > 0) {
    const fault = await conflictFault(home.workspace, { from: start.before, to: work }, repeated);
    return putAside(job, home, start, work, overturn(home, result, verdict, [fault]));
  }

  const returned = await returnWith(home, start, work, {
    quoted: result.facts.map(({ file }) => file),
    async beforeLanding() {
      // A run that was killed as the work landed has this verdict already.
      if (!("seq" in verdict)) home.record(verdict);
      await onLanding?.();
    },
  });
  if (returned.conflicts.length === 0) return landed(home.workspace, result, work, returned);

  const fault = await conflictFault(home.workspace, { from: start.before, to: work }, returned.conflicts);
  if (tripOf(home.history)) return putAside(job, home, start, work, overturn(home, result, verdict, [fault]));
  // The conflict came up only as the files were written, so the rest of the work is in them.
  const { before } = returned;
  const after = await home.currentFiles();
  const ending = overturn(home, result, { ...verdict, baseline: before, tree: after }, [fault]);
  return { ...ending, before, after, changed: await changedPaths(home.workspace, before, after) };
}

/** Whether a job that has just come home is to go out again, for its worker to mend a conflict. */
export function needsRepair(job: Terms, { history }: Home, result: JobResult): boolean {
  if (result.status !== "failed" || result.reason !== "conflict") return false;
  const progress = progressAfter("", history);
  return progress.verdict !== undefined && mayRepair(job, progress, progress.verdict.attempt);
}

interface Returned {
  /** The run's files without the job's work, and with it. */
  before: Snapshot;
  after: Snapshot;
  conflicts: string[];
}

/** Makes the job's files, which left as `sent`, come back as `files`. On a conflict the trip stays open. */
async function returnWith(
  home: Home,
  start: TripStart,
  files: Snapshot,
  { quoted = [], beforeLanding }: { quoted?: string[]; beforeLanding?: () => Promise<void> } = {},
): Promise<Returned> {
  const { sent } = start;
  let { before } = start;
  // Edits to any other file do not bear on this, and the next phase finds them.
  const touched = await changedPaths(home.workspace, sent, files);
  const isAsSent =
    touched.length === 0 || (home.onDisk && home.workspace.matchesDisk(sent, [...touched, ...quoted]));
  const onto = isAsSent ? { ...home, currentFiles: () => Promise.resolve(sent) } : home;
  const { to, conflicts, overtaken } = await land(onto, [{ from: sent, to: files }], {
    async announce(merged) {
      if (merged.conflicts.length > 0) return;
      await beforeLanding?.();
      before = (await applyChange(home.workspace, { from: sent, to: merged.from }, before, "change")).tree;
      home.record({ type: "job.returned", before, from: merged.from, to: merged.to });
    },
  });
  return { before, after: to, conflicts: conflicts[0]?.paths ?? overtaken };
}

/** Saves work that does not land, for a resume or a repair. */
async function putAside(
  job: Terms,
  home: Home,
  start: TripStart,
  work: Snapshot,
  ending: JobResult,
): Promise<JobResult> {
  // What an earlier trip landed, before a person sent the job back, goes only when the job has failed for good.
  const isRejected = ending.status === "failed" && !needsRepair(job, home, ending);
  const back = isRejected ? start.before : start.sent;
  const paths = await changedPaths(home.workspace, back, work);
  if (paths.length > 0) {
    home.record({
      type: "files.changing",
      cause: isRejected ? "rejected" : "saved",
      from: work,
      to: back,
      paths,
    });
  }

  let returned = await returnWith(home, start, back);
  if (tripOf(home.history)) {
    const text = `The job's earlier work stays in your files, since you have edited it in ${formatList(returned.conflicts)}.`;
    home.record({ type: "notice", code: "KEPT_YOURS", text });
    returned = await returnWith(home, start, start.sent);
  }
  const { before, after } = returned;
  return "tree" in ending ? { ...ending, tree: after } : { ...ending, before, after, changed: [] };
}

/** Records that an answer which passed the gate is not accepted after all. */
function overturn(
  { record }: Home,
  { output, attempts, executor }: Outcome,
  { attempt, claims, baseline, tree }: Judged,
  faults: Fault[],
): Outcome {
  record({ type: "attempt.judged", attempt, claims, faults, baseline, tree });
  const { reason = "worker", message = "" } = faults[0] ?? {};
  return failed(reason, message, { output, attempts, executor, verified: false });
}

/** The result as it stands in the merged files, where the user's edits may have moved the lines that it quotes. */
async function landed(
  workspace: Workspace,
  result: Outcome,
  work: Snapshot,
  { before, after }: Returned,
): Promise<Outcome> {
  const edited = new Set(await changedPaths(workspace, work, after));
  const doubtful = result.facts.filter(({ file, at }) => at !== "before" && edited.has(file));
  const checks = await checkClaims({ facts: doubtful }, { after: workspace.files(after) });
  const facts = result.facts.map((fact) => {
    const check = checks[doubtful.indexOf(fact)];
    return check?.status === "FAIL" && check.code === "WRONG_LINES" ? { ...fact, ...check.correction } : fact;
  });
  const changed = [
    ...new Set([...(result.discarded ?? []), ...(await changedPaths(workspace, before, after))]),
  ];
  return { ...result, facts, before, after, changed };
}

/** For a job that gave no result. Its work is as its last event left it. */
export function recall(job: Terms, home: Home, ending: Stop | Outcome): Promise<JobResult> {
  const trip = tripOf(home.history);
  const tree = trip ? treeAfter(trip.sent.tree, trip.since) : "";
  for (const event of endOfTurn(home.history, tree, "The worker gave no result.")) home.record(event);
  return comeHome(job, home, endedAt(tree, ending));
}

export function endedAt(tree: Snapshot, ending: Stop | Outcome): JobResult {
  if ("output" in ending) return { ...ending, after: tree };
  return ending.status === "failed"
    ? failed(ending.reason, ending.message, { after: tree })
    : { ...ending, tree };
}
