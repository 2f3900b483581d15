// A job that runs on another machine, as the run that sent it sees it.
import { type AwayEvent, type Reported, reportedSchema } from "../../journal/events/away-events.ts";
import type { EventOf, JournalEvent } from "../../journal/events/events.ts";
import type { JobEvent } from "../../journal/events/job-events.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { GateContext, Job, JobResult } from "../job.ts";
import { type PastEvent, progressAfter } from "../progress.ts";

export interface AwayContext extends Pick<GateContext, "workspace" | "tree" | "allowance" | "signal"> {
  /** The job's events. It grows with each that is recorded. */
  history: readonly JournalEvent[];
  record: (event: AwayEvent | Reported) => void;
  /** The files now. What has changed in them is recorded as the user's. */
  currentFiles: () => Promise<Snapshot>;
  /** False for a parallel item that has no fork here, and exists only as snapshots. */
  onDisk: boolean;
}

/** Takes the place of `runJob`. */
export type JobRunner = (job: Job, context: AwayContext) => Promise<JobResult>;

export interface Trip {
  sent: EventOf<"job.sent">;
  earlier: JournalEvent[];
  since: JournalEvent[];
}

/** Nothing unless the job is away. */
export function tripOf(history: readonly JournalEvent[]): Trip | undefined {
  const at = history.findLastIndex(({ type }) => type === "job.sent" || type === "job.returned");
  const sent = history[at];
  if (sent?.type !== "job.sent") return undefined;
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

export const accepts = (event: Reported): event is Extract<Reported, { type: "attempt.judged" }> =>
  event.type === "attempt.judged" && event.faults.length === 0;

/** The record of git's hooks and configuration is of no use on another machine, and may hold credentials. */
export const withoutGit = <Event extends { type: string }>(event: Event): Event =>
  event.type === "attempt.started" ? { ...event, git: undefined } : event;

/** A `notice` is the run's own, since a worker's is recorded as a `worker.notice`. */
const RELAYED = new Set<string>(reportedSchema.options.map(({ shape }) => shape.type.value));
RELAYED.delete("notice");

/** Those of a worker's events that the journal does not have yet, made safe to record. */
export function unrecorded(job: Job, { since }: Trip, log: readonly Reported[]): Reported[] {
  return log.slice(since.filter(({ type }) => RELAYED.has(type)).length).map((event) => {
    if (event.type === "notice") return { ...event, type: "worker.notice" };
    // These are acted on here: a merge runs the checks, and a recovery restores git's settings.
    if (event.type === "job.started") {
      return { ...event, scope: job.scope, checks: job.checks, serve: job.serve };
    }
    return withoutGit(event);
  });
}

/** Records a worker's progress. A verdict that accepts is held back until it has been checked here. */
export function relay(job: Job, { history, record }: AwayContext, log: readonly Reported[]): void {
  const trip = tripOf(history);
  for (const event of trip ? unrecorded(job, trip, log) : []) {
    if (accepts(event)) return;
    record(event);
  }
}
