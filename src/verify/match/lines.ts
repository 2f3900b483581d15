import { composed } from "../../text/text.ts";
import type { LineRange } from "../claims.ts";

/** A text that can be cut at its lines. Only LF ends a line, and a final one starts no further line. */
export interface Lines {
  readonly text: string;
  readonly count: number;
  /** Where a line begins. For the line after the last, one past the last line's LF. */
  start(line: number): number;
  lineAt(offset: number): number;
  /** The lines as they stand, without the last one's LF. */
  slice(range: LineRange): string;
}

export function linesOf(text: string): Lines {
  // Offsets rather than strings: a large file would take many times its size as an array of lines.
  let starts = new Uint32Array(256);
  let count = 0;
  for (let next = 0; next < text.length;) {
    next = text.indexOf("\n", next) + 1 || text.length + 1;
    if (++count === starts.length) {
      const grown = new Uint32Array(Math.min(count * 4, text.length + 2));
      grown.set(starts);
      starts = grown;
    }
    starts[count] = next;
  }
  const start = (line: number): number => starts[Math.min(line - 1, count)] ?? 0;
  return {
    text,
    count,
    start,
    slice: ({ startLine, endLine }) => text.slice(start(startLine), start(endLine + 1) - 1),
    lineAt(offset) {
      let [low, high] = [1, count];
      while (low < high) {
        const middle = (low + high + 1) >>> 1;
        if (start(middle) <= offset) low = middle;
        else high = middle - 1;
      }
      return low;
    },
  };
}

/**
 * Lines without what the matching rule ignores: space at their ends, composition, and byte-order marks at
 * their starts, where joining files leaves them.
 */
export function canonicalLines(text: string): string[] {
  return composed(text.replace(/\ufeff(?<![^\n]\ufeff)\ufeff*/g, ""))
    .split("\n")
    .map((line) => line.trimEnd());
}

export function withoutBlankEnds(lines: string[]): string[] {
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1);
}

export const lengthOf = ({ startLine, endLine }: LineRange): number => endLine - startLine + 1;
