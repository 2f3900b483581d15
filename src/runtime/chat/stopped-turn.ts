// A turn that was stopped has no outcome. How it ended and what it changed are recorded all the same.
import { changedPaths } from "../../job/files.ts";
import { progressAfter } from "../../job/progress.ts";
import type { Ending } from "../../journal/events/run-events.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import type { Session } from "../run/session.ts";

export async function recordStop(
  { journal, workspace }: Session,
  { key, before, history }: PhaseRecord,
  { status, reason, message, resetsAt }: Ending,
): Promise<void> {
  // An undo since then is no part of the turn's work.
  const undo = history.findIndex((event) => event.type === "files.changing" && event.cause === "undo");
  const { baseline, tree } = progressAfter(before, undo === -1 ? history : history.slice(0, undo));
  journal.append({
    type: "turn.stopped",
    key,
    status: status === "paused" ? status : "interrupted",
    reason,
    message,
    resetsAt,
    changed: await changedPaths(workspace, baseline, tree),
    before: baseline,
    after: tree,
  });
}
