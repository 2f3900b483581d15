// Finding the repository that a folder belongs to.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LaunchOptions } from "../../process/launch-options.ts";

/** A hook's variables name one repository; without them git finds the folder's own. */
export const discovering = (cwd: string): LaunchOptions => ({
  cwd,
  env: { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined },
});

/** The top of the innermost repository or submodule that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
