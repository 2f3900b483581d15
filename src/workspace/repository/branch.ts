import { asLine } from "../../process/git.ts";
import { createScope } from "../scope.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { commitMessage } from "./commit-message.ts";
import { inNestedRepository, Staging } from "./staging.ts";
import { differingPaths, entriesOf, trackedChanges } from "./uncommitted.ts";

export interface BranchContent {
  /** The commit on which the run began, or null before the first. HEAD by default. */
  parent?: string | null | undefined;
  /** The files at the start of the run. */
  base: Snapshot;
  /** The paths of `base` that git would have committed then. By default, those that it would commit now. */
  uncommitted?: readonly string[] | undefined;
  /** The files at each commit, oldest first. One that changes nothing is left out. */
  commits: readonly { tree: Snapshot; message: string }[];
}

interface Request extends BranchContent {
  name: string;
  /** The id of the run. */
  run: string;
  /** Globs of untracked files to keep off the branch although git does not ignore them. */
  omit?: readonly string[] | undefined;
}

const BASE_SUBJECT = "Uncommitted work at the start of the run";

/**
 * Makes a branch off `parent`. The user's uncommitted work is a commit of its own, so that the later ones show
 * the run's work alone. `leftOut` is the uncommitted work that git would not commit and the run did not change.
 * The index, HEAD and the disk stay as they are. A repeated call finds its branch.
 */
export function createBranch(
  workspace: Workspace,
  { name, run, parent, base, uncommitted, commits, omit = [] }: Request,
): Promise<{ branch: string; leftOut?: string[] } | { error: string }> {
  return Staging.use(workspace, async (staging) => {
    const { repository } = staging;
    const { git } = repository;
    let tip = parent === undefined ? staging.head : parent;
    const committed = await entriesOf(repository, tip);
    const omitted = createScope(omit);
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

    const changes = await Promise.all(commits.map(({ tree }) => workspace.changes(base, tree)));
    const belonging = new Set([
      ...(uncommitted ?? (await trackedChanges(workspace, repository, base))),
      ...changes.flat().map(({ path }) => path),
    ]);
    const { own: differing } = await staging.sort(differingPaths(workspace, committed, base));
    const leftOut = differing.filter((path) => !belonging.has(path) && workspace.holds(base, path));
    await extend(
      base,
      differing.filter((path) => belonging.has(path)),
      commitMessage({ run, subject: BASE_SUBJECT }),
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
    return { branch: name, ...(leftOut.length > 0 && { leftOut }) };
  });
}
