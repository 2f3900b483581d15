import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import { hasWriter, type RunEntry } from "../../journal/file/runs.ts";
import { Bookkeeper } from "../../journal/folds/bookkeeper.ts";
import { type PhaseSummary, type RunSummary, summarize } from "../../journal/folds/summary.ts";

/** A run's summary at any moment, with the two states that a run never ends in. */
export interface RunStatus extends Omit<RunSummary, "status" | "phases"> {
  status: RunSummary["status"] | "running" | "undone";
  phases: (Omit<PhaseSummary, "status"> & { status: PhaseSummary["status"] | "running" })[];
}

export function readStatus({ folder }: RunEntry): RunStatus {
  // Asked first, or a run that settles while it is being read would seem to have been killed.
  const live = hasWriter(folder);
  const path = journalPath(folder);
  const books = new Bookkeeper(readJournal(path).events);
  const { ending, undone } = books.ledger;
  const summary = summarize(books.ledger, path);
  const status = undone ? "undone" : live && !ending ? "running" : summary.status;
  const phases = summary.phases.map((phase) =>
    books.isRunning(phase.key, status) ? { ...phase, status: "running" as const } : phase,
  );
  return { ...summary, status, phases };
}
