// A remote worker's account of a job, on its way into the run's journal.
import { type Reported, reportedSchema } from "../../journal/events/away-events.ts";
import { failed } from "../../journal/events/outcome.ts";
import type { Job, JobResult } from "../job.ts";
import { comeHome } from "./come-home.ts";
import { judgeAgain } from "./recheck.ts";
import { accepts, type AwayContext, type Home, type Trip, tripOf } from "./trip.ts";

/** The record of git's hooks and configuration is of no use on another machine, and may hold credentials. */
export const withoutGit = <Event extends { type: string }>(event: Event): Event =>
  event.type === "attempt.started" ? { ...event, git: undefined } : event;

/** A `notice` is the run's own, since a worker's is recorded as a `worker.notice`. */
const RELAYED = new Set<string>(reportedSchema.options.map(({ shape }) => shape.type.value));
RELAYED.delete("notice");

/** Those of a worker's events that the journal does not have yet, made safe to record. */
function unrecorded(job: Job, { since }: Trip, log: readonly Reported[]): Reported[] {
  return log.slice(since.filter(({ type }) => RELAYED.has(type)).length).map((event) => {
    if (event.type === "notice") return { ...event, type: "worker.notice" };
    // These are acted on here: a merge runs the checks, and a recovery restores git's settings.
    if (event.type === "job.started") {
      return { ...event, scope: job.scope, checks: job.checks, tests: job.tests, serve: job.serve };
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

/** `log` is all that the job's workers reported, and `result` the last one's word on how it ended. */
export async function bringBack(
  job: Job,
  home: Home,
  log: readonly Reported[],
  result: JobResult,
): Promise<JobResult> {
  const trip = tripOf(home.history);
  for (const event of trip ? unrecorded(job, trip, log) : []) if (!accepts(event)) home.record(event);
  if (result.status !== "accepted") return comeHome(job, home, result);
  const verdict = await judgeAgain(job, home, log, result);
  const unjudged = failed("worker", "The remote worker accepted the job without judging an answer.", {
    after: result.after,
  });
  return verdict ? comeHome(job, home, result, { verdict }) : comeHome(job, home, unjudged);
}
