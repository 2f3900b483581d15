// A turn may pop a stash that is older than itself. That is the user's work, and git no longer has it.
import { applyChange, changedPaths } from "../../job/files.ts";
import { snapshotOfCommit } from "../../workspace/repository/task-branch.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";

/** For each stash, its commit and then its parents: what was checked out, the index, and any untracked files. */
export async function listStashes({ place }: Workspace): Promise<string[][]> {
  const args = ["log", "--walk-reflogs", "--ignore-missing", "--format=%H %P", "refs/stash", "--"];
  const lines = (await place.repository?.git(args))?.toString().split("\n") ?? [];
  return lines.filter(Boolean).map((line) => line.split(" "));
}

/** `base`, with each of the `earlier` stashes that is gone now, in the files where `tree` has its changes. */
export async function baseAfterPops(
  workspace: Workspace,
  earlier: readonly string[][],
  { base, tree }: { base: Snapshot; tree: Snapshot },
): Promise<Snapshot> {
  if (earlier.length === 0 || base === tree) return base;
  const remaining = new Set((await listStashes(workspace)).map(([commit]) => commit));
  let result = base;
  for (const [commit, parent, , untracked] of earlier) {
    if (!commit || !parent || remaining.has(commit)) continue;
    const from = await snapshotOfCommit(workspace, parent);
    let to = await snapshotOfCommit(workspace, commit);
    if (untracked) {
      const added = await snapshotOfCommit(workspace, untracked);
      const changes = await workspace.changes(to, added);
      const paths = changes.map(({ path }) => path).filter((path) => workspace.store.trees.leaf(added, path));
      to = await workspace.overlay(to, added, paths);
    }
    // A stash that was only dropped is not in the files, so to apply it once more would change them.
    const again = await applyChange(workspace, { from, to }, tree, "target");
    const missing = new Set(await changedPaths(workspace, tree, again.tree));
    const touched = new Set(await changedPaths(workspace, result, tree));
    const paths = (await changedPaths(workspace, from, to)).filter(
      (path) => touched.has(path) && !missing.has(path),
    );
    const popped = await applyChange(workspace, { from, to }, result, "target");
    result = await workspace.overlay(result, popped.tree, paths);
  }
  return result;
}
