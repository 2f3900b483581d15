// Uncommitted work that a worker wipes is put back once. If the worker is told and does it again, it meant to.
import type { Fault } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import { findWiped } from "../workspace/copies/wiped.ts";
import { createScope } from "../workspace/scope.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { changedPaths, changeFiles } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import { mayRepair } from "./progress.ts";

async function wipedNow(
  { job, workspace, copy, progress, isRunsOwn = () => false }: Gate,
  tree = progress.tree,
): Promise<{ paths: string[]; restored: Snapshot }> {
  const scope = createScope(job.scope.write, job.scope);
  const changed = (await changedPaths(workspace, progress.baseline, tree)).filter((path) =>
    scope.allows(path),
  );
  if (!copy) return { paths: [], restored: tree };
  return findWiped(workspace, { ...progress, tree }, changed, {
    committed: copy.source.committed,
    usedGit: copy.usedGit,
    isRunsOwn,
  });
}

/** The paths that are wiped for the first time in `tree`, and so will be put back. */
export async function newlyWiped(gate: Gate, tree: Snapshot): Promise<string[]> {
  return (await wipedNow(gate, tree)).paths.filter((path) => !gate.progress.wiped.has(path));
}

/** Gives the fault that tells the worker, if it has a turn left in which to hear it. */
export async function putWipedBack(gate: Gate, attempt: number): Promise<Fault[]> {
  const { job, workspace, progress } = gate;
  const { paths, restored } = await wipedNow(gate);
  const firstTime = paths.filter((path) => (progress.wiped.get(path) ?? attempt) === attempt);
  if (firstTime.length > 0) {
    await changeFiles(
      gate,
      "wiped",
      progress.tree,
      await workspace.overlay(progress.tree, restored, firstTime),
    );
  }

  const putBack = [...progress.wiped].flatMap(([path, when]) => (when === attempt ? path : []));
  if (putBack.length === 0 || !mayRepair(job, progress, attempt)) return [];
  return [
    {
      reason: "scope",
      code: "WIPED",
      message: `Wiped work that was not committed, which has been put back: ${formatList(putBack, 20)}.`,
      detail:
        "Read those files again, and keep that work. Use no `git reset`, `stash`, `clean` or `checkout` on it. Remove it again only if the task needs that.",
    },
  ];
}

/** The paths that the worker has wiped again. */
export async function discardedWork(gate: Gate): Promise<string[]> {
  return gate.progress.wiped.size === 0 ? [] : (await wipedNow(gate)).paths;
}
