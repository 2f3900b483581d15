// A turn that never came to its end. Neither program tells the hook when it was escaped, or when the user left.
import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { changedPaths } from "../../job/files.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { stopOwned } from "../../process/tree.ts";
import { formatList } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Turn } from "./turn.ts";

export const CUT_SHORT = "The turn was escaped, or left its work in the background.";

/** Records what the turn changed, as far as that is known. `now` may also have hours of other people's work. */
export async function stopOpenTurn(turn: Turn, now: Snapshot, head: string | null): Promise<void> {
  const { session, phase, attempt } = turn;
  if (!phase.turn) {
    // It ended during its proof, and a hook that was killed leaves its tests running.
    await stopOwned(session.id);
    return;
  }

  const tree = await filesAsLeft(turn, now, head);
  await turn.setAsideShared(tree);
  turn.record({ type: "attempt.stopped", attempt, reason: "interrupted", message: CUT_SHORT, tree });
  const later = await changedPaths(session.workspace, tree, now);
  if (later.length > 0) {
    const text = `What changed after the turn was left counts as your own work: ${formatList(later)}.`;
    turn.record({ type: "notice", code: "KEPT_YOURS", text });
  }
}

async function filesAsLeft(turn: Turn, now: Snapshot, head: string | null): Promise<Snapshot> {
  const { workspace, ledger } = turn.session;
  const last = turn.phase.history.findLast(
    ({ type }) => type === "hook.waiting" || type === "attempt.started",
  );
  if (last?.type === "hook.waiting") return last.tree;
  const lastSeen = ledger.lane(MAIN_LANE).tree;
  if (turn.head !== head) return lastSeen;

  // The program writes to its transcript after each of the model's edits, and when it is escaped.
  const { transcript } = turn.start;
  const left = transcript ? statSync(transcript, { throwIfNoEntry: false })?.mtimeMs : undefined;
  if (left === undefined) return now;
  const changed = await changedPaths(workspace, lastSeen, now);
  const later = changed.filter((path) => writtenAt(join(workspace.root, path)) > left);
  return workspace.overlay(now, lastSeen, later);
}

/** A file that is gone has no time. To put it back loses nothing. */
function writtenAt(file: string): number {
  try {
    return lstatSync(file).mtimeMs;
  } catch {
    return 0;
  }
}
