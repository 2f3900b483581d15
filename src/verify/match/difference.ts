import { diffArrays } from "diff";
import { revealed, shortened } from "../../text/text.ts";
import type { Failure } from "../check.ts";
import type { Fact } from "../claims.ts";
import { limits } from "../limits.ts";
import { canonicalLines, type Lines } from "./lines.ts";

/** Lines compared for one diff, from the first that differs. */
const COMPARED = 60;

/** What the cited lines hold, and how the quote differs from them. The range must begin in the file. */
export function difference(file: Lines, fact: Fact): Pick<Failure, "actual" | "diff"> {
  const { startLine } = fact;
  const quoted = canonicalLines(fact.exactText.replace(/\r?\n$/, ""));
  const endLine = Math.min(fact.endLine, file.count, startLine + quoted.length + COMPARED);
  const actual = file.slice({ startLine, endLine });
  return { actual: excerpt(actual), diff: diffOf(quoted, canonicalLines(actual)) };
}

function excerpt(text: string): string {
  const lines = text.split("\n", limits.shownLines + 1);
  return capped(lines.map((line) => shortened(line.replace(/\r$/, ""), limits.shownColumns)));
}

function capped(lines: string[]): string {
  return (lines.length > limits.shownLines ? [...lines.slice(0, limits.shownLines), "…"] : lines).join("\n");
}

function diffOf(quoted: string[], actual: string[]): string {
  let same = 0;
  while (same < quoted.length && quoted[same] === actual[same]) same += 1;
  const from = Math.max(0, same - 1);
  const column = firstDifference(quoted[same] ?? "", actual[same] ?? "");
  // A long line is shown from just before the place where it differs.
  const skipped = column > limits.shownColumns - 40 ? column - 40 : 0;
  const row = (sign: string, line: string): string => {
    const shown = skipped > 0 && line.length > column ? `…${line.slice(skipped)}` : line;
    return `${sign} ${revealed(shortened(shown, limits.shownColumns))}`.trimEnd();
  };

  const changes = diffArrays(quoted.slice(from, from + COMPARED), actual.slice(from, from + COMPARED));
  const rows = changes.flatMap(({ added, removed, value }, index) => {
    if (added || removed) return value.map((line) => row(added ? "+" : "-", line));
    const context = value.map((line) => row(" ", line));
    if (index === changes.length - 1) return context.slice(0, 1);
    return context.length > 3 ? [...context.slice(0, 1), "  …", ...context.slice(-1)] : context;
  });
  return capped(rows);
}

function firstDifference(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index += 1;
  return index;
}
