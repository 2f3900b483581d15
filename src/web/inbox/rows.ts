// The page asks for the inbox every few seconds, so a journal is read again only when it has grown.
import { statSync } from "node:fs";
import { journalPath, runFolder } from "../../journal/file/layout.ts";
import { type Cursor, eventsAfter, JournalError } from "../../journal/file/read.ts";
import { hasWriter, readRunEntry, type RunEntry, runIds } from "../../journal/file/runs.ts";
import { Ledger } from "../../journal/folds/ledger.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { mayHaveRequests } from "../../runtime/records/waiting.ts";
import { type InboxRow, readMarkPath, rowOf } from "./row.ts";

interface Reading {
  cursor: Cursor;
  ledger: Ledger;
}

interface Known {
  /** The journal's size and time of change. */
  stamp: string;
  /** Absent for a run of another workspace. */
  row?: InboxRow;
  problem?: string;
  /** Kept while the run is live, so that only its new events are read. */
  reading?: Reading | undefined;
}

function readOn({ folder }: RunEntry, earlier: Reading | undefined): Reading {
  const cursor = earlier?.cursor ?? { bytes: 0, seq: 0 };
  const events = [...eventsAfter(journalPath(folder), cursor)];
  if (!earlier) return { cursor, ledger: new Ledger(events) };
  for (const event of events) earlier.ledger.add(event);
  return earlier;
}

export class InboxRows {
  readonly #home: string;
  readonly #root: string;
  #known = new Map<string, Known>();

  constructor(home: string, root: string) {
    this.#home = home;
    this.#root = root;
  }

  /** A journal that cannot be read is named in `problems`, and hides no other. */
  read(): { rows: InboxRow[]; problems: string[] } {
    this.#known = new Map(runIds(this.#home).map((id) => [id, this.#refreshed(id)]));
    const all = [...this.#known.values()];
    return {
      rows: all.flatMap(({ row }) => row ?? []),
      problems: all.flatMap(({ problem }) => problem ?? []),
    };
  }

  markAsRead({ id, folder }: RunEntry, unread: string): void {
    writeAtomically(readMarkPath(folder), unread);
    this.#known.delete(id);
  }

  #refreshed(id: string): Known {
    const folder = runFolder(this.#home, id);
    const stat = statSync(journalPath(folder), { throwIfNoEntry: false });
    // It has been pruned just now.
    if (!stat) return { stamp: "" };
    const stamp = `${stat.size} ${stat.mtimeMs}`;
    const known = this.#known.get(id);
    // Only a live run can change its status without writing a line.
    if (known?.stamp === stamp && (known.row?.status !== "running" || hasWriter(folder))) return known;

    try {
      const entry = readRunEntry(this.#home, id);
      if (entry?.start.workspace !== this.#root) return { stamp };
      const needsLedger = entry.start.kind === "backlog" || mayHaveRequests(entry);
      const reading = needsLedger ? readOn(entry, known?.reading) : undefined;
      const row = rowOf(entry, reading?.ledger);
      return { stamp, row, reading: row.status === "running" ? reading : undefined };
    } catch (error) {
      if (!(error instanceof JournalError)) throw error;
      return { stamp, problem: error.message };
    }
  }
}
