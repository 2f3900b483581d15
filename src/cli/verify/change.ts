// `harness-verify --change`. It is bundled apart, so that checking quotes loads none of it.
import { appendFileSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Proof, TestTerms } from "../../journal/events/proof.ts";
import {
  describeMix,
  describeProof,
  describeRunEnd,
  evidenceOf,
  titleOf,
} from "../../journal/words/proof-words.ts";
import { workspaceRoot } from "../../paths/project.ts";
import { GitError } from "../../process/git.ts";
import { CONFIG_FILE } from "../../proof/top-files.ts";
import { type ChangePlan, type ChangeRequest, proveChange } from "../../runtime/change/prove-change.ts";
import { count, formatCommand } from "../../text/format.ts";
import { oneLine, printable } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { paintFor } from "../../tui/paint.ts";
import { proofMarkdown } from "../../tui/proof-markdown.ts";
import { proofText } from "../../journal/words/proof-text.ts";
import { requireRepository } from "../../verify/files/repository.ts";
import { annotationCommands } from "../../verify/report/annotations.ts";
import { parseDuration } from "../../workflow/load/duration.ts";
import type { Options } from "./options.ts";
import { deliver } from "./output.ts";

const EXIT_CODES = { holds: 0, fails: 1, look: 3 };
const [MISUSED, INTERRUPTED] = [2, 130];
const SOURCES = {
  given: "",
  configuration: " (from the configuration)",
  project: " (from the project's files)",
};
const ANNOTATIONS = { error: "error", look: "warning", note: "notice" } as const;

export async function change(options: Options): Promise<number> {
  const stopper = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => stopper.abort());
  try {
    const { top, cwd } = requireRepository(options.workspace && workspaceRoot(options.workspace));
    const root = realpathSync(cwd);
    const base = options.change === true ? undefined : options.change;
    const { signal } = stopper;
    const proof = await proveChange({
      root,
      base,
      rev: options.rev,
      terms: termsOf(options),
      signal,
      ...progress(options),
    });
    await deliver([render(proof, options, relative(top, root))], options.output, describeProof(proof));
    return EXIT_CODES[proof.verdict];
  } catch (error) {
    if (stopper.signal.aborted) {
      console.error("\nInterrupted. Nothing was proved.");
      return INTERRUPTED;
    }
    // This bundle's errors are of its own classes, so they are explained here.
    if (!(error instanceof UsageError || error instanceof GitError)) throw error;
    console.error(printable(`harness-verify: ${error.message}`));
    return MISUSED;
  }
}

function termsOf({ test, report, prove, timeout }: Options): Partial<TestTerms> {
  const timeoutMs = timeout === undefined ? undefined : parseDuration(timeout);
  if (timeout !== undefined && timeoutMs === undefined) {
    throw new UsageError(`--timeout ${timeout} is not a duration with a unit, such as 90s or 10m.`);
  }
  if (test?.trim() === "") throw new UsageError("--test needs a command.");
  return { run: test, report, prove, timeoutMs };
}

/** It goes to standard error, so that the report can be piped. */
function progress({ rev }: Options): Pick<ChangeRequest, "onPlan" | "onStart" | "onEnd" | "onCopying"> {
  const paint = paintFor(process.stderr);
  const say = (text: string): void => console.error(paint("dim", printable(text)));
  let [shownAt, isLineOpen] = [Date.now(), false];
  return {
    onPlan: (plan) => planLines(plan, rev).forEach(say),
    onCopying(done, total) {
      if (Date.now() - shownAt < 1000) return;
      shownAt = Date.now();
      say(`  Making a copy: ${Math.floor((100 * done) / total)}% of ${count(total, "file")}`);
    },
    onStart(label) {
      process.stderr.write(paint("dim", `  ${describeMix(label)} … `));
      isLineOpen = true;
    },
    onEnd(summary) {
      say(`${isLineOpen ? "" : `  ${describeMix(summary)} … `}${describeRunEnd(summary)}`);
      [shownAt, isLineOpen] = [Date.now(), false];
    },
  };
}

function planLines({ from, changed, run, source, unconfined }: ChangePlan, rev = "your files"): string[] {
  return [
    `Comparing ${rev} with ${from.slice(0, 8)}: ${count(changed.length, "file")} changed.`,
    ...(changed.length === 0 ? ["To prove a branch, name its base, as in --change main."] : []),
    ...(changed.includes(CONFIG_FILE)
      ? [`The change includes ${CONFIG_FILE}, so the old settings apply.`]
      : []),
    ...(unconfined ? [`The tests run in a copy, with no sandbox. ${oneLine(unconfined, 200)}`] : []),
    `Testing with ${oneLine(formatCommand(run), 1000)}${SOURCES[source]}`,
  ];
}

function render(proof: Proof, { format, output }: Options, folder: string): string {
  if (format === "json") return `${JSON.stringify(proof, null, 2)}\n`;
  if (format === "markdown") return proofMarkdown(proof);
  if (format === "text") {
    return `${output === undefined ? "\n" : ""}${proofText(proof, paintFor(output === undefined ? process.stdout : {}))}`;
  }

  const { GITHUB_STEP_SUMMARY: summary } = process.env;
  if (summary) appendFileSync(summary, proofMarkdown(proof));
  const annotations = proof.findings.map((finding) => {
    const { level, file, line, message } = finding;
    return {
      level: ANNOTATIONS[level],
      file: file && [folder, file].filter(Boolean).join("/"),
      line,
      title: oneLine(titleOf(finding), 200),
      lines: [message, ...Object.values(evidenceOf(finding)).flat()].map(printable),
    };
  });
  return `${[...annotationCommands(annotations), describeProof(proof)].join("\n")}\n`;
}
