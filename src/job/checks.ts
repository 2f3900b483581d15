import type { Fault, JobCheck, JobEvent } from "../journal/events/job-events.ts";
import { describeExit } from "../process/describe-exit.ts";
import type { LaunchOptions } from "../process/launch-options.ts";
import { type Exit, runProcess } from "../process/run.ts";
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

/** Runs every check, whatever the others did. If `signal` aborts, the result means nothing. */
export async function runChecks(
  checks: readonly JobCheck[],
  launch: LaunchOptions,
  { tree, record }: { tree: Snapshot; record: (event: JobEvent) => void },
): Promise<FailedCheck[]> {
  const failures: FailedCheck[] = [];
  for (const check of checks) {
    const { expect, timeoutMs = LONGEST_CHECK_MS } = check;
    const command = formatCommand(check.run);
    record({ type: "check.started", command });
    const exit = await runCheck(check, launch);
    if (exit.aborted) break;

    const ok = expect === "pass" ? exit.code === 0 : ranAndFailed(exit);
    const output = excerpt(maskByLine(exit.output), KEPT_OUTPUT);
    record({ type: "check.finished", command, expect, ok, exitCode: exit.code, output, tree });
    if (ok) continue;

    const wanted = expect === "pass" ? "It must pass." : "It must run and fail.";
    const sentences = [
      `The check \`${command}\` ${describeExit(exit, timeoutMs)}.`,
      wanted,
      hindrance(maskByLine(exit.output), launch),
    ];
    const detail = excerpt(maskByLine(printable(exit.output)).trim(), OUTPUT_FOR_WORKER);
    failures.push({
      check,
      exit,
      fault: { reason: "checks", message: sentences.filter(Boolean).join(" "), detail },
    });
  }
  return failures;
}
