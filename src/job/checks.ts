import type { Fault, JobCheck, JobEvent } from "../journal/events/job-events.ts";
import { describeExit } from "../process/describe-exit.ts";
import type { LaunchOptions } from "../process/launch-options.ts";
import { type Exit, runProcess } from "../process/run.ts";
import { runTests } from "../proof/runs/run-tests.ts";
import { type TestRun, testsThat } from "../proof/runs/test-run.ts";
import { excerpt, formatCommand } from "../text/format.ts";
import { printable } from "../text/text.ts";
import { maskByLine } from "../verify/secrets/mask.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { hindrance } from "../workspace/copies/confinement.ts";

/** A check with no timeout of its own is still bounded where no job's timeout covers it. */
const LONGEST_CHECK_MS = 2 * 60 * 60_000;
const KEPT_OUTPUT = 64 * 1024;
const OUTPUT_FOR_WORKER = 6000;

/** A shell reports a child that a signal ended as 128 plus the signal's number. */
const ranAndFailed = ({ code }: Exit): boolean =>
  code !== null && code !== 0 && (code < 126 || code > 128 + 64);

export interface FailedCheck {
  check: JobCheck;
  exit: Exit;
  fault: Fault;
}

export function runCheck(
  { run, env, timeoutMs = LONGEST_CHECK_MS }: JobCheck,
  launch: LaunchOptions,
): Promise<Exit> {
  return runProcess({ ...launch, command: run, env: { ...launch.env, ...env }, timeoutMs });
}

interface Checking {
  tree: Snapshot;
  record: (event: JobEvent) => void;
  /** Gets the tests that each check ran. */
  runs?: Map<JobCheck, TestRun> | undefined;
}

/** A syntax error, a missing test file or an empty run makes a runner exit as a failing test does. */
const reproduces = (run: TestRun | undefined, { missingCode = false }: JobCheck): boolean =>
  !run?.perTest ||
  testsThat("failed", run).length > 0 ||
  (missingCode && (run.obstacles.size > 0 || run.failsOutside));

/** Runs every check, whatever the others did. If `signal` aborts, the result means nothing. */
export async function runChecks(
  checks: readonly JobCheck[],
  launch: LaunchOptions,
  { tree, record, runs }: Checking,
): Promise<FailedCheck[]> {
  const failures: FailedCheck[] = [];
  for (const check of checks) {
    const { expect, timeoutMs = LONGEST_CHECK_MS } = check;
    const command = formatCommand(check.run);
    record({ type: "check.started", command });
    const { exit, run } =
      runs || expect === "fail"
        ? await runTests({ ...check, timeoutMs }, launch)
        : { exit: await runCheck(check, launch), run: undefined };
    if (exit.aborted) break;
    if (run) runs?.set(check, run);

    const ok = expect === "pass" ? exit.code === 0 : ranAndFailed(exit) && reproduces(run, check);
    const output = excerpt(maskByLine(exit.output), KEPT_OUTPUT);
    record({ type: "check.finished", command, expect, ok, exitCode: exit.code, output, tree });
    if (ok) continue;

    const isNoReproduction = expect === "fail" && ranAndFailed(exit);
    const wanted = isNoReproduction
      ? "No test ran and failed: a file that does not load, or a run with no test, is no reproduction."
      : `It must ${expect === "pass" ? "pass" : "run and fail"}.`;
    const sentences = [
      `The check \`${command}\` ${describeExit(exit, timeoutMs)}.`,
      wanted,
      hindrance(maskByLine(exit.output), launch),
    ];
    const detail = excerpt(maskByLine(printable(exit.output)).trim(), OUTPUT_FOR_WORKER);
    failures.push({
      check,
      exit,
      fault: {
        reason: "checks",
        ...(isNoReproduction && { code: "NO_REPRODUCTION" }),
        message: sentences.filter(Boolean).join(" "),
        detail,
      },
    });
  }
  return failures;
}
