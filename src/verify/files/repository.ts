import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gitText } from "../../process/git.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { UsageError } from "../../text/usage-error.ts";
import { discovering, repositoryOf } from "./discovery.ts";
import type { Files } from "./files.ts";
import { treeFiles } from "./stored.ts";

/** A repository, seen from the workspace: `cwd` is the workspace, which is `top` or a folder in it. */
export interface Repository extends LaunchOptions {
  top: string;
}

/** The repository that holds `workspace`, or else this folder. */
export function findRepository(workspace: string | undefined): Repository | undefined {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  if (GIT_DIR && GIT_WORK_TREE && workspace === undefined) {
    const top = resolve(GIT_WORK_TREE);
    return { top, cwd: top, env: { GIT_DIR: resolve(GIT_DIR), GIT_WORK_TREE: top } };
  }
  const folder = resolve(workspace ?? ".");
  const top = existsSync(folder) ? repositoryOf(realpathSync(folder)) : undefined;
  if (top === undefined) return undefined;
  // A hook's GIT_DIR on its own would make git take whatever folder it runs in for the top.
  const { cwd, env } = discovering(workspace === undefined ? top : folder);
  return { top, cwd, env: { ...env, GIT_INDEX_FILE: indexFile(top) } };
}

export function requireRepository(workspace: string | undefined): Repository {
  const repository = findRepository(workspace);
  if (!repository) throw new UsageError(`${resolve(workspace ?? ".")} is not in a git repository.`);
  return repository;
}

/** `git commit -a` and `git commit PATH` hand their hooks a temporary index. Another repository's is not ours. */
function indexFile(top: string): string | undefined {
  if (!process.env.GIT_INDEX_FILE) return undefined;
  const path = resolve(top, process.env.GIT_INDEX_FILE);
  const folder = dirname(path);
  if (!existsSync(folder)) return undefined;
  return existsSync(join(folder, "HEAD")) && realpathSync(folder) !== gitFolder(top) ? undefined : path;
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolder(top: string): string {
  const dotGit = join(top, ".git");
  const named = statSync(dotGit).isFile()
    ? readFileSync(dotGit, "utf8").replace("gitdir:", "").trim()
    : dotGit;
  return realpathSync(resolve(top, named));
}

/** The workspace's files at a commit, if there is such a commit. */
export async function filesAt(repository: Repository, rev: string): Promise<Files | undefined> {
  if (rev.includes("\0") || rev.length > 1000) return undefined;
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${rev}^{tree}`];
  const tree = (await gitText(repository, args, { accept: [1, 128] })).trim();
  return /^[0-9a-f]+$/.test(tree) ? treeFiles(repository.cwd, tree, repository) : undefined;
}
