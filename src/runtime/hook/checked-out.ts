// A turn may pull, merge or switch branches. What older commits brought is not its own work.
import { changedPaths } from "../../job/files.ts";
import { snapshotOfCommit } from "../../workspace/repository/task-branch.ts";
import type { UserRepository } from "../../workspace/scan/user-repository.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";

interface Start {
  base: Snapshot;
  head: string | null;
  time: number;
}

/**
 * The files of the turn's start, with what such commits have brought since. A file that had uncommitted edits is left
 * as it was, so that their loss is the turn's change.
 */
export async function baseAfterCheckout(
  workspace: Workspace,
  start: Start,
  tree: Snapshot,
): Promise<Snapshot> {
  const { repository } = workspace.place;
  const head = await repository?.head();
  if (!repository || !head || !start.head || head === start.head) return start.base;
  const commits = (await olderCommitsBelow(repository, head, start.time)).filter((it) => it !== start.head);
  if (commits.length === 0) return start.base;

  const differing = async (from: Snapshot, to: Snapshot): Promise<Set<string>> =>
    new Set(await changedPaths(workspace, from, to));
  const old = await snapshotOfCommit(workspace, start.head);
  const uncommitted = await differing(old, start.base);
  const changed = [...(await differing(start.base, tree))].filter((path) => !uncommitted.has(path));
  let { base } = start;
  for (const commit of commits) {
    const files = await snapshotOfCommit(workspace, commit);
    const [brought, edited] = [await differing(old, files), await differing(files, tree)];
    // After an amend the older commit is only the parent, and an edited file must keep the amended commit's lines.
    const isAhead = (await linesOf(repository, ["rev-list", "-1", start.head, `^${commit}`])).length === 0;
    const paths = changed.filter((path) => brought.has(path) && (isAhead || !edited.has(path)));
    base = await workspace.overlay(base, files, paths);
  }
  return base;
}

/** `head` if it is older than `time`, or else the commits on which the newer ones were made. */
async function olderCommitsBelow(repository: UserRepository, head: string, time: number): Promise<string[]> {
  const since = `--max-age=${Math.floor(time / 1000)}`;
  const lines = await linesOf(repository, ["rev-list", "--boundary", since, head]);
  if (lines.length === 0) return [head];
  return lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
}

const linesOf = async (repository: UserRepository, args: string[]): Promise<string[]> =>
  (await repository.git([...args, "--"])).toString().split("\n").filter(Boolean);
