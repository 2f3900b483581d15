// Stand-ins for the programs that are installed. One for any other would fool a script that asks `command -v`.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { hookPath } from "./hooks-folder.ts";
import type { RunSite } from "./runner.ts";

/** It is first on the command's PATH. */
export const standInsFolder = ({ folder }: RunSite): string => join(folder, "bin");

/** Has the hook `script` run in place of each of these programs. */
export function linkStandIns(site: RunSite, script: string, names: readonly string[]): void {
  const folders = site.env.PATH?.split(delimiter) ?? [];
  mkdirSync(standInsFolder(site), { recursive: true });
  for (const name of names) {
    if (folders.some((folder) => existsSync(resolve(site.root, folder, name)))) {
      symlinkSync(hookPath(script), join(standInsFolder(site), name));
    }
  }
}
