import type { JournalEvent } from "../journal/events/events.ts";
import type { Guarded } from "../workspace/repository/guarded.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { endOfTurn } from "./away/trip.ts";
import type { Site } from "./files.ts";
import { progressAfter } from "./progress.ts";
import { inScope, undoGitChanges, undoStrays } from "./strays.ts";

const KILLED = "The harness was killed during this turn.";

/**
 * Closes a turn that was open in the user's own files when the harness was killed; its worker must be gone. Nobody can tell who has
 * written since, so changes in scope count as the worker's, and the others are saved and undone.
 */
export async function closeKilledTurn(site: Site, history: readonly JournalEvent[]): Promise<void> {
  const opened = history.findLast((event) => event.type === "job.started");
  const turn = history.findLast((event) => event.type === "attempt.started");
  if (!opened || !turn) return;
  const progress = progressAfter(opened.tree, history);

  let tree = await site.workspace.rescan(progress.before);
  if (turn.canWrite) {
    await undoGitChanges(site, turn.git as Guarded);
    tree = await undoStrays(site, "crash", opened.scope, { baseline: progress.baseline, tree });
  }
  endOfTurn(history, tree, KILLED).forEach(site.record);
}

/** The same for a turn in a copy, where every change is the worker's. `rescued` is the copy's files, if it had any. */
export async function closeKilledTurnInCopy(
  site: Site,
  history: readonly JournalEvent[],
  rescued: Snapshot | undefined,
): Promise<void> {
  const opened = history.findLast((event) => event.type === "job.started");
  if (!opened) return;
  const { baseline, tree: last } = progressAfter(opened.tree, history);
  const tree = rescued === undefined ? last : await inScope(opened, site.workspace, baseline, rescued);
  endOfTurn(history, tree, KILLED).forEach(site.record);
}
