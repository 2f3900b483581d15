import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/**
 * Where an absolute path really leads, though it need not exist yet. Nothing if that cannot be told, as for a
 * link to a file that is missing, which a write would create.
 */
export function realPath(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch {
    return undefined;
  }
  const folder = realPath(dirname(path));
  return folder && join(folder, basename(path));
}
