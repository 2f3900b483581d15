// The part of the inbox that a filter and a search leave.
import * as z from "zod";
import { trustLabel } from "../../journal/words/trust-words.ts";
import { WAIT_KINDS } from "../../runtime/records/waiting.ts";
import type { InboxRow } from "./row.ts";

export const inboxQuerySchema = z.object({
  show: z.enum(["all", "waiting", "running", "stopped", "done"]).default("all"),
  q: z.string().default(""),
  limit: z.coerce.number().int().min(0).default(50),
});
export type InboxQuery = z.infer<typeof inboxQuerySchema>;
export type Filter = InboxQuery["show"];

export interface Inbox {
  workspace: string;
  /** How many runs there are, and how many of them wait for a person, whatever is searched for. */
  total: number;
  waiting: number;
  /** How many runs each filter has, of those that the search finds. */
  counts: Record<Filter, number>;
  /** Those that wait come first, and then the last active. */
  rows: InboxRow[];
  problems: string[];
}

function groupOf({ waits, status }: InboxRow): Exclude<Filter, "all"> {
  if (waits.length > 0) return "waiting";
  if (status === "running" || status === "open") return "running";
  return status === "accepted" || status === "undone" ? "done" : "stopped";
}

const urgencyOf = ({ waits }: InboxRow): number =>
  Math.min(WAIT_KINDS.length, ...waits.map(({ kind }) => WAIT_KINDS.indexOf(kind)));

function hasWords(row: InboxRow, words: readonly string[]): boolean {
  const { run, title, workflow, status, reason, trust, note, waits } = row;
  const ofWaits = waits.flatMap(({ kind, name, reasons }) => [kind, name, ...reasons]);
  const text = [run, title, workflow, status, reason, trust && trustLabel(trust), note, ...ofWaits]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

export function selectRows(
  all: readonly InboxRow[],
  { show, q, limit }: InboxQuery,
): Omit<Inbox, "workspace" | "problems"> {
  const words = q.toLowerCase().match(/\S+/g);
  const found = words ? all.filter((row) => hasWords(row, words)) : all;
  const counts = { all: found.length, waiting: 0, running: 0, stopped: 0, done: 0 };
  for (const row of found) counts[groupOf(row)] += 1;
  const rows = found
    .filter((row) => show === "all" || groupOf(row) === show)
    .map((row) => ({ row, urgency: urgencyOf(row), time: Date.parse(row.updated) }))
    .toSorted((a, b) => a.urgency - b.urgency || b.time - a.time)
    .slice(0, limit)
    .map(({ row }) => row);
  return { total: all.length, waiting: all.filter(({ waits }) => waits.length > 0).length, counts, rows };
}
