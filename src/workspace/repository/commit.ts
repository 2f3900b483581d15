import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asLine } from "../../process/git.ts";
import { runProcess } from "../../process/run.ts";
import { parseEntries } from "../scan/user-repository.ts";
import { joinRecords } from "../store/path-bytes.ts";
import { isSameEntry } from "../store/trees.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { currentBranch } from "./head.ts";
import { inNestedRepository, Staging } from "./staging.ts";
import { entriesOf } from "./uncommitted.ts";

interface Request {
  paths: readonly string[];
  /** The files before the run changed them. */
  before: Snapshot;
  message: string;
  /** If another is checked out, nothing is committed, and `elsewhere` names that one. */
  branch?: string | undefined;
  /** These bound the user's hooks, as they do any other command. */
  owner?: string | undefined;
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
}

type Outcome =
  | { commit: string | undefined }
  | { dirty: string[] }
  | { elsewhere: string }
  | { error: string };

/** With one of these in the git directory, a commit would conclude something that the user has begun. */
const UNFINISHED = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };

/**
 * Commits `paths` as they are on disk, through the user's hooks, and nothing else that is staged. Ignored
 * paths are left out. `dirty` lists the paths that also hold uncommitted work of the user's. `commit` is
 * undefined when there is nothing new to commit. A call that was cut short can be repeated.
 */
export function commitPaths(workspace: Workspace, request: Request): Promise<Outcome> {
  return Staging.use(workspace, async (staging): Promise<Outcome> => {
    const { repository, head } = staging;
    for (const [file, operation] of Object.entries(UNFINISHED)) {
      if (existsSync(join(repository.gitDir, file))) {
        return { error: `A ${operation} is in progress. Finish or abort it first.` };
      }
    }
    const { own, nested } = await staging.sort(request.paths);
    if (nested.length > 0) return inNestedRepository(nested);

    const headTree = await staging.tree(head, request.before, []);
    const tree = await staging.tree(head, await workspace.snapshot(), own);
    const paths = await staging.differing(headTree, tree);
    if (paths.length === 0) {
      if (head === null || own.length === 0) return { commit: undefined };
      // HEAD may be this very commit, from a call that was killed. A hook may have added to its message.
      const message = asLine(await repository.git(["log", "-1", "--format=%B", "--no-show-signature"]));
      if (!message.includes(request.message.trim().split("\n")[0] ?? "")) return { commit: undefined };
      // What the user has staged since then stays staged.
      const parent = asLine(
        await repository.git(["rev-parse", "--quiet", "--verify", "HEAD^"], { accept: [1] }),
      );
      const [earlier, staged] = [await entriesOf(repository, parent || null), await repository.tracked()];
      await catchUpIndex(
        staging,
        own.filter((path) => isSameEntry(staged.get(path), earlier.get(path))),
      );
      return { commit: head };
    }

    const branch = await currentBranch(workspace);
    if (branch !== undefined && branch !== (request.branch ?? branch)) return { elsewhere: branch };

    const dirty = new Set(await staging.differing(headTree, await staging.tree(head, request.before, paths)));
    const [staged, committed] = [await repository.tracked(), await repository.committed()];
    const wanted = parseEntries(await repository.git(["ls-tree", "-rz", tree]));
    for (const path of paths) {
      // A worker may have staged the very content that is about to be committed.
      if (![committed, wanted].some((it) => isSameEntry(it.get(path), staged.get(path)))) dirty.add(path);
    }
    if (dirty.size > 0) return { dirty: [...dirty].sort() };

    const error = await commitTree(workspace, staging, tree, request);
    const commit = await repository.head();
    if (commit === null || commit === head) return { error };
    // The hooks take time, in which the user may have staged something.
    const stagedNow = await repository.tracked();
    const changed = await staging.differing(headTree, commit);
    await catchUpIndex(
      staging,
      changed.filter((path) =>
        [committed, wanted].some((it) => isSameEntry(it.get(path), stagedNow.get(path))),
      ),
    );
    return { commit };
  });
}

/** Gives what to say if no commit came of it. */
async function commitTree(
  workspace: Workspace,
  { repository }: Staging,
  tree: string,
  { message, owner, signal, timeoutMs }: Request,
): Promise<string> {
  const env = { GIT_INDEX_FILE: workspace.store.scratch() };
  try {
    // Starting from a copy of the real index spares git reading every file again.
    const index = join(repository.gitDir, "index");
    if (existsSync(index)) cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await repository.git(["read-tree", "--reset", tree], { env });
    const command = ["git", "commit", "--quiet", "--cleanup=whitespace", "--file=-"];
    const exit = await runProcess({
      command,
      cwd: repository.top,
      env,
      stdin: message,
      owner,
      signal,
      timeoutMs,
    });
    return `git commit ${exit.code === null ? "was stopped" : "failed"}: ${exit.output.trim() || "it gave no reason"}`;
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Without this, the user's index would show the new commit as staged in reverse. */
async function catchUpIndex({ repository }: Staging, paths: readonly string[]): Promise<void> {
  const committed = await repository.committed();
  const absent = { mode: "0", id: "0".repeat((await repository.head())?.length ?? 0) };
  const rows = paths.map((path) => {
    const { mode, id } = committed.get(path) ?? absent;
    return `${mode} ${id}\t${repository.prefix}${path}`;
  });
  await repository.git(["update-index", "-z", "--index-info"], { input: joinRecords(rows) });
}
