// A conversation of claude or codex as a run. Each event is a new process, which holds the journal for that long.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { journalPath } from "../../journal/file/journal.ts";
import { readRunEntry, runFolder } from "../../journal/file/runs.ts";
import { stateFolder } from "../../paths/project.ts";
import { UsageError } from "../../text/usage-error.ts";
import { Session } from "../run/session.ts";
import type { HookEvent } from "./event.ts";
import { hasSameEvent, runIdOf, tryHold } from "./place.ts";
import { conversationStart } from "./turn-events.ts";

/** A proof that was escaped needs a moment to stop its tests. */
const LONGEST_WAIT_MS = 15_000;

/** `isNew` says that the run began just now, so that its first snapshot is of the files as they are. */
type Use<T> = (session: Session, isNew: boolean) => Promise<T>;

/** Gives nothing if another process has this very Stop, as when both the plugin and `init` added the hook. */
export async function withConversation<T>(
  event: HookEvent,
  root: string,
  use: Use<T>,
): Promise<T | undefined> {
  const id = runIdOf(event, root);
  const lock = await hold(id, event);
  if (!lock) return undefined;
  try {
    const home = stateFolder();
    const entry = existsSync(journalPath(runFolder(home, id))) ? readRunEntry(home, id) : undefined;
    const session = await (entry
      ? Session.reopen(entry, {})
      : Session.begin(root, conversationStart(event), {}, { writes: false, id }));
    try {
      return await use(session, entry === undefined);
    } finally {
      await session.close();
    }
  } finally {
    lock.release();
  }
}

async function hold(id: string, event: HookEvent): Promise<{ release(): void } | undefined> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  for (;;) {
    const lock = tryHold(id, event);
    if ("release" in lock) return lock;
    if (event.name === "Stop" && hasSameEvent(lock.heldBy, event)) return undefined;
    if (Date.now() > deadline) throw new UsageError(`Run ${id} is in use by ${lock.heldBy}.`);
    await sleep(20);
  }
}
