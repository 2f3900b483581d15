// The values that steer a run, each held to its type. One that a dry run cannot know is undefined.
import type { Expression, Json, Template } from "../model.ts";
import { evaluate } from "../values/expression.ts";
import { renderOrUnknown } from "../values/template.ts";
import { kindOf, type Names, Unknown, ValueError } from "../values/value.ts";

const MOST_ITEMS = 10_000;

/** Null, which is what a skipped or failed phase's data holds, counts as false. */
export async function holdsTrue(
  expression: Expression,
  names: Names,
  onRead?: (holder: unknown) => void,
): Promise<boolean | undefined> {
  const value = (await evaluate(expression, names, onRead)) ?? false;
  if (value instanceof Unknown) return undefined;
  if (typeof value !== "boolean") {
    throw new ValueError(`\`${expression}\` must be true or false, and is ${kindOf(value)}.`);
  }
  return value;
}

export async function itemsOf(expression: Expression, names: Names): Promise<Json[] | undefined> {
  const value = (await evaluate(expression, names)) ?? [];
  if (value instanceof Unknown) return undefined;
  if (!Array.isArray(value)) {
    throw new ValueError(`forEach: \`${expression}\` must be a list, and is ${kindOf(value)}.`);
  }
  if (value.length > MOST_ITEMS) {
    throw new ValueError(`forEach: \`${expression}\` has ${value.length} items; the limit is ${MOST_ITEMS}.`);
  }
  return value;
}

export async function countOf(
  key: string,
  source: number | Template,
  names: Names,
): Promise<number | undefined> {
  const value = await renderOrUnknown(source, names);
  if (value instanceof Unknown) return undefined;
  const number = typeof value === "string" || typeof value === "number" ? Number(value) : NaN;
  if (Number.isInteger(number) && number >= 1 && number <= MOST_ITEMS) return number;
  throw new ValueError(
    `${key} must be a whole number from 1 to ${MOST_ITEMS}, and is ${JSON.stringify(value)}.`,
  );
}
