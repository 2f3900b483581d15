// Finds the runs in the state folder, from the first and last line of each journal alone.
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { isLocked } from "../../process/lock.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";
import { journalPath, lockPath, runFolder } from "./layout.ts";
import { JournalError, parseLine } from "./read.ts";

export interface RunEntry {
  id: string;
  folder: string;
  start: EventOf<"run.started">;
  last: JournalEvent;
}

/** A journal that cannot be read, so that not even its workspace is known. */
export interface RunProblem {
  id: string;
  message: string;
  modified: number;
}

export { runFolder };

export function runIds(home: string): string[] {
  const folder = join(home, "runs");
  return existsSync(folder)
    ? readdirSync(folder).filter((id) => existsSync(journalPath(join(folder, id))))
    : [];
}

/** The first or last whole line, reading only as much as holds it. */
function edgeLine(file: number, edge: "first" | "last"): string | undefined {
  const { size } = fstatSync(file);
  for (let length = Math.min(4096, size); ; length = Math.min(length * 8, size)) {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, edge === "first" ? 0 : size - length);
    const lines = bytes.toString().split("\n").slice(0, -1);
    if (edge === "first" && lines.length > 0) return lines[0];
    if (lines.length > 1 || length === size) return lines.at(-1);
  }
}

/** Nothing for a run that was killed before its first event. Throws a `JournalError` for a damaged one. */
export function readRunEntry(home: string, id: string): RunEntry | undefined {
  const folder = runFolder(home, id);
  const path = journalPath(folder);
  const file = openSync(path, "r");
  try {
    const [first, last] = [edgeLine(file, "first"), edgeLine(file, "last")];
    if (first === undefined || last === undefined) return undefined;
    return { id, folder, start: parseLine(path, first, 1) as RunEntry["start"], last: parseLine(path, last) };
  } finally {
    closeSync(file);
  }
}

/** Newest first. A journal that cannot be read is named in `problems` and hides no other. */
export function listRuns(home: string, workspace?: string): { runs: RunEntry[]; problems: RunProblem[] } {
  const runs: RunEntry[] = [];
  const problems: RunProblem[] = [];
  for (const id of runIds(home)) {
    try {
      const entry = readRunEntry(home, id);
      if (entry && (workspace === undefined || entry.start.workspace === workspace)) runs.push(entry);
    } catch (error) {
      if (!(error instanceof JournalError)) throw error;
      problems.push({
        id,
        message: error.message,
        modified: statSync(journalPath(runFolder(home, id))).mtimeMs,
      });
    }
  }
  return { runs: runs.toSorted((a, b) => b.start.ts.localeCompare(a.start.ts)), problems };
}

/** `open` is for a turn under the hook, which is not told whether the agent is still at work or was escaped. */
export type RunState = EventOf<"run.settled">["status"] | "running" | "open" | "undone";

export function statusOf({ folder, start, last }: Omit<RunEntry, "id">): RunState {
  if (last.type === "run.settled") return last.status;
  if (last.type === "run.undone") return "undone";
  if (hasWriter(folder)) return "running";
  return start.cli ? "open" : "interrupted";
}

export const hasWriter = (folder: string): boolean => isLocked(lockPath(folder));
