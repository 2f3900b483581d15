import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Another process, or the next one after a crash, sees all of the file or none of it. By default the file and
 * any new folder are private. `flush` puts the content on the disk first, so that it outlasts a power cut.
 */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  { mode, flush = false }: { mode?: number; flush?: boolean } = {},
): void {
  const draft = join(dirname(file), `tmp_${randomUUID()}`);
  mkdirSync(dirname(file), { recursive: true, mode: mode === undefined ? 0o700 : 0o777 });
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** For a file that is not ours. It keeps its mode, and a link to it stays a link. */
export function rewriteAtomically(file: string, text: string): void {
  writeAtomically(realpathSync(file), text, { mode: statSync(file).mode & 0o777, flush: true });
}
