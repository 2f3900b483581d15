// A command whose program could not be run has said nothing about the work, so no loop may go on because of it.
import { couldNotRun, type Outcome } from "../../journal/events/outcome.ts";
import type { Failure } from "./stage.ts";

const failures = new WeakMap<object, Failure>();

/** `value` is the phase as expressions read it. */
export function noteIfUnrunnable(key: string, result: Outcome, value: object): void {
  if (couldNotRun(result)) failures.set(value, { key, reason: "command", message: result.message ?? "" });
}

/** The failure of the phase that has this value, if it is a command that could not be run. */
export const unrunnable = (value: unknown): Failure | undefined =>
  typeof value === "object" && value !== null ? failures.get(value) : undefined;
