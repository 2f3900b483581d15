// Puts the result of an isolated run on a new branch.
import { applyChange, changedPaths } from "../../job/files.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { formatList } from "../../text/format.ts";
import { type BranchContent, createBranch } from "../../workspace/repository/branch.ts";
import { replacementFor } from "../../workspace/repository/origin.ts";
import { snapshotOfRevision } from "../../workspace/repository/revision.ts";
import type { Failure } from "../run/stage.ts";
import { resultCommitMessage } from "./commit-words.ts";
import { type LiveRun, recorder } from "./run.ts";

export interface IsolatedResult {
  failure?: Failure | undefined;
  branch?: string | undefined;
  leftOut?: string[] | undefined;
}

export async function leaveOnBranch(run: LiveRun): Promise<IsolatedResult> {
  const { ledger, workspace } = run;
  const { tree: base, head: parent, uncommitted } = ledger.start;
  const { tree } = ledger.lane(MAIN_LANE);
  if ((await changedPaths(workspace, base, tree)).length === 0) return {};
  const commits = [...ledger.phases.values()].flatMap(({ kind, outcome }) =>
    kind === "commit" && outcome?.status === "accepted" && outcome.after
      ? [{ tree: outcome.after, message: outcome.output }]
      : [],
  );
  commits.push({ tree, message: resultCommitMessage(ledger) });

  const asItBegan = { parent, base, uncommitted, commits };
  const head = parent === undefined ? undefined : await replacementFor(workspace, parent);
  const content = head === undefined ? asItBegan : await movedOnto(run, head, asItBegan);

  // A run that was rewound has a new result, and the branch with the old one is the user's by now.
  const rewinds = run.journal.events.filter(({ type }) => type === "run.rewound").length;
  const name = `harness/${run.id}${rewinds > 0 ? `-${rewinds + 1}` : ""}`;
  const result = await createBranch(workspace, { ...content, name, run: run.id, omit: run.fork.copy });
  if ("error" in result) return { failure: { key: "", reason: "command", message: result.error } };
  if (result.leftOut) {
    const text = `Left off the branch, since git would not commit them and the run did not change them: ${formatList(result.leftOut)}.`;
    recorder(run, "")({ type: "notice", code: "LEFT_OUT", text });
  }
  return result;
}

/** The run's own changes, made to the files of `head`. */
async function movedOnto(run: LiveRun, head: string, content: BranchContent): Promise<BranchContent> {
  const { workspace } = run;
  const base = await snapshotOfRevision(workspace, head);
  if (base === undefined) throw new Error(`The commit ${head} could not be read.`);
  const commits = [];
  const conflicts = new Set<string>();
  for (const { tree, message } of content.commits) {
    const moved = await applyChange(workspace, { from: content.base, to: tree }, base, "change");
    commits.push({ tree: moved.tree, message });
    for (const path of moved.conflicts) conflicts.add(path);
  }
  const warning =
    conflicts.size > 0
      ? ` It has the run's whole version of ${formatList([...conflicts])}, where HEAD differs too. Look before you merge.`
      : "";
  const text = `The repository has no commit on which the run began, so the branch is on HEAD and holds none of your uncommitted work.${warning}`;
  recorder(run, "")({ type: "notice", code: "START_GONE", text });
  return { parent: head, base, uncommitted: [], commits };
}
