import { mkdirSync, rmSync } from "node:fs";
import { foldersAbove } from "../../paths/paths.ts";
import { asLine, GitError } from "../../process/git.ts";
import { SUBMODULE_MODE, UserRepository } from "../scan/user-repository.ts";
import { createProbe } from "../store/disk.ts";
import { overwrite } from "../store/overwrite.ts";
import { joinRecords, splitRecords } from "../store/path-bytes.ts";
import { EMPTY_TREE } from "../store/trees.ts";
import type { Snapshot, Workspace } from "../workspace.ts";

/**
 * Builds trees in the user's repository as `git add` would, with their line-ending and LFS filters, but in
 * an index of its own. Paths are relative to the workspace.
 */
export class Staging {
  readonly repository: UserRepository;
  readonly head: string | null;
  readonly #workspace: Workspace;

  private constructor(workspace: Workspace, repository: UserRepository, head: string | null) {
    this.#workspace = workspace;
    this.repository = repository;
    this.head = head;
  }

  /** Whatever git refuses on the way, such as a commit with no author, becomes the `error`. */
  static async use<T>(
    workspace: Workspace,
    action: (staging: Staging) => Promise<T>,
  ): Promise<T | { error: string }> {
    try {
      // Looked for again, since an earlier phase may have run `git init`.
      const repository = await UserRepository.find(workspace.root);
      if (!repository) return { error: `${workspace.root} is not in a git repository.` };
      return await action(new Staging(workspace, repository, await repository.head()));
    } catch (error) {
      if (error instanceof GitError) return { error: error.message };
      throw error;
    }
  }

  /** Sorts out the paths that this repository cannot commit. Those that it ignores are in neither list. */
  async sort(paths: readonly string[]): Promise<{ own: string[]; nested: string[] }> {
    const tracked = await this.repository.tracked();
    const probe = createProbe(this.#workspace.root);
    const isRepository = (folder: string): boolean =>
      tracked.get(folder)?.mode === SUBMODULE_MODE || probe(`${folder}/.git`) !== undefined;
    const nested = new Set(
      paths.filter((path) => !tracked.has(path) && foldersAbove(path).some(isRepository)),
    );

    const committed = await this.repository.committed();
    const isFolder = (path: string): boolean => probe(path)?.isSymbolicLink() !== true;
    // Git refuses to judge a path that leads through a link.
    const fresh = paths.filter(
      (path) =>
        !tracked.has(path) && !committed.has(path) && !nested.has(path) && foldersAbove(path).every(isFolder),
    );
    const input = joinRecords(fresh.map((path) => `./${path}`));
    const args = ["check-ignore", "--no-index", "-z", "--stdin"];
    const ignored = new Set(splitRecords(await this.repository.git(args, { input, accept: [1] })));
    return {
      own: paths.filter((path) => !nested.has(path) && !ignored.has(`./${path}`)),
      nested: [...nested],
    };
  }

  /** The tree of `parent`, a commit or tree of the user's, with `paths` as they are in `snapshot`. */
  async tree(parent: string | null, snapshot: Snapshot, paths: readonly string[]): Promise<string> {
    const { store } = this.#workspace;
    const { git, gitDir, prefix } = this.repository;
    const files = new Map(paths.map((path) => [prefix + path, store.trees.leaf(snapshot, path)]));
    const cwd = store.scratch();
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: store.scratch() };
    const update = (flag: string, present: boolean): Promise<Buffer> => {
      const input = joinRecords([...files].filter(([, entry]) => !!entry === present).map(([path]) => path));
      return git([...OWN_INDEX, "update-index", flag, "--replace", "-z", "--stdin"], { cwd, env, input });
    };
    mkdirSync(cwd);
    try {
      await overwrite(store, cwd, EMPTY_TREE, store.trees.edit(EMPTY_TREE, files));
      await git([...OWN_INDEX, "read-tree", parent ?? "--empty"], { cwd, env });
      await update("--force-remove", false);
      await update("--add", true);
      // A partial clone need not hold the files that stay as they are.
      return asLine(await git([...OWN_INDEX, "write-tree", "--missing-ok"], { cwd, env }));
    } finally {
      for (const path of [cwd, env.GIT_INDEX_FILE]) rmSync(path, { recursive: true, force: true });
    }
  }

  /** The paths in which two of the user's trees differ. */
  async differing(from: string, to: string): Promise<string[]> {
    const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", from, to];
    return splitRecords(await this.repository.git(args));
  }
}

/** These features keep state beside the real index, or tie an index to the real working files. */
const OWN_INDEX = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];

export const inNestedRepository = (paths: readonly string[]): { error: string } => ({
  error: `These changes are in a submodule or nested repository, and must be committed there: ${paths.join(", ")}.`,
});
