// An approval covers what was shown. This finds what has changed since, and whether the approval still holds.
import { changedPaths } from "../../job/files.ts";
import type { EventOf } from "../../journal/events/events.ts";
import type { Refusal } from "../../journal/events/run-events.ts";
import { isWithin, type PhaseRecord } from "../../journal/folds/ledger.ts";
import { formatList } from "../../text/format.ts";
import { currentBranch } from "../../workspace/repository/head.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Visit } from "../run/stage.ts";
import { checkAgain, checkedJobs } from "./check-again.ts";
import { currentFiles, type Lane, type LiveRun, recorder } from "./run.ts";
import { ownChange, takenOut } from "./user-edits.ts";

/** Whether the run went on after this answer, in this process or an earlier one. */
function wasActedOn({ journal }: LiveRun, { sharedBy }: Lane, answer: EventOf<"pause.answered">): boolean {
  // The other items of a parallel group go on whatever the answer is.
  const item = sharedBy && sharedBy + /^[#/][^#/]+/.exec(answer.key.slice(sharedBy.length))?.[0];
  return journal.events
    .slice(answer.seq)
    .filter((event) => event.type === "phase.settled" || event.type === "phase.started")
    .filter(({ key }) => !item || isWithin(key, item))
    .some(({ type, key }) => type === "phase.settled" || !isWithin(answer.key, key));
}

/** Why the phase's approval does not count, if it does not. */
export async function refusalOf(run: LiveRun, lane: Lane, visit: Visit): Promise<Refusal | undefined> {
  const { ledger, workspace } = run;
  const phase = ledger.phases.get(visit.key);
  const { request, answer } = phase?.pause ?? {};
  const shown = phase?.outcome?.after;
  // An item with files of its own is checked again when it is merged with the user's.
  const isOfUsersFiles = !lane.isCopy && !lane.diskless;
  if (!phase || !request || !answer || !shown || !isOfUsersFiles) return undefined;
  const settledAt = phase.history.findLast(({ type }) => type === "phase.settled")?.seq ?? 0;
  const neverPaused = answer.by === "--yes" && request.seq === settledAt + 1;
  if (visit.replaying || neverPaused || wasActedOn(run, lane, answer)) return undefined;

  // A shared lane knows only the files with which its group began.
  const tree = await (lane.shared ? workspace.snapshot() : currentFiles(run, lane, visit.key));
  const branch = await currentBranch(workspace);
  const edited = await changedPaths(workspace, shown, tree);
  const work = edited.length > 0 ? await ownChange(run, ledger.start, shown, settledAt) : undefined;
  const changed = new Set(work && (await changedPaths(workspace, work.before, work.after)));
  const gone = new Set(work && (await takenOut(run, work, tree)));
  const touched = edited.filter((path) => changed.has(path));
  const missing = touched.filter((path) => gone.has(path));
  const jobs = edited.length > 0 ? checkedJobs(run, visit.key, shown, edited) : [];

  const changes: Change[] = [];
  if (missing.length > 0) {
    const text = `The run's changes to ${formatList(missing)} are no longer in your files. Bring them back, with \`git stash pop\` or from \`harness-agent diff ${run.id}\`.`;
    changes.push({ code: "WORK_MISSING", text });
  }
  if (ledger.branch !== undefined && branch !== ledger.branch) {
    const text = `The run worked on ${ledger.branch}, and ${branch} is checked out now. Switch back to go on there.`;
    changes.push({ code: "BRANCH_SWITCHED", text });
  }
  const command = missing.length < touched.length ? commandThatPassed(run, shown) : undefined;
  if (command) {
    const text = `You have edited ${formatList(touched)} since ${command.key} passed. To run it again: \`harness-agent resume ${run.id} --from ${command.key}\`.`;
    changes.push({ code: "NOT_CHECKED", text });
  }

  const state = { tree, branch, missing };
  const [first] = changes;
  if (first && !(answer.by === "person" && (await isUnchanged(run, request.refusal, state, changed)))) {
    const texts = [
      ...changes.map(({ text }) => text),
      "Or approve again, to go on with things as they are now.",
    ];
    return { code: first.code, message: texts.join(" "), ...state };
  }

  const fault = await checkAgain(run, lane, visit, jobs, tree);
  if (fault) {
    const message = `You have edited ${formatList(edited)} since the work was checked. ${fault} Mend or take back your edit and approve again, or send the work back with --reject.`;
    return { code: "CHECK_FAILED", message };
  }
  if (branch !== undefined && ledger.branch !== undefined && branch !== ledger.branch) {
    recorder(run, visit.key)({ type: "branch.switched", branch });
  }
  return undefined;
}

interface Change {
  code: Refusal["code"];
  text: string;
}

/** Whether the branch and the run's files are as an earlier refusal told the person that they were. */
async function isUnchanged(
  { workspace }: LiveRun,
  told: Refusal | undefined,
  now: { tree: Snapshot; branch: string | undefined },
  paths: ReadonlySet<string>,
): Promise<boolean> {
  if (told?.tree === undefined || told.branch !== now.branch) return false;
  return !(await changedPaths(workspace, told.tree, now.tree)).some((path) => paths.has(path));
}

/** A command that passed on the files that were shown. It may have effects, so it is never run again unasked. */
function commandThatPassed({ ledger }: LiveRun, shown: Snapshot): PhaseRecord | undefined {
  return [...ledger.phases.values()].find(
    ({ kind, outcome }) =>
      kind === "command" &&
      outcome?.status === "accepted" &&
      outcome.before === shown &&
      outcome.after === shown,
  );
}
