// Finds uncommitted work that a worker has wiped from its copy, as `git reset --hard` and `git stash` do.
import { foldersAbove } from "../../paths/paths.ts";
import { mergeTrees } from "../store/merge.ts";
import { Store } from "../store/store.ts";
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

interface Suspicion {
  committed: CommittedFiles;
  /** Whether git has written the copy's index, as `reset`, `stash`, `checkout` and `restore` do. */
  usedGit: boolean;
  /** The run's own earlier work is the worker's to rewrite or remove, though not to lose to git. */
  isRunsOwn: (path: string, head: Entry | undefined) => boolean;
}

/** Those of the `changed` paths whose uncommitted work in `before` is not in `tree`, and `tree` with it put back. */
export async function findWiped(
  copy: Workspace,
  { before, tree }: { before: Snapshot; tree: Snapshot },
  changed: readonly string[],
  { committed, usedGit, isRunsOwn }: Suspicion,
): Promise<{ paths: string[]; restored: Snapshot }> {
  const { trees } = copy.store;
  const moved = new Set(
    changed.flatMap((path) => (trees.leaf(before, path) ? [] : (trees.leaf(tree, path)?.id ?? []))),
  );
  const wiped: Edits = new Map();
  for (const path of changed) {
    const [head, mine, theirs] = [committed(path), trees.leaf(before, path), trees.leaf(tree, path)];
    if (head === "unknown" || head?.id === mine?.id || mine?.id === theirs?.id) continue;
    if ((mine && moved.has(mine.id)) || (!usedGit && isRunsOwn(path, head))) continue;
    if (head?.id === theirs?.id) wiped.set(path, mine);
    else if (head && mine && theirs) {
      const restored = await withUncommittedLines(copy.store, path, [head, mine, theirs], usedGit);
      if (restored?.id !== theirs.id) wiped.set(path, restored);
    }
  }
  return { paths: [...wiped.keys()], restored: trees.edit(tree, wiped) };
}

/** The worker's version of a file, with whatever it lacks of the user's changes since HEAD. */
async function withUncommittedLines(
  store: Store,
  path: string,
  [head, mine, theirs]: [Entry, Entry, Entry],
  usedGit: boolean,
): Promise<Entry | undefined> {
  const { trees, objects } = store;
  const alone = (entry: Entry): Snapshot => trees.edit(EMPTY_TREE, new Map([[path, entry]]));
  await objects.own([head.id, mine.id, theirs.id]);
  // The user has rewritten their history since, and git has dropped that version.
  if (!objects.owns(head.id)) return theirs;

  const [old, users, now] = [lineCounts(store, head), lineCounts(store, mine), lineCounts(store, theirs)];
  const exceeds = (a: LineCounts, b: LineCounts, line: string): boolean =>
    (a.get(line) ?? 0) > (b.get(line) ?? 0);
  const added = [...users.keys()].filter((line) => exceeds(users, old, line));
  const removed = [...old.keys()].filter((line) => exceeds(old, users, line));
  const isUndone =
    added.some((line) => exceeds(users, now, line)) || removed.some((line) => exceeds(now, users, line));
  // The usual case needs no merge. Where the user only moved lines, counting them shows nothing.
  if (!isUndone && !usedGit && added.length + removed.length > 0) return theirs;

  const merged = await mergeTrees(store, alone(head), alone(theirs), alone(mine));
  if ("tree" in merged) return trees.leaf(merged.tree, path);

  // Both changed the same lines. To edit the user's new lines is honest work, so it takes more to call that a wipe.
  const [written, gone] = [
    added.filter((line) => !old.has(line)),
    removed.filter((line) => !users.has(line)),
  ];
  const isOldAgain = gone.length > 0 && gone.every((line) => now.has(line));
  return !written.some((line) => now.has(line)) && (isOldAgain || (usedGit && written.length > 0))
    ? mine
    : theirs;
}

type LineCounts = ReadonlyMap<string, number>;

function lineCounts({ objects }: Store, { id }: Entry): LineCounts {
  const counts = new Map<string, number>();
  for (const line of String(objects.readOwn(id))
    .split("\n")
    .map((it) => it.trim())) {
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}
