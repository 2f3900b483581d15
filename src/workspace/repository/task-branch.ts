// A branch that a run adds to, one commit for each task. It is never checked out, and only ever moves forward.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { asLine, GitError } from "../../process/git.ts";
import type { UserRepository } from "../scan/user-repository.ts";
import { readIfPresent, unlessAbsent } from "../store/disk.ts";
import { splitRecords } from "../store/path-bytes.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { asCheckedOut } from "./checked-out.ts";
import { inNestedRepository, Staging } from "./staging.ts";

export const TASK_TRAILER = "Harness-Task";

export interface BranchState {
  commit: string;
  /** How a worktree is using it, if one is, such as `checked out in /app`. */
  inUse: string | undefined;
}

/** Nothing if there is no such branch. */
export async function readBranch(
  { git, commonDir }: UserRepository,
  name: string,
): Promise<BranchState | undefined> {
  const ref = `refs/heads/${name}`;
  const rows = await git(["for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)%00", ref]);
  const [found, commit = "", worktree] = splitRecords(rows);
  if (found !== ref) return undefined;
  if (worktree?.trim()) return { commit, inUse: `checked out in ${worktree.trim()}` };
  const rebasing = worktreeRebasing(commonDir, ref);
  return { commit, inUse: rebasing && `being rebased in ${rebasing}` };
}

/** A rebase detaches HEAD, so git names no worktree. Its end, or its abort, would drop what was added meanwhile. */
function worktreeRebasing(commonDir: string, ref: string): string | undefined {
  const read = (gitDir: string, file: string): string => readIfPresent(join(gitDir, file))?.toString() ?? "";
  const linked = unlessAbsent(() => readdirSync(join(commonDir, "worktrees"))) ?? [];
  const gitDir = [commonDir, ...linked.map((name) => join(commonDir, "worktrees", name))].find((folder) =>
    ["rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"].some((file) =>
      read(folder, file).split("\n").includes(ref),
    ),
  );
  return gitDir && dirname(read(gitDir, "gitdir").trim() || gitDir);
}

/** Git cannot have both `a` and `a/b`. Gives the branch that keeps this one from being made. */
export async function branchInTheWay({ git }: UserRepository, name: string): Promise<string | undefined> {
  const [first = ""] = name.split("/");
  const names = await git(["for-each-ref", "--format=%(refname:lstrip=2)", `refs/heads/${first}`]);
  return asLine(names)
    .split("\n")
    .find((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`));
}

/** Moves the branch only if it is still at `from`, and with no `from` only makes it. Gives what git said otherwise. */
export async function moveBranch(
  { git }: UserRepository,
  name: string,
  { from = "", to }: { from?: string; to: string },
): Promise<string | undefined> {
  try {
    await git(["update-ref", "--no-deref", "-m", "harness-kit: backlog", `refs/heads/${name}`, to, from]);
    return undefined;
  } catch (error) {
    if (error instanceof GitError) return error.message;
    throw error;
  }
}

/** Whether `commit` is `tip` or comes before it. */
export async function leadsTo({ git }: UserRepository, commit: string, tip: string): Promise<boolean> {
  return commit === tip || asLine(await git(["merge-base", commit, tip], { accept: [1, 128] })) === commit;
}

/** The files of a commit, as a checkout of it would have them. */
export async function snapshotOfCommit(workspace: Workspace, commit: string): Promise<Snapshot> {
  const { repository } = workspace.place;
  if (!repository) throw new Error(`${workspace.root} is not in a git repository.`);
  const onDisk = await workspace.snapshot();
  const tree = await asCheckedOut(workspace, repository, commit, onDisk, { exact: true });
  workspace.watchAs(tree, onDisk);
  return tree;
}

/** Writes a commit that makes the change `from` → `to` on `parent`. No branch moves, and no hook runs. */
export function writeCommit(
  workspace: Workspace,
  { parent, from, to, message }: { parent: string; from: Snapshot; to: Snapshot; message: string },
): Promise<{ commit: string } | { error: string }> {
  return Staging.use(workspace, async (staging) => {
    // Whatever was proved is committed, even if the user's own checkout would ignore it.
    const paths = (await workspace.changes(from, to)).map(({ path }) => path);
    const nested = paths.filter((path) =>
      foldersAbove(path).some((it) => workspace.watched.repositories.has(`${it}/`)),
    );
    if (nested.length > 0) return inNestedRepository(nested);
    const tree = await staging.tree(parent, to, paths);
    return {
      commit: asLine(await staging.repository.git(["commit-tree", tree, "-p", parent], { input: message })),
    };
  });
}

export interface TaskCommit {
  commit: string;
  subject: string;
  task: string;
}

/** The commits of these revisions that name a task, the newest first. */
export async function taskCommits({ git }: UserRepository, revisions: string[]): Promise<TaskCommit[]> {
  const format = `--format=%H%n%s%n%(trailers:key=${TASK_TRAILER},valueonly,unfold)`;
  const log = await git([
    "log",
    "-z",
    "--no-show-signature",
    `--grep=^${TASK_TRAILER}:`,
    format,
    ...revisions,
    "--",
  ]);
  return log
    .toString()
    .split("\0")
    .flatMap((record) => {
      const [commit = "", subject = "", ...tasks] = record.split("\n");
      return tasks.filter(Boolean).map((task) => ({ commit, subject, task }));
    });
}
