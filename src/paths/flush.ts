import { closeSync, fsync, fsyncSync, openSync } from "node:fs";
import { promisify } from "node:util";
import pLimit from "p-limit";

const AT_ONCE = 16;

/** The path has gone, or the system cannot flush its kind, as Windows cannot a folder. */
const NOTHING_TO_FLUSH = new Set(["ENOENT", "ENOTDIR", "EINVAL", "ENOTSUP", "EISDIR", "EPERM", "EACCES"]);

const hasNothingToFlush = (error: unknown): boolean =>
  NOTHING_TO_FLUSH.has((error as NodeJS.ErrnoException).code ?? "");

/** Puts a file or folder on the disk. */
export function flushSync(path: string): void {
  try {
    const descriptor = openSync(path, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (!hasNothingToFlush(error)) throw error;
  }
}

/** Puts files and folders on the disk. Side by side, the file system can serve them with one write. */
export async function flush(paths: Iterable<string | Buffer>): Promise<void> {
  await pLimit(AT_ONCE).map([...paths], async (path) => {
    try {
      // Only the wait for the disk is worth a trip to another thread.
      const descriptor = openSync(path, "r");
      await promisify(fsync)(descriptor).finally(() => closeSync(descriptor));
    } catch (error) {
      if (!hasNothingToFlush(error)) throw error;
    }
  });
}
