// A prompt begins a turn, with a snapshot of the files.
import { failed } from "../../journal/events/outcome.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { notProvedLine } from "../../journal/words/turn-words.ts";
import { stopOwned } from "../../process/tree.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { closeKilledRun } from "../run/resume.ts";
import type { Session } from "../run/session.ts";
import { reportsBackgroundWork } from "./background.ts";
import type { HookReply, PromptEvent } from "./event.ts";
import { rememberFiles } from "./remember.ts";
import { readSettings } from "./settings.ts";
import { Turn } from "./turn.ts";
import { saveTurnStart } from "./turn-start.ts";

const CUT_SHORT = "The turn was escaped, or left its work in the background.";
const HEAD_MOVED = "The last turn did not come to its end, and another commit has been checked out since.";

export async function atPrompt(
  session: Session,
  event: PromptEvent,
  isNew: boolean,
): Promise<HookReply | undefined> {
  const { workspace, ledger, journal } = session;
  const last = Turn.latest(session);
  const open = last?.phase.outcome ? undefined : last;
  if (open && (open.id === event.turn || reportsBackgroundWork(event.prompt))) return undefined;
  // An undo that was cut short must be finished before anything is built on it.
  if (ledger.lane(MAIN_LANE).changing) await closeKilledRun(session);

  const before = isNew ? ledger.start.tree : await workspace.snapshot();
  const head = (await workspace.place.repository?.head()) ?? null;
  const left = open && (await closeUnfinished(open, before, head));
  const base = left === "unproved" ? open?.base : undefined;
  if (base === undefined) {
    saveTurnStart(journal.folder, { transcript: event.transcript, settings: readSettings(workspace.root) });
  }
  Turn.begin(session, event, { before, base, head });
  await rememberFiles(workspace, before);
  return left === "lost" ? { systemMessage: notProvedLine(HEAD_MOVED) } : undefined;
}

/**
 * Neither program tells the hook that a turn was escaped, so what has changed since counts as that turn's, and is
 * proved with the next. After a pull or a checkout that would be a wild guess, and the changes count as the user's.
 */
async function closeUnfinished(
  turn: Turn,
  now: Snapshot,
  head: string | null,
): Promise<"nothing" | "unproved" | "lost"> {
  const { session, phase, attempt } = turn;
  const { ledger } = session;
  const hasMoved = turn.all("job.started")[0]?.head !== head;
  const wasUndone = ledger.undone;
  const tree = phase.turn && !hasMoved ? now : ledger.lane(MAIN_LANE).tree;
  if (phase.turn) {
    await turn.setAsideShared(tree);
    turn.record({ type: "attempt.stopped", attempt, reason: "interrupted", message: CUT_SHORT, tree });
  } else {
    // It ended during its proof, and a hook that was killed leaves its tests running.
    await stopOwned(session.id);
  }
  await turn.settle(failed("worker", CUT_SHORT, { verified: false }), tree);
  if (wasUndone || turn.base === now) return "nothing";
  return hasMoved ? "lost" : "unproved";
}
