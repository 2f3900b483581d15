import { foldersAbove } from "../../paths/paths.ts";
import { GitError } from "../../process/git.ts";
import { splitRecords } from "./path-bytes.ts";
import type { Store } from "./store.ts";
import { type Edits, EMPTY_TREE, isSameEntry } from "./trees.ts";

export type Merge = { tree: string } | { conflicts: string[] };

/** A three-way merge, path by path. Renames are not followed, so no edit lands on a path it was not made to. */
export async function mergeTrees(store: Store, base: string, ours: string, theirs: string): Promise<Merge> {
  if (base === ours || ours === theirs) return { tree: theirs };
  const { trees } = store;
  const edits: Edits = new Map();
  const contested: string[] = [];
  const conflicts: string[] = [];
  for (const { path, before, after } of trees.compare(base, theirs)) {
    const current = trees.leaf(ours, path);
    if (isSameEntry(current, before)) edits.set(path, after);
    else if (!isSameEntry(current, after)) (current && after ? contested : conflicts).push(path);
  }

  if (contested.length > 0) {
    const merged = await mergeContents(store, [base, ours, theirs], contested);
    for (const path of contested) {
      const entry = trees.leaf(merged.tree, path);
      // Git moves a file that meets a link to a name of its own making.
      if (!entry || merged.conflicts.has(path)) conflicts.push(path);
      else edits.set(path, entry);
    }
  }

  // One side has a file where the other has a folder.
  const remaining = trees.edit(ours, new Map([...edits].filter(([, entry]) => !entry)));
  for (const [path, entry] of edits) {
    if (!entry || trees.leaf(ours, path)) continue;
    if (trees.find(remaining, path) ?? foldersAbove(path).some((it) => trees.leaf(remaining, it))) {
      conflicts.push(path);
    }
  }
  return conflicts.length > 0
    ? { conflicts: [...new Set(conflicts)].sort() }
    : { tree: trees.edit(ours, edits) };
}

/** Has git merge the files that both sides changed. It is shown no deletion, so it can guess no rename. */
async function mergeContents(
  { trees, objects, git }: Store,
  [base, ours, theirs]: [string, string, string],
  paths: string[],
): Promise<{ tree: string; conflicts: Set<string> }> {
  const filesOf = (side: string): Edits => new Map(paths.map((path) => [path, trees.leaf(side, path)]));
  const entries = [base, ours, theirs].flatMap((side) => [...filesOf(side).values()]);
  await objects.own(entries.flatMap((entry) => entry?.id ?? []));
  const commit = (side: string, parent?: string): string => {
    const lines = [`tree ${trees.edit(EMPTY_TREE, filesOf(side))}`, ...(parent ? [`parent ${parent}`] : [])];
    lines.push(...["author", "committer"].map((role) => `${role} harness-kit <> 0 +0000`));
    return objects.write("commit", Buffer.from(`${lines.join("\n")}\n\n`));
  };
  const root = commit(base);
  const args = [
    "--write-tree",
    "-z",
    "--name-only",
    "--no-messages",
    commit(ours, root),
    commit(theirs, root),
  ];
  try {
    const [tree = "", ...conflicts] = splitRecords(await git(["merge-tree", ...args], { accept: [1] }));
    return { tree, conflicts: new Set(conflicts) };
  } catch (error) {
    const isTooOld = error instanceof GitError && error.said.startsWith("usage:");
    throw isTooOld ? new Error("This git is too old to merge. Install git 2.38 or later.") : error;
  }
}
