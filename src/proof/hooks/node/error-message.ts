// What was thrown, as a message whose first line says the most.
import { inspect, isDeepStrictEqual } from "node:util";

interface Thrown {
  name?: unknown;
  message?: unknown;
  stack?: unknown;
  operator?: unknown;
  generatedMessage?: unknown;
  actual?: unknown;
  expected?: unknown;
}

const LONGEST_VALUE = 70;
const LEAD = 20;
const DEEPEST_PLACE = 8;
const MOST_FRAMES = 4;
const FOREIGN_FRAME = /node_modules|node:|<anonymous>\)$|node-preload\.cjs/;

export function errorMessage(error: unknown): string {
  if (typeof error === "string") return error;
  const thrown = (error ?? {}) as Thrown;
  const { name, message, stack } = thrown;
  if (typeof message !== "string") return inspect(error);

  const isPlain = typeof name !== "string" || name === "Error" || name === "AssertionError";
  const lines = typeof stack === "string" ? stack.split("\n") : [];
  const frames = lines.filter((line) => /^\s+at /.test(line) && !FOREIGN_FRAME.test(line));
  // The place of a syntax error stands above its message.
  const place = name === "SyntaxError" ? lines.slice(0, 1).filter((line) => /:\d+$/.test(line)) : [];
  return [
    ...comparison(thrown),
    isPlain ? message.trim() : `${name}: ${message.trim()}`,
    ...place,
    ...frames.slice(0, MOST_FRAMES),
  ].join("\n");
}

/** The messages of `node:assert` begin with a line that holds neither value. */
function comparison({ operator, generatedMessage, actual, expected }: Thrown): string[] {
  const isEquality = typeof operator === "string" && /^(==|(strict|deep|deepStrict)Equal)$/.test(operator);
  if (!generatedMessage || !isEquality || (operator === "==" && expected === true)) return [];
  return [expectedAndGot(expected, actual)];
}

/** Of two objects, only the first place at which they differ is shown. */
export function expectedAndGot(expected: unknown, actual: unknown, place: string[] = []): string {
  if (isObject(expected) && isObject(actual) && place.length < DEEPEST_PLACE) {
    const keys = [...Object.keys(expected), ...Object.keys(actual)];
    const key = keys.find((name) => !isDeepStrictEqual(expected[name], actual[name]));
    if (key !== undefined) return expectedAndGot(expected[key], actual[key], [...place, key]);
  }
  const [wanted, got] = [inOneLine(expected), inOneLine(actual)];
  const from = startOfDifference(wanted, got);
  return `expected ${part(wanted, from)}, got ${part(got, from)}${place.length > 0 ? ` at ${place.join(".")}` : ""}`;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

const inOneLine = (value: unknown): string =>
  inspect(value, { breakLength: Infinity, compact: true, maxStringLength: null }).replace(/\s*\n\s*/g, " ");

/** Two long texts are shown from just before the place where they part. */
function startOfDifference(a: string, b: string): number {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return a !== b && same > LONGEST_VALUE - LEAD ? same - LEAD : 0;
}

function part(text: string, from: number): string {
  const end = from + LONGEST_VALUE;
  return `${from > 0 ? "…" : ""}${text.slice(from, end)}${text.length > end ? "…" : ""}`;
}

const COLOR = new RegExp(`${String.fromCodePoint(27)}\\[[\\d;]*m`, "g");

export const withoutColors = (text: string): string => text.replace(COLOR, "");
