// A conversation of claude or codex as a run. Each event is a new process, which holds the journal for that long.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { journalPath } from "../../journal/file/journal.ts";
import { readRunEntry, runFolder } from "../../journal/file/runs.ts";
import { stateFolder } from "../../paths/project.ts";
import { tryLock } from "../../process/lock.ts";
import { UsageError } from "../../text/usage-error.ts";
import { shortHash } from "../../workspace/store/store.ts";
import { Session } from "../run/session.ts";
import type { HookEvent } from "./event.ts";

/** A proof that was escaped needs a moment to stop its tests. */
const PROMPT_WAITS_MS = 15_000;

/** `isNew` says that the run began just now, so that its first snapshot is of the files as they are. */
type Use<T> = (session: Session, isNew: boolean) => Promise<T>;

/** Gives nothing if another process has this very Stop, as when both the plugin and `init` added the hook. */
export async function withConversation<T>(
  event: HookEvent,
  root: string,
  use: Use<T>,
): Promise<T | undefined> {
  const id = shortHash(JSON.stringify([event.cli, event.session, root])).slice(0, 12);
  const lock = await hold(id, event);
  if (!lock) return undefined;
  try {
    const home = stateFolder();
    const entry = existsSync(journalPath(runFolder(home, id))) ? readRunEntry(home, id) : undefined;
    const session = await (entry ? Session.reopen(entry, {}) : begin(id, event, root));
    try {
      return await use(session, entry === undefined);
    } finally {
      await session.close();
    }
  } finally {
    lock.release();
  }
}

async function hold(id: string, { name }: HookEvent): Promise<{ release(): void } | undefined> {
  const deadline = Date.now() + PROMPT_WAITS_MS;
  for (;;) {
    const lock = tryLock(join(runFolder(stateFolder(), id), "hook.lock"), `process ${process.pid}`);
    if ("release" in lock) return lock;
    if (name === "Stop") return undefined;
    if (Date.now() > deadline) throw new UsageError(`Run ${id} is in use by ${lock.heldBy}.`);
    await sleep(20);
  }
}

function begin(id: string, event: HookEvent, root: string): Promise<Session> {
  const { cli } = event;
  const start = {
    kind: "conversation",
    cli,
    workflow: cli,
    source: null,
    inputs: event.name === "UserPromptSubmit" ? { task: event.prompt.slice(0, 200).toWellFormed() } : {},
    overrides: {},
    budget: {},
    isolate: false,
  } as const;
  return Session.begin(root, start, {}, { writes: false, id });
}
