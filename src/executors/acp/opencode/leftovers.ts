// What OpenCode writes into a project for itself. None of it is the worker's work, or the user's.
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { asLine, userGit } from "../../../process/git.ts";
import { remember } from "../put-back.ts";
import { readText } from "../settings-file.ts";
import { projectFiles, projectFolders } from "./settings.ts";

/** It installs this library for plugins in each `.opencode` folder. */
const LIBRARY = "@opencode-ai/plugin";
const INSTALLED = [".gitignore", "package.json", "package-lock.json", "bun.lock", "node_modules"];

const withSchema = (settings: string): string =>
  settings.replace(/^\s*\{/, '{\n  "$schema": "https://opencode.ai/config.json",');

export interface Leftovers {
  /** Takes out the `$schema` line that it adds to a project's settings as it reads them. */
  restoreSettings(): void;
  /** That, and all the rest, but for the files that the worker edited. */
  restoreAll(edited: ReadonlySet<string>): void;
}

/** Call this before OpenCode starts. */
export async function watchLeftovers(cwd: string): Promise<Leftovers> {
  const settings = projectFiles(cwd).map((path) => ({ path, text: readText(path) }));
  const gitFolder = await userGit(cwd)(["rev-parse", "--git-common-dir"]).then(asLine, () => undefined);
  const paths = [
    ...projectFolders(cwd)
      .map((folder) => join(folder, ".opencode"))
      .filter((folder) => existsSync(folder))
      .flatMap((folder) => INSTALLED.map((name) => join(folder, name))),
    ...(gitFolder === undefined ? [] : [resolve(cwd, gitFolder, "opencode")]),
  ];
  const others = paths.map((path) => ({ path, putBack: remember(path, LIBRARY) }));

  function restoreSettings(edited?: ReadonlySet<string>): void {
    for (const { path, text } of settings) {
      if (text === undefined || edited?.has(path)) continue;
      if (text !== withSchema(text) && readText(path) === withSchema(text)) writeFileSync(path, text);
    }
  }
  return {
    restoreSettings: () => restoreSettings(),
    restoreAll(edited) {
      restoreSettings(edited);
      for (const { path, putBack } of others) if (!edited.has(path)) putBack();
    },
  };
}
