import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import { hasWriter, type RunEntry } from "../../journal/file/runs.ts";
import { Bookkeeper } from "../../journal/folds/bookkeeper.ts";
import { type PhaseSummary, type RunSummary, summarize } from "../../journal/folds/summary.ts";

/** A run's summary at any moment, with the states that a run never ends in. */
export interface RunStatus extends Omit<RunSummary, "status" | "phases"> {
  status: RunSummary["status"] | "running" | "open" | "undone";
  phases: (Omit<PhaseSummary, "status"> & { status: PhaseSummary["status"] | "running" | "open" })[];
}

export function readStatus({ folder, start }: RunEntry): RunStatus {
  // Asked first, or a run that settles while it is being read would seem to have been killed.
  const live = hasWriter(folder);
  const path = journalPath(folder);
  const books = new Bookkeeper(readJournal(path).events);
  const { ending, undone } = books.ledger;
  const summary = summarize(books.ledger, path);
  const unsettled: "running" | "open" | "interrupted" = live ? "running" : start.cli ? "open" : "interrupted";
  const status = undone ? "undone" : ending ? summary.status : unsettled;
  const phases = summary.phases.map((phase) =>
    books.isRunning(phase.key, status) ? { ...phase, status: unsettled } : phase,
  );
  return { ...summary, status, phases };
}
