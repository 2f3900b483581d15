import type { Fault } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import { lastBlock } from "../verify/block/last-block.ts";
import { readGuarded } from "../workspace/repository/guarded.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { runChecks } from "./checks.ts";
import { changedPaths } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import { inspect } from "./inspect.ts";
import type { Progress } from "./progress.ts";
import { undoGitChanges, undoStrays } from "./strays.ts";

type Answered = NonNullable<Progress["answer"]>;

/** Finds everything that is wrong with an answer, and records the verdict. A stopped job gets none. */
export async function judge(gate: Gate, { attempt, answer, strayed }: Answered): Promise<void> {
  const { job, workspace, progress, record, signal } = gate;

  // Strays go first, so that neither a quote nor a check can profit from them.
  const tree = await undoStrays(gate, "scope", job.scope, progress);
  const { found, baseline, usedTools, mayHaveWritten } = progress;
  const editedMeanwhile = !mayHaveWritten && found !== tree;
  const snapshots = { workspace, found, baseline, tree, editedMeanwhile, onDisk: !gate.snapshotsOnly };
  const { claims, faults } = await inspect(job, snapshots, { read: lastBlock(answer), strayed, usedTools });

  if (job.checks.length === 0 || faults.some(({ reason }) => reason === "blocked")) {
    return record({ type: "attempt.judged", attempt, claims, faults, baseline, tree });
  }
  const checked = await check(gate, tree);
  if (signal.aborted) return;
  record({ type: "attempt.judged", attempt, claims, ...checked, faults: [...faults, ...checked.faults] });
}

/**
 * Runs the job's checks on `tree`. What they write joins the baseline, since it is not the worker's change. But a
 * check runs code that the worker wrote, so what no job may change is put back, and is a fault.
 */
async function check(
  gate: Gate,
  tree: Snapshot,
): Promise<{ faults: Fault[]; baseline: Snapshot; tree: Snapshot }> {
  const { job, workspace, progress, record, signal, owner } = gate;
  const git = await readGuarded(workspace);
  const faults = await runChecks(job.checks, { cwd: workspace.root, owner, signal }, { tree, record });

  const inGit = await undoGitChanges(gate, git);
  const written = await workspace.rescan(progress.before);
  const anywhere = { write: ["**"], bounds: [], protect: job.scope.protect };
  const checked = await undoStrays(gate, "scope", anywhere, { baseline: tree, tree: written });
  const forbidden = [...(await changedPaths(workspace, checked, written)), ...inGit];
  if (forbidden.length > 0) {
    const message = `A check changed what no job may, and that was undone: ${formatList(forbidden, 20)}.`;
    faults.unshift({ reason: "scope", code: "CHECK_WROTE", message });
  }

  const own = new Set(await changedPaths(workspace, progress.baseline, tree));
  const byChecks = (await changedPaths(workspace, tree, checked)).filter((path) => !own.has(path));
  return { faults, baseline: await workspace.overlay(progress.baseline, checked, byChecks), tree: checked };
}
