import { shortened } from "../text/text.ts";

/** Lines count from 1, and both ends are included. */
export interface LineRange {
  startLine: number;
  endLine: number;
}

/** The claim that `exactText` is what a file holds at a range of lines. */
export interface Fact extends LineRange {
  file: string;
  exactText: string;
  /** What the quote is evidence for. */
  claim?: string;
  /** Whether the file is read as the job found it or, by default, as the job left it. */
  at?: "before" | "after";
}

/** The claim that `text` occurs in none of the files that the globs match. */
export interface Absence {
  text: string;
  in: string[];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const isFilled = (value: unknown): value is string => typeof value === "string" && /\S/.test(value);

/** One sentence about a field that is missing or is not what it should be. */
export function mistyped(field: string, expected: string, value: unknown): string {
  if (value === undefined) return `"${field}" is missing; it must be ${expected}.`;
  return `"${field}" must be ${expected}, not ${shortened(JSON.stringify(value), 40)}.`;
}

function lineNumber(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isSafeInteger(number) && number >= 1 ? number : undefined;
}

/**
 * The fact that a JSON value spells, or one sentence on why it spells none. Written out, rather than left
 * to the schema, because loading zod would cost a commit hook more than all of its checking does.
 */
export function readFact(raw: unknown): Fact | string {
  if (!isRecord(raw)) return "A fact must be an object with file, startLine, endLine and exactText.";
  const { file, exactText, claim, at } = raw;
  const startLine = lineNumber(raw.startLine);
  const endLine = lineNumber(raw.endLine);
  if (!isFilled(file) || file.includes("\0")) return mistyped("file", "a path", file);
  if (startLine === undefined) return mistyped("startLine", "a whole number from 1", raw.startLine);
  if (endLine === undefined) return mistyped("endLine", "a whole number from 1", raw.endLine);
  if (endLine < startLine) return `"endLine" (${endLine}) is before "startLine" (${startLine}).`;
  if (!isFilled(exactText)) return mistyped("exactText", "a quote that is not blank", exactText);

  const fact: Fact = { file, startLine, endLine, exactText };
  if (typeof claim === "string") fact.claim = claim;
  else if (claim !== undefined && claim !== null) return mistyped("claim", "text", claim);
  if (at === "before" || at === "after") fact.at = at;
  else if (at !== undefined && at !== null) return mistyped("at", '"before" or "after"', at);
  return fact;
}

/** The absence that a JSON value spells, or one sentence on why it spells none. */
export function readAbsence(raw: unknown): Absence | string {
  if (!isRecord(raw)) return 'An entry of "absent" must be an object with "text" and "in".';
  const globs: unknown = typeof raw.in === "string" ? [raw.in] : raw.in;
  if (!isFilled(raw.text)) return mistyped("text", "text that is not blank", raw.text);
  if (!Array.isArray(globs) || globs.length === 0 || !globs.every(isFilled)) {
    return mistyped("in", "a list of files or globs", raw.in);
  }
  return { text: raw.text, in: globs };
}

export function describeRange({ startLine, endLine }: LineRange): string {
  return startLine === endLine ? `line ${startLine}` : `lines ${startLine}-${endLine}`;
}
