import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { GitError } from "../../process/git.ts";
import { tryLock } from "../../process/lock.ts";
import type { Store } from "../store/store.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { createFork, type Preparation, resetFork } from "./fork.ts";

/** Checkouts outside the project that share its store, so a snapshot of one is valid in all. */
export interface Forks {
  /** Waits for a free fork and resets it to `at`. Ignored files, and what the setup made, stay. */
  take(at: Snapshot): Promise<Workspace>;
  give(fork: Workspace): void;
  /** Deletes the forks. It follows no link. */
  close(): Promise<void>;
}

/** Every fork is ready, with its setup done, before this resolves. `workspace` may itself be a fork. */
export async function openForks(
  workspace: Workspace,
  { count, ...preparation }: Preparation & { count: number },
): Promise<Forks | { error: string }> {
  // This finds the submodules, in a process that has not scanned yet.
  await workspace.snapshot();
  await removeAbandonedForks(workspace.store, workspace.place.forksFolder);
  const folder = join(workspace.place.forksFolder, randomUUID().slice(0, 8));
  const lock = await workspace.store.exclusively(() => tryLock(join(folder, "lock"), preparation.run));
  const close = async (): Promise<void> => {
    await removeFolder(folder);
    if ("release" in lock) lock.release();
  };

  const free: Workspace[] = [];
  const failures: unknown[] = [];
  const stopOthers = new AbortController();
  const signal = AbortSignal.any([stopOthers.signal, ...(preparation.signal ? [preparation.signal] : [])]);
  await pLimit(Math.max(4, availableParallelism())).map(Array.from({ length: count }), async (_, at) => {
    const top = join(folder, String(at + 1), basename(workspace.place.top) || "project");
    try {
      if (signal.aborted) throw new Unready("Stopped before the forks were ready.");
      const fork = await createFork(
        workspace,
        { top, stateFolder: `${top}.state` },
        { ...preparation, signal },
      );
      if ("error" in fork) throw new Unready(fork.error);
      free.push(fork);
    } catch (error) {
      failures.push(error);
      stopOthers.abort();
    }
  });
  if (failures.length > 0) {
    await close();
    const [failure] = failures;
    if (failure instanceof Unready || failure instanceof GitError) return { error: failure.message };
    throw failure;
  }

  const lastReset = new Map<Workspace, Snapshot>();
  const waiting: ((fork: Workspace) => void)[] = [];
  const give = (fork: Workspace): void => {
    const next = waiting.shift();
    if (next) next(fork);
    else free.push(fork);
  };
  const take = async (at: Snapshot): Promise<Workspace> => {
    const fork = free.shift() ?? (await new Promise<Workspace>((resolve) => waiting.push(resolve)));
    try {
      await resetFork(fork, lastReset.get(fork) ?? preparation.start, at);
      lastReset.set(fork, at);
      return fork;
    } catch (error) {
      give(fork);
      throw error;
    }
  };
  return { take, give, close };
}

class Unready extends Error {}

/** Deletes the forks that killed runs have left behind. */
export async function removeAbandonedForks(store: Store, parent: string): Promise<void> {
  if (!existsSync(parent)) return;
  const locks = await store.exclusively(() =>
    readdirSync(parent).map((name) => ({ name, lock: tryLock(join(parent, name, "lock"), "cleaning up") })),
  );
  for (const { name, lock } of locks) {
    if ("release" in lock) await removeFolder(join(parent, name)).finally(() => lock.release());
  }
}

async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch {
    // Some tools, Go among them, leave folders read-only. `chmod -R` passes over links.
    await promisify(execFile)("chmod", ["-R", "u+rwX", folder]);
    await remove();
  }
}
