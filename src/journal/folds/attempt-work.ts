// The files as each of a job's attempts left them.
import type { JournalEvent } from "../events/events.ts";

export interface AttemptWork {
  /** Of its `attempt.started`. */
  seq: number;
  /** What the worker's changes are measured from. */
  baseline: string;
  /** With any changes outside its scope, which the gate then undid. */
  tree: string;
}

/** Those that have ended, and that could write. `history` is the job's own events. */
export function workOfAttempts(history: readonly JournalEvent[]): AttemptWork[] {
  const all: AttemptWork[] = [];
  let baseline = "";
  let seq: number | undefined;
  for (const event of history) {
    if (event.type === "job.started" || event.type === "attempt.judged") baseline = event.baseline;
    else if (event.type === "item.returned") baseline = event.before;
    else if (event.type === "attempt.started") seq = event.canWrite ? event.seq : undefined;
    else if ((event.type === "attempt.answered" || event.type === "attempt.stopped") && seq !== undefined) {
      all.push({ seq, baseline, tree: event.tree });
    }
  }
  return all;
}
