// How the user's repository stood when a run began.
import type { Snapshot, Workspace } from "../workspace.ts";
import { currentBranch } from "./head.ts";
import { Staging } from "./staging.ts";
import { trackedChanges } from "./uncommitted.ts";

export interface Origin {
  inRepository: boolean;
  head?: string | null;
  branch?: string | undefined;
  uncommitted?: string[];
}

/** Only an isolated run needs `uncommitted`, which costs a process. */
export async function readOrigin(workspace: Workspace, tree: Snapshot, isolate: boolean): Promise<Origin> {
  const { repository } = workspace.place;
  if (!repository) return { inRepository: false };
  const origin = {
    inRepository: true,
    head: await repository.head(),
    branch: await currentBranch(workspace),
  };
  return isolate ? { ...origin, uncommitted: await trackedChanges(workspace, repository, tree) } : origin;
}

/** HEAD, if no branch can begin at `start`: that commit is gone, or the run began before the first commit. */
export async function replacementFor(
  workspace: Workspace,
  start: string | null,
): Promise<string | undefined> {
  const found = await Staging.use(workspace, async ({ repository, head }) => {
    if (head === null || head === start) return undefined;
    if (start === null) return head;
    const args = ["rev-parse", "--quiet", "--verify", `${start}^{tree}`];
    return (await repository.git(args, { accept: [1] })).length > 0 ? undefined : head;
  });
  return typeof found === "string" ? found : undefined;
}
