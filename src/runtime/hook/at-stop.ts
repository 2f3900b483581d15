// The model means to end its turn. It is sent back, or the turn ends with a line for the user.
import { changedPaths } from "../../job/files.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { notProvedLine, turnReport, waitingLine } from "../../journal/words/turn-words.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Session } from "../run/session.ts";
import { tasksToWaitFor } from "./background.ts";
import type { HookReply, StopEvent } from "./event.ts";
import { type Judgement, judgeTurn } from "./judge-turn.ts";
import { rememberFiles } from "./remember.ts";
import { maySendBack, objection, timesSentBack } from "./send-back.ts";
import { readSettings } from "./settings.ts";
import { Turn } from "./turn.ts";
import { modelAnswered } from "./turn-events.ts";

const NO_SNAPSHOT = "There is no snapshot from the turn's start. The next turn will have one.";

export async function atStop(
  session: Session,
  event: StopEvent,
  signal: AbortSignal,
): Promise<HookReply | undefined> {
  const { workspace, ledger, journal } = session;
  const turn = Turn.latest(session);
  if (!turn) {
    session.settle({ status: "accepted" });
    return { systemMessage: notProvedLine(NO_SNAPSHOT) };
  }
  const tree = await workspace.rescan(turn.before);
  if (turn.phase.outcome) {
    if (tree === ledger.lane(MAIN_LANE).tree) return undefined;
    const goesOn = event.again || (event.turn !== undefined && event.turn === turn.id);
    if (!goesOn) return { systemMessage: notProvedLine(NO_SNAPSHOT) };
  }
  turn.reopen(event);
  await turn.setAsideCheckedOut(tree);

  const tasks = tasksToWaitFor(event, journal.events, turn.phase.key);
  if (tasks.length === 0) return conclude(turn, event, tree, signal);
  turn.record({ type: "hook.waiting", tasks, tree });
  const changed = await changedPaths(workspace, turn.base, tree);
  return changed.length > 0 ? { systemMessage: waitingLine(changed) } : undefined;
}

async function conclude(
  turn: Turn,
  event: StopEvent,
  tree: Snapshot,
  signal: AbortSignal,
): Promise<HookReply | undefined> {
  const { session, attempt, before: baseline } = turn;
  const shared = await turn.setAsideShared(tree);
  modelAnswered(event, attempt, tree).forEach(turn.record);

  const judgement = await judgeTurn(turn, event.answer, tree, signal);
  const { claims, faults, proof, notProved } = judgement;
  // The user has pressed Escape, and the next prompt takes the turn up.
  if (signal.aborted) return undefined;
  if (notProved) turn.record({ type: "notice", code: "NOT_PROVED", text: `Not proved: ${notProved}` });
  turn.record({ type: "attempt.judged", attempt, claims, faults, baseline, tree });

  if (faults.length > 0 && maySendBack(turn, tree, shared)) {
    const reason = objection(session.journal.masked(faults), shared);
    turn.record({ type: "hook.objected", tree });
    turn.beginAttempt(event, reason);
    return { decision: "block", reason };
  }
  await turn.settle(outcomeOf(judgement), tree);
  await rememberFiles(session.workspace, tree);
  const changed = await changedPaths(session.workspace, turn.base, tree);
  const sentBack = timesSentBack(turn).length;
  const checkedOut = await changedPaths(session.workspace, turn.firstBase, turn.base);
  const settingsChanged =
    JSON.stringify(turn.start.settings) !== JSON.stringify(readSettings(session.workspace.root));
  const toTell = changed.length + checkedOut.length + claims.length + faults.length + sentBack;
  if (toTell === 0 && !settingsChanged) return undefined;
  const confined = turn.all("job.started").at(-1)?.confined;
  const end = {
    run: session.id,
    changed,
    withEarlierTurn: turn.continuesEarlier,
    checkedOut,
    settingsChanged,
    proof,
    notProved,
    confined,
    claims,
    faults,
    sentBack,
    shared,
  };
  // A secret that is cut short is no longer recognised, so it is masked first.
  return { systemMessage: turnReport(session.journal.masked(end)) };
}

function outcomeOf({ faults: [fault], said, proof, notProved }: Judgement): Outcome {
  const common = { ...said, ...(proof && { proof }) };
  if (fault) return failed(fault.reason, fault.message, { ...common, verified: false });
  const verified = proof ? proof.verdict === "holds" : notProved === undefined && said.facts.length > 0;
  return outcome("accepted", { ...common, verified });
}
