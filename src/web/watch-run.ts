// Keeps a page up to date with a run, whichever process is writing its journal.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { JournalEvent } from "../journal/events/events.ts";
import { POLL_MS } from "../journal/file/follow.ts";
import { journalPath } from "../journal/file/journal.ts";
import { eventsAfter } from "../journal/file/read.ts";
import { hasWriter, type RunEntry, type RunState, statusOf } from "../journal/file/runs.ts";
import { Bookkeeper } from "../journal/folds/bookkeeper.ts";
import type { Line } from "../journal/words/line.ts";
import { logLines } from "../journal/words/log.ts";
import { Turns } from "../runtime/chat/turns.ts";
import { runView, type RunView } from "./run-view.ts";
import { type TurnView, turnViews } from "./turn-view.ts";

export type LogLine = Line & { ts: string; key: string | undefined };

/** The run as it stands, and the lines of its log that are new. */
export interface RunUpdate {
  view: RunView;
  lines: LogLine[];
  /** Of a conversation. */
  turns: TurnView[];
}

/** It goes on after the run has stopped, since anyone may resume it. */
export async function watchRun(
  { folder, start }: RunEntry,
  send: (update: RunUpdate) => Promise<unknown>,
  gone: AbortSignal,
): Promise<void> {
  const path = journalPath(folder);
  const cursor = { bytes: 0, seq: 0 };
  let books: Bookkeeper | undefined;
  let turns: Turns | undefined;
  let last: JournalEvent | undefined;
  let shown: { size: number | undefined; status: RunState } | undefined;

  for (; !gone.aborted; await sleep(POLL_MS)) {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    const isUnchanged = shown !== undefined && size === shown.size;
    // Only a live run can change its status without writing a line.
    if (isUnchanged && shown?.status !== "running") continue;
    // Asked before reading, so that whatever it wrote last is read too.
    const live = hasWriter(folder);
    if (isUnchanged && live) continue;

    const lines: LogLine[] = [];
    for (const event of eventsAfter(path, cursor)) {
      if (books) books.add(event);
      else books = new Bookkeeper([event]);
      (turns ??= new Turns(books.ledger)).add(event);
      const place = { ts: event.ts, key: "key" in event ? event.key : undefined };
      for (const line of logLines(event, books.ledger)) {
        if (line.tone !== "quiet") lines.push({ ...line, ...place });
      }
      last = event;
    }
    if (!books || !turns || !last) continue;

    // A run that has settled takes no decision until its process has let go of it.
    const status = live ? "running" : statusOf({ folder, start, last });
    shown = { size, status };
    const messages = new Map([...turns.messages].map(([key, { text }]) => [key, text]));
    const view = runView(books, { status, updated: last.ts, messages });
    await send({ view, lines, turns: turnViews(books.ledger, turns, status) });
  }
}
