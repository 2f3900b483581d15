import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";

/** Deletes a file, or a folder with all that is in it. It follows no link. */
export async function removeTree(path: string | Buffer): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch {
    // Some tools, Go among them, leave folders read-only. `chmod -R` passes over links.
    await promisify(execFile)("chmod", ["-R", "u+rwX", path.toString()]);
    await remove();
  }
}
