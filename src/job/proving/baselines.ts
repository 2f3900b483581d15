// How the tests stand before a worker is paid, so that it knows which failures are not its own.
import type { TestTerms } from "../../journal/events/proof.ts";
import { runBaseline } from "../../proof/runs/four-runs.ts";
import { failuresOf, isClean } from "../../proof/runs/test-run.ts";
import { formatCommand } from "../../text/format.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Gate } from "../gate-state.ts";
import type { Job } from "../job.ts";
import { namesTests, provingCommands, startOfChange } from "./terms.ts";

/** How a part of a suite is run, for each runner. None lets a worker do more than a test that it writes could. */
const RUNNER_COMMANDS: [RegExp, string[]][] = [
  [/^node/, ["node --test"]],
  [/^vitest/, ["npx vitest"]],
  [/^jest/, ["npx jest"]],
  [/^mocha/, ["npx mocha"]],
  [/^ava/, ["npx ava"]],
  [/^pytest/, ["pytest", "python3 -m pytest", "python -m pytest"]],
  [/^unittest/, ["python3 -m unittest", "python -m unittest"]],
  [/^go/, ["go test"]],
  [/^cargo/, ["cargo test"]],
];

export async function runBaselines(gate: Gate): Promise<void> {
  for (const { terms } of provingCommands(gate, namesTests)) {
    await recordBaseline(gate, terms, gate.progress.tree);
  }
}

/** Once for each command. `onDisk` is the job's files now. */
export async function recordBaseline(gate: Gate, terms: TestTerms, onDisk: Snapshot): Promise<void> {
  const { testBed, progress, record, signal } = gate;
  const command = formatCommand(terms.run);
  if (progress.baselines.has(command)) return;
  try {
    const { run } = await runBaseline(testBed, { before: startOfChange(gate), onDisk, terms, signal });
    const failing = failuresOf(run).flatMap(({ id }) => id || []);
    record({ type: "proof.baseline", command, ok: isClean(run), failing, runners: run.runners });
  } catch (error) {
    // The proof itself will report a copy that cannot be made.
    if (!signal.aborted && !(error instanceof CopyError)) throw error;
  }
}

/** The job, allowed to run any part of its suite. */
export function withTestRunners({ job, progress }: Gate): Job {
  const runners = [...progress.baselines.values()].flatMap((baseline) => baseline.runners);
  const commands = RUNNER_COMMANDS.flatMap(([name, prefixes]) =>
    runners.some((it) => name.test(it)) ? prefixes : [],
  );
  return { ...job, allow: [...new Set([...job.allow, ...commands])] };
}
