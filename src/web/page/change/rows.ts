// A file's lines as the diff library takes them, and which of them are folded away.
import type { ChangeData, HunkData } from "react-diff-view";
import type { Place } from "../../../runtime/review/pins.ts";

const CONTEXT = 3;
/** Fewer lines than this take no more room than the button that would unfold them. */
const SHORTEST_FOLD = 3;

/** Rows from `start` up to `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

export interface Rows {
  all: ChangeData[];
  /** For each side, the row of each line number. */
  rowOf: Record<Place["side"], number[]>;
  /** Rows that have no line end. */
  unended: Set<number>;
}

export function rowsOf(lines: readonly string[]): Rows {
  const rows: Rows = { all: [], rowOf: { old: [-1], new: [-1] }, unended: new Set() };
  const { all, rowOf, unended } = rows;
  const count = (side: Place["side"]): number => rowOf[side].push(all.length) - 1;
  for (const line of lines) {
    const [sign, content] = [line[0], line.slice(1)];
    if (sign === "\\") unended.add(all.length - 1);
    else if (sign === "+") all.push({ type: "insert", isInsert: true, content, lineNumber: count("new") });
    else if (sign === "-") all.push({ type: "delete", isDelete: true, content, lineNumber: count("old") });
    else {
      const numbers = { oldLineNumber: count("old"), newLineNumber: count("new") };
      all.push({ type: "normal", isNormal: true, content, ...numbers });
    }
  }
  return rows;
}

/** The line that a row is known by: its number in the new file, if it is there. */
export function lineOf(row: ChangeData): { side: Place["side"]; line: number } {
  if (row.type === "normal") return { side: "new", line: row.newLineNumber };
  return { side: row.type === "insert" ? "new" : "old", line: row.lineNumber };
}

export const withContext = ({ start, end }: Span): Span => ({ start: start - CONTEXT, end: end + CONTEXT });

/** The changed rows with their context, and whatever else is `wanted`, in order. */
export function spansToShow(rows: readonly ChangeData[], wanted: readonly Span[]): Span[] {
  const changed = rows.flatMap(({ type }, start) =>
    type === "normal" ? [] : withContext({ start, end: start + 1 }),
  );
  const spans: Span[] = [];
  for (const span of [...changed, ...wanted].toSorted((a, b) => a.start - b.start)) {
    const start = span.start < SHORTEST_FOLD ? 0 : span.start;
    const end = span.end > rows.length - SHORTEST_FOLD ? rows.length : span.end;
    const last = spans.at(-1);
    if (last && start - last.end < SHORTEST_FOLD) last.end = Math.max(last.end, end);
    else spans.push({ start, end });
  }
  return spans;
}

/** The first `most` rows of the spans. */
export function firstRows(spans: readonly Span[], most: number): Span[] {
  let left = most;
  return spans.flatMap(({ start, end }) => {
    const length = Math.min(end - start, left);
    left -= length;
    return length > 0 ? { start, end: start + length } : [];
  });
}

export function hunkOf(rows: readonly ChangeData[], { start, end }: Span): HunkData {
  const changes = rows.slice(start, end);
  const [old, current] = [
    changes.filter((row) => row.type !== "insert"),
    changes.filter((row) => row.type !== "delete"),
  ];
  const [firstOld, firstNew] = [old[0], current[0]];
  return {
    content: "",
    changes,
    oldStart: firstOld?.type === "normal" ? firstOld.oldLineNumber : (firstOld?.lineNumber ?? 0),
    newStart: firstNew ? lineOf(firstNew).line : 0,
    oldLines: old.length,
    newLines: current.length,
  };
}
