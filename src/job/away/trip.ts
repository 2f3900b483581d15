// A trip is a job's time away from the run's files, in a copy or on another machine, as the run sees it.
import type { AwayEvent, Reported } from "../../journal/events/away-events.ts";
import type { EventOf, JournalEvent } from "../../journal/events/events.ts";
import type { JobEvent } from "../../journal/events/job-events.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { applyChange } from "../files.ts";
import type { GateContext, Job, JobResult } from "../job.ts";
import type { Destination } from "../land.ts";
import { type PastEvent, progressAfter } from "../progress.ts";

export interface Home extends Destination {
  /** The job's events. It grows with each that is recorded. */
  history: readonly JournalEvent[];
  record: (event: AwayEvent | Reported) => void;
}

export type AwayContext = Home & Pick<GateContext, "tree" | "allowance" | "signal">;

/** Takes the place of `runJob`. */
export type JobRunner = (job: Job, context: AwayContext) => Promise<JobResult>;

export interface Trip {
  sent: EventOf<"job.sent" | "job.copied">;
  earlier: JournalEvent[];
  since: JournalEvent[];
}

/** Nothing unless the job is away. */
export function tripOf(history: readonly JournalEvent[]): Trip | undefined {
  const at = history.findLastIndex(({ type }) => ["job.sent", "job.copied", "job.returned"].includes(type));
  const sent = history[at];
  if (sent?.type !== "job.sent" && sent?.type !== "job.copied") return undefined;
  return { sent, earlier: history.slice(0, at), since: history.slice(at + 1) };
}

/** The worker's copy of the files, as its latest event left it. */
export const treeAfter = (sent: Snapshot, events: readonly PastEvent[]): Snapshot =>
  events.some(({ type }) => type === "job.started") ? progressAfter(sent, events).tree : sent;

/** The event that closes a turn whose worker is gone, if one is open. */
export function endOfTurn(events: readonly PastEvent[], tree: Snapshot, message: string): JobEvent[] {
  const last = events.findLast(({ type }) => type.startsWith("attempt."));
  if (last?.type !== "attempt.started") return [];
  return [{ type: "attempt.stopped", attempt: last.attempt, reason: "interrupted", message, tree }];
}

export type Judged = Extract<JobEvent, { type: "attempt.judged" }>;

export const accepts = (event: Reported): event is Judged =>
  event.type === "attempt.judged" && event.faults.length === 0;

export interface TripStart {
  /** The files that the job left with. */
  sent: Snapshot;
  /** Those, without the work of its earlier trips. */
  before: Snapshot;
}

export async function startOfTrip({ workspace, history }: Home): Promise<TripStart> {
  const trip = tripOf(history);
  if (!trip) throw new Error("The job is not away.");
  const sent = trip.sent.tree;
  const { tree, before } = progressAfter(sent, trip.earlier);
  return { sent, before: (await applyChange(workspace, { from: tree, to: sent }, before, "change")).tree };
}
