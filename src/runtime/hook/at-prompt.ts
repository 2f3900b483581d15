// A prompt begins a turn, with a snapshot of the files.
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { notProvedLine } from "../../journal/words/turn-words.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { closeKilledRun } from "../run/resume.ts";
import type { Session } from "../run/session.ts";
import { reportsBackgroundWork } from "./background.ts";
import type { HookReply, PromptEvent } from "./event.ts";
import { CUT_SHORT, stopOpenTurn } from "./open-turn.ts";
import { rememberFiles } from "./remember.ts";
import { readSettings } from "./settings.ts";
import { listStashes } from "./stashes.ts";
import { Turn } from "./turn.ts";
import { saveTurnStart } from "./turn-start.ts";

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
    saveTurnStart(journal.folder, {
      transcript: event.transcript,
      settings: readSettings(workspace.root),
      stashes: await listStashes(workspace),
    });
  }
  Turn.begin(session, event, { before, base, head });
  await rememberFiles(workspace, before);
  return left === "lost" ? { systemMessage: notProvedLine(HEAD_MOVED) } : undefined;
}

/** What has changed since it began is proved with the next turn, unless a pull or a checkout is mixed in with that. */
async function closeUnfinished(
  turn: Turn,
  now: Snapshot,
  head: string | null,
): Promise<"nothing" | "unproved" | "lost"> {
  const { ledger } = turn.session;
  const wasUndone = ledger.undone;
  await stopOpenTurn(turn, now, head);
  await turn.settleStopped(CUT_SHORT, ledger.lane(MAIN_LANE).tree);
  if (wasUndone || turn.base === now) return "nothing";
  return turn.head === head ? "unproved" : "lost";
}
