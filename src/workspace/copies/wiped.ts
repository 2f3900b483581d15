// Finds uncommitted work that a worker has wiped from its copy, as `git reset --hard` and `git stash` do.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { mergeTrees } from "../store/merge.ts";
import { type Edits, EMPTY_TREE, type Entry } from "../store/trees.ts";
import { type Snapshot, Workspace } from "../workspace.ts";

/** A path's entry in the HEAD that a copy was given. `unknown` where there is no such HEAD to go by. */
export type CommittedFiles = (path: string) => Entry | undefined | "unknown";

export async function committedFiles({ watched }: Workspace): Promise<CommittedFiles> {
  const heads = new Map<string, ReadonlyMap<string, Entry>>();
  for (const [folder, repository] of watched.repositories) heads.set(folder, await repository.committed());
  return (path) => {
    const folder = ["", ...foldersAbove(path).map((it) => `${it}/`)].findLast((it) => heads.has(it));
    const entry = folder === undefined ? "unknown" : heads.get(folder)?.get(path.slice(folder.length));
    // The store cannot read a repository that names its objects by SHA-256.
    return typeof entry === "object" && entry.id.length !== EMPTY_TREE.length ? "unknown" : entry;
  };
}

/** Those of `paths` whose uncommitted changes in `before` are not in `tree`, and `tree` with them put back. */
export async function findWiped(
  copy: Workspace,
  committed: CommittedFiles,
  { before, tree }: { before: Snapshot; tree: Snapshot },
  paths: readonly string[],
): Promise<{ paths: string[]; restored: Snapshot }> {
  const { trees } = copy.store;
  const wiped: Edits = new Map();
  for (const path of paths) {
    const [head, mine, theirs] = [committed(path), trees.leaf(before, path), trees.leaf(tree, path)];
    if (head === "unknown" || head?.id === mine?.id || mine?.id === theirs?.id) continue;
    if (head?.id === theirs?.id) wiped.set(path, mine);
    else if (head && mine && theirs) {
      const restored = await withUncommittedLines(copy, path, [head, mine, theirs]);
      if (restored?.id !== theirs.id) wiped.set(path, restored);
    }
  }
  return { paths: [...wiped.keys()], restored: trees.edit(tree, wiped) };
}

/** The worker's version of a file, with whatever it lacks of the user's changes since HEAD. */
async function withUncommittedLines(
  copy: Workspace,
  path: string,
  [head, mine, theirs]: [Entry, Entry, Entry],
): Promise<Entry | undefined> {
  const { trees, objects } = copy.store;
  const alone = (entry: Entry): Snapshot => trees.edit(EMPTY_TREE, new Map([[path, entry]]));
  await objects.own([head.id, mine.id, theirs.id]);
  // The user has rewritten their history since, and git has dropped that version.
  if (!objects.owns(head.id)) return theirs;
  const merged = await mergeTrees(copy.store, alone(head), alone(theirs), alone(mine));
  if ("tree" in merged) return trees.leaf(merged.tree, path);

  // Both changed the same lines. To edit the user's new lines is honest work, unless they went in a reset.
  if (!existsSync(join(copy.place.top, ".git/ORIG_HEAD"))) return theirs;
  const linesOf = ({ id }: Entry): Set<string> =>
    new Set(
      String(objects.readOwn(id))
        .split("\n")
        .map((line) => line.trim()),
    );
  const [old, now] = [linesOf(head), linesOf(theirs)];
  const added = [...linesOf(mine)].filter((line) => !old.has(line));
  return added.length === 0 || added.some((line) => now.has(line)) ? theirs : mine;
}
