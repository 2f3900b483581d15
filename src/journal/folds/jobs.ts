// A journal as the samples that `stats` counts: one for each executor's share of each job.
import { eventsAfter } from "../file/read.ts";
import { type Attempt, ATTEMPT_EVENTS, Attempts } from "./attempts.ts";

export interface JobSample {
  key: string;
  executor: string;
  model: string | null;
  /** Those that were cut short included, since they were paid for. */
  attempts: Attempt[];
  /** Accepted with nothing strictly checked, which says nothing about the worker. */
  unverified: boolean;
}

const only = new Set([...ATTEMPT_EVENTS, "phase.settled"]);

/** A job that an outage, a limit or a person stopped every time says nothing about its worker. */
export const hasResult = ({ attempts }: JobSample): boolean =>
  attempts.some(({ result }) => result !== "unfinished");

/** Throws a `JournalError` for a journal that cannot be read. */
export function jobsIn(path: string): JobSample[] {
  const attempts = new Attempts();
  const jobs: JobSample[] = [];
  const latest = new Map<string, JobSample>();

  for (const event of eventsAfter(path, { bytes: 0, seq: 0 }, { only })) {
    attempts.add(event);
    if (event.type === "phase.settled" && event.status === "accepted") {
      const job = latest.get(event.key);
      if (job) job.unverified = event.verified === false;
    }
    const attempt = event.type === "attempt.started" ? attempts.all.at(-1) : undefined;
    if (!attempt) continue;

    const job = latest.get(attempt.key);
    if (job && continues(job, attempt)) job.attempts.push(attempt);
    else {
      const { key, executor } = attempt;
      const begun = { key, executor, model: null, attempts: [attempt], unverified: false };
      latest.set(key, begun);
      jobs.push(begun);
    }
  }

  // A worker that fails early never says which model it is.
  for (const job of jobs) job.model = job.attempts.findLast(({ model }) => model !== null)?.model ?? null;
  return jobs;
}

/** After `resume --from`, or a conflict, the same key is a new job, and its attempts count from 1 again. */
function continues({ executor, attempts }: JobSample, next: Attempt): boolean {
  const judged = attempts.findLast(({ result }) => result === "accepted" || result === "rejected");
  return next.executor === executor && next.attempt > (judged?.attempt ?? 0);
}
