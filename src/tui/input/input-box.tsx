import stringWidth from "string-width";
import { count } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { paint, Rows, rule } from "../screen/parts.tsx";
import type { Size } from "../screen/screen.tsx";
import type { Panel } from "../screen/stack.tsx";
import type { Suggestion } from "./composer.ts";
import { layOut } from "./layout.ts";
import type { Draft } from "./text.ts";

const MARGIN = 2;

/** The last column is kept for the cursor. */
export const inputWidth = (columns: number): number => Math.max(2, columns - MARGIN - 1);

export function inputBox(draft: Draft, placeholder: string, { columns, rows: most }: Size): Panel {
  const { rows, cursor, scrolled } = layOut(draft, inputWidth(columns), Math.max(1, Math.floor(most / 3)));
  const body = draft.text === "" ? [paint("dim", placeholder)] : rows;
  const size = scrolled ? `── ${count(draft.text.split("\n").length, "line")} ` : "";
  const all = [
    paint("dim", size) + rule(Math.max(0, columns - size.length)),
    ...body.map((row, index) => (index === 0 ? `${paint("cyan", "›")} ${row}` : `  ${row}`)),
    rule(columns),
  ];
  return { node: <Rows rows={all} />, height: all.length, cursor: { x: cursor.x + MARGIN, y: cursor.y + 1 } };
}

/** A list with one entry chosen, scrolled to keep that one in sight. */
export function menuRows(entries: readonly Suggestion[], selected: number, most: number): string[] {
  const first = Math.max(0, Math.min(selected - Math.floor(most / 2), entries.length - most));
  const shown = entries
    .slice(first, first + most)
    .map(({ text, note }) => ({ text: oneLine(text, 200), note }));
  const width = Math.max(...shown.map(({ text }) => stringWidth(text)));
  return shown.map(({ text, note }, index) => {
    const tail = note ? `${" ".repeat(width - stringWidth(text) + 2)}${paint("dim", oneLine(note))}` : "";
    return first + index === selected ? `${paint("cyan", `❯ ${text}`)}${tail}` : `  ${text}${tail}`;
  });
}
