// Which of the user's uncommitted work git itself would commit.
import { parseEntries, SUBMODULE_MODE, type UserRepository } from "../scan/user-repository.ts";
import { splitRecords } from "../store/path-bytes.ts";
import { EMPTY_TREE, type Entry, isSameEntry } from "../store/trees.ts";
import type { Snapshot, Workspace } from "../workspace.ts";

/** What a commit holds below the workspace. */
export async function entriesOf(
  repository: UserRepository,
  commit: string | null,
): Promise<ReadonlyMap<string, Entry>> {
  if (commit === (await repository.head())) return repository.committed();
  return parseEntries(commit ? await repository.git(["ls-tree", "-rz", commit]) : Buffer.of());
}

/** Every path whose bytes differ from `committed`. The user's filters may yet find some of them unchanged. */
export function differingPaths(
  { store }: Workspace,
  committed: ReadonlyMap<string, Entry>,
  snapshot: Snapshot,
): string[] {
  const present = new Map(store.trees.compare(EMPTY_TREE, snapshot).map(({ path, after }) => [path, after]));
  const missing = [...committed].filter(([path, { mode }]) => mode !== SUBMODULE_MODE && !present.has(path));
  const changed = [...present].filter(([path, entry]) => !isSameEntry(entry, committed.get(path)));
  return [...missing, ...changed].map(([path]) => path);
}

/**
 * The paths of `snapshot` that `git commit --all` would take now. It passes over files that are untracked, or
 * marked skip-worktree or assume-unchanged.
 */
export async function trackedChanges(
  workspace: Workspace,
  repository: UserRepository,
  snapshot: Snapshot,
): Promise<string[]> {
  const rows = splitRecords(await repository.git(["ls-files", "-z", "-v"]));
  const tags = new Map(rows.map((row) => [row.slice(2), row.slice(0, 1)]));
  return differingPaths(workspace, await repository.committed(), snapshot).filter((path) => {
    const tag = tags.get(path);
    // A committed file that has left both the index and the disk is a staged deletion.
    return tag === undefined ? !workspace.holds(snapshot, path) : tag === "H" || tag === "M";
  });
}
