import { quote, suggest } from "../../text/nearest.ts";
import { tryParse } from "../../text/try-parse.ts";
import type { Input, Json, Workflow } from "../model.ts";
import { kindOf, textOf, Unknown } from "../values/value.ts";

const BOOLEANS = new Map([
  ...["true", "yes", "on", "1"].map((word) => [word, true] as const),
  ...["false", "no", "off", "0"].map((word) => [word, false] as const),
]);

/** Every input's value: what was given, else what is configured, else its default. Null is not given. */
export function resolveInputs(
  workflow: Workflow,
  { given, configured }: { given: Record<string, Json>; configured: Record<string, Json> },
): { inputs: Record<string, Json> } | { errors: string[] } {
  const errors = Object.keys(given)
    .filter((name) => !Object.hasOwn(workflow.inputs, name))
    .map((name) => unknownInput(workflow, name));
  const inputs: Record<string, Json> = {};
  for (const [name, input] of Object.entries(workflow.inputs)) {
    const own = (values: Record<string, Json>): Json | undefined =>
      Object.hasOwn(values, name) ? values[name] : undefined;
    const value = own(given) ?? own(configured) ?? (input.default === undefined ? own(given) : input.default);
    if (value === undefined) {
      const about = input.description ? ` (${input.description.trim()})` : "";
      errors.push(`${workflow.name} needs the input ${name}${about}; give it with -i ${name}=VALUE`);
      continue;
    }
    const converted = convertInput(input.type, value);
    if ("problem" in converted) errors.push(`the input ${name} ${converted.problem}`);
    else inputs[name] = converted.value;
  }
  return errors.length > 0 ? { errors } : { inputs };
}

export function unknownInput(workflow: Workflow, name: string): string {
  const names = Object.keys(workflow.inputs);
  return `${workflow.name} has no input ${quote(name)}${names.length > 0 ? suggest(name, names) : "; it takes none"}`;
}

/** A value as an input of this type. Text, which is all a command line has, is read as that type. */
export function convertInput(type: Input["type"], value: Json): { value: Json } | { problem: string } {
  if (value === null || value instanceof Unknown) return { value };
  const text = typeof value === "string" ? value.trim() : undefined;
  const wrong = (expected: string): { problem: string } => ({
    problem: `must be ${expected}, not ${typeof value === "object" ? kindOf(value) : quote(String(value))}`,
  });
  switch (type) {
    case "string":
      return { value: textOf(value) };
    case "command":
      return typeof value === "object" || text === "" ? wrong("a shell command") : { value: String(value) };
    case "number": {
      const number = text && /^[+-]?(\d+|\d*\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : value;
      return Number.isFinite(number) ? { value: number } : wrong("a number");
    }
    case "boolean": {
      const flag = text === undefined ? value : BOOLEANS.get(text.toLowerCase());
      return typeof flag === "boolean" ? { value: flag } : wrong("true or false");
    }
    case "list": {
      const list = text === undefined ? value : readList(text);
      return Array.isArray(list) ? { value: list } : wrong('a list, as a,b or as JSON such as ["a", "b"]');
    }
  }
}

function readList(text: string): Json | undefined {
  if (text.startsWith("[")) return tryParse(text) as Json | undefined;
  // A comma inside braces belongs to a glob.
  const items = text.includes("\n") ? text.split("\n") : (text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []);
  return items.map((item) => item.trim()).filter(Boolean);
}
