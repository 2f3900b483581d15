import type { JournalEvent } from "../journal/events/events.ts";
import type { Guarded } from "../workspace/repository/guarded.ts";
import type { Site } from "./files.ts";
import { progressAfter } from "./progress.ts";
import { undoGitChanges, undoStrays } from "./strays.ts";

/**
 * Closes a turn that was open when the harness was killed; its worker must be gone. Nobody can tell who has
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
  const message = "The harness was killed during this turn.";
  site.record({ type: "attempt.stopped", attempt: turn.attempt, reason: "interrupted", message, tree });
}
