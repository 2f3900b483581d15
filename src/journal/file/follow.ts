import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { JournalEvent } from "../events/events.ts";
import { type Cursor, eventsAfter, type ReadOptions } from "./read.ts";
import { hasWriter } from "./runs.ts";

/** Polling works on every file system, and notices a writer that died as well as one that wrote. */
export const POLL_MS = 150;

/** The events after `cursor`, as they are written, for as long as the journal has a writer. */
export async function* followJournal(
  path: string,
  cursor: Cursor,
  options: ReadOptions,
): AsyncGenerator<JournalEvent> {
  for (;;) {
    // Asked before reading, so that whatever it wrote last is read too.
    const live = hasWriter(dirname(path));
    yield* eventsAfter(path, cursor, options);
    if (!live) return;
    await sleep(POLL_MS);
  }
}
