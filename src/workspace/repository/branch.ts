import { asLine } from "../../process/git.ts";
import { SUBMODULE_MODE } from "../scan/user-repository.ts";
import { createScope } from "../scope.ts";
import { EMPTY_TREE, isSameEntry } from "../store/trees.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { inNestedRepository, Staging } from "./staging.ts";

interface Request {
  name: string;
  /** The files at the start of the run. */
  base: Snapshot;
  /** The files at each commit, oldest first. One that changes nothing is left out. */
  commits: readonly { tree: Snapshot; message: string }[];
  /** Globs of untracked files to keep off the branch although git does not ignore them. */
  omit?: readonly string[] | undefined;
}

const BASE_MESSAGE = "Uncommitted work at the start of the run";

/**
 * Makes a branch off HEAD. What `base` holds beyond HEAD is a commit of its own, so that the later ones show
 * the run's work alone. The index, HEAD and the disk stay as they are. A repeated call finds its branch.
 */
export function createBranch(
  workspace: Workspace,
  { name, base, commits, omit = [] }: Request,
): Promise<{ branch: string } | { error: string }> {
  return Staging.use(workspace, async (staging) => {
    const { git } = staging.repository;
    const committed = await staging.repository.committed();
    const omitted = createScope(omit);
    let tip = staging.head;
    let tipTree = await staging.tree(tip, base, []);
    const extend = async (snapshot: Snapshot, paths: string[], message: string): Promise<void> => {
      const wanted = paths.filter((path) => committed.has(path) || !omitted.allows(path));
      const tree = await staging.tree(tip, snapshot, wanted);
      if (tree === tipTree) return;
      tip = asLine(
        await git(["commit-tree", tree, ...(tip ? ["-p", tip] : [])], { input: `${message.trim()}\n` }),
      );
      tipTree = tree;
    };

    await extend(
      base,
      (await staging.sort(await uncommittedPaths(workspace, staging, base))).own,
      BASE_MESSAGE,
    );
    let previous = base;
    for (const { tree, message } of commits) {
      const { own, nested } = await staging.sort(
        (await workspace.changes(previous, tree)).map(({ path }) => path),
      );
      if (nested.length > 0) return inNestedRepository(nested);
      await extend(tree, own, message);
      previous = tree;
    }
    if (tip === null) return { error: "There is nothing to put on a branch." };

    const ref = `refs/heads/${name}`;
    const existing = asLine(
      await git(["rev-parse", "--quiet", "--verify", `${ref}^{tree}`], { accept: [1] }),
    );
    if (existing === "") await git(["update-ref", "-m", "harness-kit: isolated run", ref, tip, ""]);
    else if (existing !== tipTree) return { error: `A branch named ${name} exists already.` };
    return { branch: name };
  });
}

/** Every path whose bytes differ from HEAD. The user's filters may yet find some of them unchanged. */
async function uncommittedPaths(
  { store }: Workspace,
  { repository }: Staging,
  base: Snapshot,
): Promise<string[]> {
  const committed = await repository.committed();
  const present = new Map(store.trees.compare(EMPTY_TREE, base).map(({ path, after }) => [path, after]));
  const skipped = await repository.skipped();
  const missing = [...committed].filter(
    ([path, { mode }]) =>
      mode !== SUBMODULE_MODE && !present.has(path) && !skipped.has(repository.prefix + path),
  );
  const changed = [...present].filter(([path, entry]) => !isSameEntry(entry, committed.get(path)));
  return [...missing, ...changed].map(([path]) => path);
}
