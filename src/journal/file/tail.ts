// Adds to a journal from its last lines alone. `Journal` reads and checks all of it first, which a hook has no time for.
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { tryLock } from "../../process/lock.ts";
import { tryParse } from "../../text/try-parse.ts";
import type { JournalEvent, NewEvent } from "../events/events.ts";
import { FORMAT_VERSION } from "../events/version.ts";
import { INLINE_LIMIT, journalPath, lockPath } from "./layout.ts";
import { createMask } from "./secrets.ts";

const TAIL_BYTES = 8 * INLINE_LIMIT;

/** Nothing unless they are whole, and of this format. */
function lastTwo(file: number): JournalEvent[] | undefined {
  const { size } = fstatSync(file);
  if (size === 0) return [];
  const bytes = Buffer.alloc(Math.min(size, TAIL_BYTES));
  readSync(file, bytes, 0, bytes.length, size - bytes.length);
  const lines = bytes.toString().split("\n");
  if (lines.pop() !== "") return undefined;
  const events = lines.slice(-2).map((line) => tryParse(line) as JournalEvent | undefined);
  return events.every((event): event is JournalEvent => event?.v === FORMAT_VERSION) ? events : undefined;
}

/**
 * `next` gets the last two events, with no blob filled in, and gives those that are to follow, all of the level `info`.
 * Gives false, and writes nothing, if `next` declines, or if the journal is in use or needs the care of `Journal`.
 */
export function appendToTail(
  folder: string,
  next: (last: JournalEvent[]) => NewEvent[] | undefined,
): boolean {
  const lock = tryLock(lockPath(folder), `process ${process.pid}`);
  if ("heldBy" in lock) return false;
  const file = openSync(journalPath(folder), "a+", 0o600);
  try {
    const last = lastTwo(file);
    const events = last && next(last);
    if (!events) return false;
    const [mask, ts, first] = [
      createMask(process.env),
      new Date().toISOString(),
      (last.at(-1)?.seq ?? 0) + 1,
    ];
    const lines = events.map(
      (event, at) =>
        `${JSON.stringify({ level: "info", v: FORMAT_VERSION, seq: first + at, ts, ...mask(event) })}\n`,
    );
    if (lines.some((line) => Buffer.byteLength(line) > INLINE_LIMIT)) return false;
    appendFileSync(file, lines.join(""));
    return true;
  } finally {
    closeSync(file);
    lock.release();
  }
}
