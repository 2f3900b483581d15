// The whole of a text that a run's view only points to.
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { printable } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";

export interface Output {
  text: string;
  /** Of a phase. */
  data?: unknown;
}

/** `seq` is that of an attempt's answer, a check's end or a phase's end. */
export function outputAt({ folder }: RunEntry, seq: number): Output {
  const event = readJournal(journalPath(folder)).events.find((each) => each.seq === seq);
  if (event?.type === "attempt.answered") return { text: printable(event.answer) };
  if (event?.type === "check.finished") return { text: printable(event.output) };
  if (event?.type === "phase.settled") return { text: printable(event.output), data: event.data };
  throw new UsageError("The run has no such output.");
}
