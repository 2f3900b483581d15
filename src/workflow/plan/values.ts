// A phase's value in a dry run: what its stub says, and otherwise unknown.
import type { OutputType } from "../../job/output-type.ts";
import type { Outcome } from "../../journal/events/outcome.ts";
import { tryParse } from "../../text/try-parse.ts";
import type { Phase } from "../model.ts";
import { isMap, TAIL_LENGTH, Unknown } from "../values/value.ts";
import type { Stub } from "./stubs.ts";

const CHANGES = ["changed", "diff", "before", "after"];
const RESULTS = ["output", "tail", "data", "facts", "exitCode", "executor", "verified", "proof"];
const VERDICT = ["ok", "status", "reason"];

type Values = Record<string, unknown>;

const unknown = (name: string, fields: string[]): Values =>
  Object.fromEntries(fields.map((field) => [field, new Unknown(name).member(field)]));

export const unknownChanges = (name: string): Values => unknown(name, CHANGES);

/** `certain` says that the run gets past this phase only if it ran and was accepted. */
export function plannedValues(phase: Phase, outcome: Outcome, certain: boolean): Values {
  const { name } = phase;
  const { status, reason = null } = outcome;
  const verdict = { ok: status === "accepted", status, reason };
  if (status === "skipped") {
    const nothing = Object.fromEntries([...CHANGES, ...RESULTS].map((field) => [field, null]));
    return { ...nothing, ...verdict, output: "", tail: "", diff: "", facts: [], changed: [] };
  }
  const values = { ...unknown(name, [...CHANGES, ...RESULTS]), ...verdict };
  if (status === "failed") return { ...values, data: null };
  return certain ? values : { ...values, ...unknown(name, VERDICT) };
}

export function stubbedValues(phase: Phase, { output, data, ok }: Stub): Values {
  const values: Values = output === undefined ? {} : { output, tail: output.slice(-TAIL_LENGTH) };
  if (phase.kind === "command" && ok) values.exitCode = 0;
  if (!ok) return values;
  if (data !== undefined) {
    values.data =
      phase.kind === "job" && phase.output
        ? completed(data, phase.output, new Unknown(`${phase.name}.data`))
        : data;
  } else if (phase.kind === "command" && output !== undefined) {
    values.data = tryParse(output) ?? null;
  }
  return values;
}

/** Fills in the fields that a stub left out. */
function completed(value: unknown, type: OutputType, mark: Unknown): unknown {
  if (type.kind === "list" && Array.isArray(value)) {
    return value.map((item, index) => completed(item, type.item, mark.member(index)));
  }
  if (!isMap(value)) return value;
  if (type.kind === "fact") {
    return { ...unknown(mark.reference, ["file", "startLine", "endLine", "exactText", "claim"]), ...value };
  }
  if (type.kind !== "map") return value;
  return Object.fromEntries(
    type.fields.map(({ name, optional, type: inner }) => {
      if (Object.hasOwn(value, name)) return [name, completed(value[name], inner, mark.member(name))];
      return [name, optional ? null : mark.member(name)];
    }),
  );
}
