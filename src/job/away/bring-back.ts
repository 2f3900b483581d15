// The end of a job's trip: its work is checked again, and only then reaches the run's files.
import type { Reported } from "../../journal/events/away-events.ts";
import { failed, type Outcome } from "../../journal/events/outcome.ts";
import { formatList } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { applyChange, changedPaths, checkOut } from "../files.ts";
import type { Job, JobResult } from "../job.ts";
import { progressAfter } from "../progress.ts";
import type { Stop } from "../stop.ts";
import { inScope, judgeAgain } from "./recheck.ts";
import { accepts, type AwayContext, endOfTurn, treeAfter, tripOf, unrecorded } from "./trip.ts";

/** `log` is all that the job's workers reported, and `result` the last one's word on how it ended. */
export async function bringBack(
  job: Job,
  context: AwayContext,
  log: readonly Reported[],
  result: JobResult,
): Promise<JobResult> {
  const { workspace, history, record } = context;
  const trip = tripOf(history);
  if (!trip) throw new Error(`${job.key} is not away.`);
  for (const event of unrecorded(job, trip, log)) if (!accepts(event)) record(event);

  const sent = trip.sent.tree;
  const origin = progressAfter(sent, trip.earlier);
  const before = (await applyChange(workspace, { from: origin.tree, to: sent }, origin.before, "change"))
    .tree;
  const work = "tree" in result ? result.tree : (result.after ?? sent);
  const now = await context.currentFiles();
  const kept = await inScope(job, workspace, sent, work);

  let ending = result;
  if (result.status === "accepted") {
    ending = await judgeAgain(job, context, log, result, { sent, before, work, now });
  }
  if (ending.status === "failed") {
    const from = result.status === "accepted" ? work : kept;
    const paths = await changedPaths(workspace, before, from);
    if (paths.length > 0) record({ type: "files.changing", cause: "rejected", from, to: before, paths });
  }

  const change = { from: sent, to: ending.status === "failed" ? before : kept };
  const { tree: to, conflicts } = await applyChange(workspace, change, now, "target");
  if (conflicts.length > 0) {
    record({
      type: "notice",
      text: `Kept your version of ${formatList(conflicts)}, which the job changed too.`,
    });
  }
  const start = (await applyChange(workspace, { from: sent, to: now }, before, "change")).tree;
  record({ type: "job.returned", before: start, from: now, to });
  if (context.onDisk && to !== now) await checkOut(context, now, to);

  if ("tree" in ending) return { ...ending, tree: to };
  const changed = ending.status === "failed" ? [] : await changedPaths(workspace, start, to);
  return { ...ending, before: start, after: to, changed };
}

/** For a job that gave no result. Its work is as its last event left it. */
export function recall(job: Job, context: AwayContext, ending: Stop | Outcome): Promise<JobResult> {
  const trip = tripOf(context.history);
  const tree = trip ? treeAfter(trip.sent.tree, trip.since) : context.tree;
  for (const event of endOfTurn(context.history, tree, "The remote worker gave no result.")) {
    context.record(event);
  }
  return bringBack(job, context, [], endedAt(tree, ending));
}

export function endedAt(tree: Snapshot, ending: Stop | Outcome): JobResult {
  if ("output" in ending) return { ...ending, after: tree };
  return ending.status === "failed"
    ? failed(ending.reason, ending.message, { after: tree })
    : { ...ending, tree };
}
