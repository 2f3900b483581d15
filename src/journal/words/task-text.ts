// The morning's table as plain text.
import { oneLine } from "../../text/text.ts";
import type { TaskRow } from "./task-words.ts";
import { trustLabel } from "./trust-words.ts";

type Paint = (style: "red" | "green" | "yellow" | "dim" | "bold", text: string) => string;

const COLOURS = { good: "green", bad: "red", warning: "yellow", plain: "dim" } as const;
const LONGEST_NOTE = 1000;

const COLUMNS: Record<string, (row: TaskRow) => string> = {
  STATUS: ({ status }) => status,
  CHECKED: ({ status, trust }) => (status === "landed" && trust ? trustLabel(trust) : ""),
  COMMIT: ({ commit }) => commit,
  FIXED: ({ fixed }) => String(fixed.length || ""),
  COST: ({ cost }) => cost,
};

/** Lays a text out after `lead`. A terminal breaks it between words. */
type Hang = (lead: string, text: string) => string[];

/** A line for each task, with its notes and commands beneath. A column with nothing in it is left out. */
export function taskTable(
  rows: readonly TaskRow[],
  paint: Paint = (_style, text) => text,
  hang: Hang = (lead, text) => [lead + text],
): string {
  const columns = Object.entries(COLUMNS)
    .filter(([, cell]) => rows.some(cell))
    .map(([heading, cell]) => ({
      heading,
      cell,
      width: Math.max(heading.length, ...rows.map((row) => cell(row).length)),
    }));

  const lines = rows.flatMap((row) => {
    const [status = "", ...figures] = columns.map(({ cell, width }) => cell(row).padEnd(width));
    return [
      ...hang([paint(COLOURS[row.tone], status), ...figures, ""].join("  "), oneLine(row.name, 300)),
      ...row.notes.flatMap((note) => hang("  ", oneLine(note, LONGEST_NOTE))),
      ...row.steps.map(({ label, command }) => `  ${paint("dim", `${label}:`)} ${oneLine(command, 300)}`),
    ];
  });
  const headings = [...columns.map(({ heading, width }) => heading.padEnd(width)), "TASK"].join("  ");
  return `${[paint("dim", headings), ...lines].join("\n")}\n`;
}
