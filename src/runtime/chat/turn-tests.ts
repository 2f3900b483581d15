// The tests that prove a turn of a conversation, if it changes files.
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { ChatTerms } from "../../job/job.ts";
import { whyNoSandbox } from "../../process/sandbox.ts";
import { commandIn } from "../../proof/project-commands.ts";
import { formatCommand } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { WiredRun } from "../run/wired-run.ts";

/** For each run of the tests. Someone is waiting for the answer. */
const DEFAULT_TIMEOUT_MS = 5 * 60_000;

/** Tests run the worker's code. A worker that may not run them itself has them run only in a sandbox. */
export async function testsOfTurn(
  { config, workspace }: WiredRun,
  before: Snapshot,
  allow: readonly string[],
): Promise<ChatTerms["tests"]> {
  const run = config.tests.run ?? (await commandIn("test", workspace, before));
  if (run === undefined) return undefined;
  const command = formatCommand(run);
  const unconfined = config.sandbox.enabled ? await whyNoSandbox() : "The configuration switches it off.";
  if (unconfined !== undefined && whyNotAllowed(command, allow) !== undefined) {
    const flag = formatCommand(["--allow", command]);
    return { problem: `There is no sandbox: ${unconfined} To run the tests without one, give ${flag}.` };
  }
  return { timeoutMs: DEFAULT_TIMEOUT_MS, ...config.tests, run };
}
