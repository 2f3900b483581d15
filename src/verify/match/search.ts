import { composed } from "../../text/text.ts";
import type { LineRange } from "../claims.ts";
import { limits } from "../limits.ts";
import { indexOf } from "./index-of.ts";
import { lengthOf, type Lines, linesOf } from "./lines.ts";
import type { Reading } from "./readings.ts";

/** Places looked at for one reading. It bounds the work in a file that repeats itself. */
const mostTries = (quoteLength: number): number => Math.max(2, Math.min(2000, 1_000_000 / quoteLength));

/** Each line without its indentation, and with one space for any run of them. Line numbers are kept. */
function squeezed(text: string): string {
  return composed(text)
    .replace(/(?<![^\s])[^\S\n]+|[^\S\n]+(?![^\n])/g, "")
    .replace(/[^\S\n ]/g, " ");
}

/** A file made ready for finding quotes in it, whatever their spacing. */
export function searchable(file: Lines): Lines {
  return linesOf(squeezed(file.text));
}

const WORD = /[\p{L}\p{N}\p{M}_$]/u;
const OPERATOR = /[=<>!&|+\-*]/;

/** Whether cutting the text here would cut a token in two, as in `100` quoted as `10`. */
function cutsToken(text: string, offset: number): boolean {
  const [before, after] = [text.charAt(offset - 1), text.charAt(offset)];
  return (
    (WORD.test(before) && WORD.test(after)) ||
    (OPERATOR.test(before) && OPERATOR.test(after)) ||
    /\d\.\d/.test(text.slice(Math.max(0, offset - 2), offset + 2))
  );
}

/** The first place at or after `from` where `needle` stands as whole lines or, if `partial`, whole tokens. */
function find(text: string, needle: string, from: number, partial: boolean): number {
  if (!partial) {
    if (from === 0 && text.startsWith(needle) && (text[needle.length] ?? "\n") === "\n") return 0;
    const at = indexOf(text, `\n${needle}\n`, from - 1);
    if (at !== -1) return at + 1;
    return text.endsWith(`\n${needle}`) && text.length - needle.length >= from
      ? text.length - needle.length
      : -1;
  }
  let at = indexOf(text, needle, from);
  for (let tries = 0; at !== -1 && tries < mostTries(needle.length); tries += 1) {
    if (!cutsToken(text, at) && !cutsToken(text, at + needle.length)) return at;
    at = indexOf(text, needle, at + 1);
  }
  return -1;
}

/** Where the last needle ends when all are found in order, or -1. */
function endOfAll(text: string, needles: string[], partial: boolean, from = 0): number {
  let end = from;
  for (const needle of needles) {
    const at = find(text, needle, end, partial);
    if (at === -1) return -1;
    end = at + needle.length;
  }
  return end;
}

const needlesOf = ({ parts }: Reading): string[] => parts.map((part) => squeezed(part.join("\n")));

/** Whether the reading accounts for the cited range itself. */
export function fitsRange(file: Lines, reading: Reading, range: LineRange): boolean {
  if (range.endLine > file.count) return false;
  if (reading.parts.length === 1 && reading.parts[0]?.length !== lengthOf(range)) return false;
  return endOfAll(file.slice(range), needlesOf(reading), reading.partial) !== -1;
}

/** The ranges where a reading is found. `cited` settles where a quote with a gap ends, when it can. */
export function placesOf(file: Lines, reading: Reading, cited: LineRange): LineRange[] {
  const { partial } = reading;
  const [first = "", ...rest] = needlesOf(reading);
  const size = rest.reduce((sum, needle) => sum + needle.length, first.length);
  const reach = reading.parts.flat().length + limits.gapLines;
  const places: LineRange[] = [];
  let at = find(file.text, first, 0, partial);
  if (at === -1 || endOfAll(file.text, rest, partial, at + first.length) === -1) return [];
  for (let tries = 0; at !== -1 && tries < mostTries(size); tries += 1) {
    const startLine = file.lineAt(at);
    const upTo = (line: number): string => file.text.slice(0, file.start(line + 1) - 1);
    const afterFirst = at + first.length;
    const end = endOfAll(upTo(startLine + reach), rest, partial, afterFirst);
    if (end !== -1) {
      const nearest = file.lineAt(end - 1);
      const asCited = startLine + lengthOf(cited) - 1;
      const last = rest.at(-1);
      const keepsLength =
        last !== undefined &&
        asCited > nearest &&
        asCited <= file.count &&
        upTo(asCited).endsWith(`\n${last}`);
      const endLine = keepsLength ? asCited : nearest;
      // Of two starts that reach the same end, the later is the tighter fit.
      if (places.at(-1)?.endLine === endLine) places.pop();
      places.push({ startLine, endLine });
    }
    at = find(file.text, first, file.start(startLine + 1), partial);
  }
  return places;
}
