// Temporary folders that do not pile up. A process that is killed leaves its own, and the next one removes them.
import { lstatSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeTree } from "../paths/remove-tree.ts";
import { isLocked, tryLock } from "./lock.ts";

const PREFIX = "harness-kit-scratch-";

let sweeping: Promise<unknown> | undefined;

/** Gives `use` an empty folder, and removes it afterwards. */
export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  await (sweeping ??= removeAbandoned());
  const outer = realpathSync(mkdtempSync(join(tmpdir(), PREFIX)));
  const lock = tryLock(join(outer, "lock"), `process ${process.pid}`);
  try {
    mkdirSync(join(outer, "files"));
    return await use(join(outer, "files"));
  } finally {
    await removeTree(outer).finally(() => "release" in lock && lock.release());
  }
}

/** `files` is made once the lock is held, so a folder that has it and is not locked has lost its owner. */
async function removeIfAbandoned(outer: string): Promise<void> {
  const isOurs = [outer, join(outer, "files")].every((path) => {
    const stats = lstatSync(path);
    return stats.isDirectory() && stats.uid === process.getuid?.();
  });
  if (isOurs && !isLocked(join(outer, "lock"))) await removeTree(outer);
}

/** A failure harms nothing: another process may be removing the same folder, or it is another user's. */
async function removeAbandoned(): Promise<void> {
  const names = (await readdir(tmpdir()).catch(() => [])).filter((name) => name.startsWith(PREFIX));
  await Promise.allSettled(names.map((name) => removeIfAbandoned(join(tmpdir(), name))));
}
