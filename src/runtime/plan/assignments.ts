import { UsageError } from "../../text/usage-error.ts";

/** A workflow's inputs from what followed each `-i`. */
export function inputsOf(assignments: readonly string[]): Record<string, string> {
  const inputs = new Map<string, string>();
  for (const assignment of assignments) {
    const at = assignment.indexOf("=");
    if (at < 1) throw new UsageError(`-i takes NAME=VALUE, not ${JSON.stringify(assignment)}.`);
    const name = assignment.slice(0, at);
    if (inputs.has(name)) throw new UsageError(`The input ${name} is given twice.`);
    inputs.set(name, assignment.slice(at + 1));
  }
  return Object.fromEntries(inputs);
}
