// Where a run's files are, and what a line of its journal may hold.
import { join } from "node:path";

/** A larger field is stored as a blob. */
export const INLINE_LIMIT = 16 * 1024;

export const runFolder = (home: string, id: string): string => join(home, "runs", id);
export const journalPath = (folder: string): string => join(folder, "journal.jsonl");
export const lockPath = (folder: string): string => join(folder, "lock");
