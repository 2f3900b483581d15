import { existsSync, realpathSync, rmSync } from "node:fs";
import { snapshotsIn } from "../../journal/events/events.ts";
import { journalPath, lockPath } from "../../journal/file/journal.ts";
import { eventsAfter, JournalError } from "../../journal/file/read.ts";
import {
  listRuns,
  type RunEntry,
  runFolder,
  runIds,
  type RunProblem,
  statusOf,
} from "../../journal/file/runs.ts";
import { stateFolder } from "../../paths/project.ts";
import { tryLock } from "../../process/lock.ts";
import { stopOwned } from "../../process/tree.ts";
import { removeCopies } from "../../workspace/copies/slots.ts";
import { Retention } from "../../workspace/store/retention.ts";
import { copiesFolders, storeFolder, storeFolders } from "../../workspace/store/state-folders.ts";
import { Store } from "../../workspace/store/store.ts";

export interface PruneOptions {
  /** Without one, every workspace. */
  root?: string | undefined;
  olderThanMs: number;
  /** Also runs that are paused or interrupted, and so waiting to be resumed. */
  unfinished: boolean;
  dryRun: boolean;
}

/** Deletes old runs, and the snapshots that only they need. A live run is never touched. */
export async function pruneRuns({
  root,
  olderThanMs,
  unfinished,
  dryRun,
}: PruneOptions): Promise<{ removed: string[]; kept: number; problems: RunProblem[] }> {
  const home = existsSync(stateFolder()) ? realpathSync(stateFolder()) : stateFolder();
  const { runs: everywhere, problems } = listRuns(home);
  const runs = everywhere.filter(({ start }) => root === undefined || start.workspace === root);
  const spared = unfinished ? ["running"] : ["running", "open", "paused", "interrupted"];
  const isOld = (run: RunEntry): boolean =>
    Date.now() - Date.parse(run.last.ts) >= olderThanMs && !spared.includes(statusOf(run));

  const removed: string[] = [];
  for (const run of runs.filter(isOld)) if (dryRun || (await remove(run))) removed.push(run.id);

  const stores = root === undefined ? storeFolders(home) : [storeFolder(home, root)].filter(existsSync);
  for (const store of dryRun ? [] : stores) {
    const others = everywhere.filter(({ start }) => storeFolder(home, start.workspace) !== store);
    await sweep(home, store, new Set(others.map(({ id }) => id)));
  }
  return { removed, kept: runs.length - removed.length, problems };
}

async function remove({ id, folder, last }: RunEntry): Promise<boolean> {
  const lock = tryLock(lockPath(folder), `prune (process ${process.pid})`);
  if ("heldBy" in lock) return false;
  try {
    if (last.type !== "run.settled") await stopOwned(id);
    rmSync(folder, { recursive: true, force: true });
  } finally {
    lock.release();
  }
  return true;
}

/**
 * Frees what no remaining run needs. It never looks at the workspace, since one that was deleted cannot be told
 * from one whose disk is not mounted. While another process has the store open, it waits for the next `prune`.
 */
async function sweep(home: string, folder: string, elsewhere: ReadonlySet<string>): Promise<void> {
  const store = await Store.open(folder);
  try {
    for (const parent of Object.values(copiesFolders(folder))) await removeCopies(parent);
    await store.whenAlone(() => {
      const remaining = runIds(home);
      const retention = new Retention(store);
      retention.forgetAllBut(remaining);
      // A run that was killed had no chance to say which snapshots it needs.
      retention.sweep(remaining.filter((id) => !elsewhere.has(id)).flatMap((id) => snapshotsOf(home, id)));
    });
  } finally {
    store.close();
  }
}

/** Those that a run's journal names, as far as it can be read. */
function snapshotsOf(home: string, id: string): string[] {
  const snapshots = new Set<string>();
  try {
    for (const event of eventsAfter(journalPath(runFolder(home, id)), { bytes: 0, seq: 0 })) {
      for (const snapshot of snapshotsIn(event)) snapshots.add(snapshot);
    }
  } catch (error) {
    if (!(error instanceof JournalError)) throw error;
  }
  return [...snapshots];
}
