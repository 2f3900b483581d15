import { printable } from "../../../text/text.ts";
import { UsageError } from "../../../text/usage-error.ts";

const MOST_TASKS = 1000;

/** A task as it was written, before it is checked. */
export interface Entry {
  value: unknown;
  /** Where it stands, such as `TODO.md:12`. */
  place: string;
}

export function refuse(place: string, problem: string): never {
  throw new UsageError(printable(`${place}: ${problem}`));
}

export function refuseIfTooMany(source: string, tasks: number): void {
  if (tasks > MOST_TASKS) refuse(source, "a backlog holds at most 1,000 tasks, and this has more; split it");
}
