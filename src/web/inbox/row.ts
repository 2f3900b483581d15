// A run as the inbox lists it.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { journalPath } from "../../journal/file/layout.ts";
import { eventsAfter } from "../../journal/file/read.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { describeRun, type RunDescription } from "../../journal/folds/describe-run.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { tasksOf } from "../../journal/folds/tasks.ts";
import { tallyOf } from "../../journal/words/task-words.ts";
import { openRequests, otherWaits, type Wait } from "../../runtime/records/waiting.ts";
import { oneLine } from "../../text/text.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";

const LONGEST_LINE = 300;

export interface InboxRow extends Omit<RunDescription, "workspace" | "journal" | "task"> {
  /** Its task or tasks, a conversation's first message, or else its workflow's name. */
  title: string;
  /** The time of its last event. */
  updated: string;
  /** How its tasks stand, or why it stopped. */
  note: string | undefined;
  waits: Wait[];
  /** Names those of `waits` that take no decision, and so can be marked as read. */
  unread: string | undefined;
}

/** Holds the `unread` that a person last marked as read. That says nothing of the run, so it is not in the journal. */
export const readMarkPath = (folder: string): string => join(folder, "read-mark");

/** A secret that is cut short is no longer recognised, so it is masked first. */
const inOneLine = (text: string): string => oneLine(maskByLine(text), LONGEST_LINE);

function firstMessage({ folder }: RunEntry): string | undefined {
  const only = new Set(["message.received"]);
  const [first] = eventsAfter(journalPath(folder), { bytes: 0, seq: 0 }, { only });
  return first?.type === "message.received" ? first.text : undefined;
}

function titleOf(entry: RunEntry, ledger: Ledger | undefined): string {
  const { kind, inputs, workflow } = entry.start;
  if (typeof inputs.task === "string" && inputs.task.trim() !== "") return inputs.task;
  const tasks = kind === "backlog" ? [...(ledger?.queue.values() ?? [])] : [];
  if (tasks.length > 0) return tasks.map(({ title }) => title).join("; ");
  return (kind === "conversation" && firstMessage(entry)) || workflow;
}

function unreadOf({ folder }: RunEntry, waits: readonly Wait[]): string | undefined {
  if (waits.length === 0) return undefined;
  const digest = createHash("sha256").update(JSON.stringify(waits)).digest("hex");
  const mark = readMarkPath(folder);
  return existsSync(mark) && readFileSync(mark, "utf8") === digest ? undefined : digest;
}

/** `ledger` is needed only for a backlog, and for a run that may have requests. */
export function rowOf(entry: RunEntry, ledger: Ledger | undefined): InboxRow {
  const { workspace: _workspace, journal: _journal, task: _task, ...described } = describeRun(entry);
  const { last } = entry;
  const requests = ledger ? openRequests(ledger) : [];
  const others = otherWaits(entry, described.trust, requests);
  const unread = unreadOf(entry, others);
  const waits = [...requests, ...(unread ? others : [])];
  const message = last.type === "run.settled" && waits.length === 0 ? last.message : undefined;
  return {
    ...described,
    title: inOneLine(titleOf(entry, ledger)),
    updated: last.ts,
    note: ledger?.queue.size ? tallyOf(tasksOf(ledger)) : message && inOneLine(message),
    waits: waits.map((wait) => ({ ...wait, reasons: wait.reasons.map(inOneLine) })),
    unread,
  };
}
