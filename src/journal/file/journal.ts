import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Logger, pino } from "pino";
import { flushSync } from "../../paths/flush.ts";
import { tryLock } from "../../process/lock.ts";
import { FORMAT_VERSION, type JournalEvent, levelOf, type NewEvent } from "../events/events.ts";
import { storeBlobs } from "./blobs.ts";
import { journalPath, lockPath } from "./layout.ts";
import { JournalError, readJournal } from "./read.ts";
import { createMask, escapeMarks } from "./secrets.ts";

export { journalPath, lockPath };

/** A resume runs the workflow again, and a merge a job's checks, so these must get their secrets back. */
function unmaskable(event: NewEvent): NewEvent {
  if (event.type === "job.started") {
    return { ...event, ...escapeMarks({ checks: event.checks, tests: event.tests, serve: event.serve }) };
  }
  if (event.type !== "run.started") return event;
  return { ...event, ...escapeMarks({ source: event.source, inputs: event.inputs }) };
}

/** The one writer of a run's journal. `append` returns once the operating system has the line. */
export class Journal {
  readonly folder: string;
  readonly path: string;
  /** Everything so far, as it reads back. */
  readonly events: JournalEvent[];

  readonly #file: number;
  readonly #lock: { release(): void };
  readonly #logger: Logger;
  readonly #mask = createMask(process.env);
  readonly #listeners = new Set<(event: JournalEvent) => void>();
  readonly #flushed = new Set<string>();
  #broken: Error | undefined;

  /** Opens the journal in `folder`, creating it if need be. A second writer is refused. */
  constructor(folder: string) {
    this.folder = folder;
    this.path = journalPath(folder);
    this.#writing(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));

    const lock = this.#writing(() => tryLock(lockPath(folder), `process ${process.pid}`));
    if ("heldBy" in lock) throw new JournalError(`Run ${basename(folder)} is in use by ${lock.heldBy}.`);
    this.#lock = lock;

    try {
      this.#file = this.#writing(() => openSync(this.path, "a", 0o600));
      const { events, bytes } = readJournal(this.path);
      ftruncateSync(this.#file, bytes);
      this.events = events;
    } catch (error) {
      lock.release();
      throw error;
    }

    this.#logger = pino(
      { base: null, timestamp: false, formatters: { level: (level) => ({ level }) } },
      { write: (line) => appendFileSync(this.#file, line) },
    );
  }

  append(event: NewEvent): void {
    const envelope = { v: FORMAT_VERSION, seq: this.events.length + 1, ts: new Date().toISOString() };
    const line: JournalEvent = { ...envelope, ...this.#mask(unmaskable(event)) };
    this.#writing(() => this.#logger[levelOf(event)](storeBlobs(this.folder, line)));
    this.events.push(line);
    for (const listener of this.#listeners) listener(line);
  }

  /** Puts everything so far on the disk, with the blobs that it refers to. */
  flush(): void {
    this.#writing(() => {
      const blobs = join(this.folder, "blobs");
      const names = existsSync(blobs) ? readdirSync(blobs) : [];
      const fresh = names.map((name) => join(blobs, name)).filter((file) => !this.#flushed.has(file));
      const folders = this.#flushed.size === 0 ? [this.folder, dirname(this.folder)] : [];
      for (const path of new Set([...fresh, ...(fresh.length > 0 ? [blobs, this.folder] : []), ...folders])) {
        flushSync(path);
        this.#flushed.add(path);
      }
      fdatasyncSync(this.#file);
    });
  }

  /** A text as the journal would keep it. */
  masked<Value>(value: Value): Value {
    return this.#mask({ value }).value;
  }

  /** Calls `listener` with every event so far, then with each new one. Returns the way to stop. */
  follow(listener: (event: JournalEvent) => void): () => void {
    for (const event of this.events) listener(event);
    return this.subscribe(listener);
  }

  /** As `follow`, for new events only. */
  subscribe(listener: (event: JournalEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    try {
      if (!this.#broken) this.#writing(() => fdatasyncSync(this.#file));
    } finally {
      closeSync(this.#file);
      this.#lock.release();
    }
  }

  /** After one failed write nothing more is written, so that a half line can only be the last. */
  #writing<T>(write: () => T): T {
    if (this.#broken) throw this.#broken;
    try {
      return write();
    } catch (error) {
      this.#broken = new Error(`Cannot write the journal ${this.path}: ${(error as Error).message}`);
      throw this.#broken;
    }
  }
}
