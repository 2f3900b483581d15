// What OpenCode writes into a project for itself. None of it is the worker's work, or the user's.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { rewriteAtomically } from "../../../paths/write-atomically.ts";
import { asLine, userGit } from "../../../process/git.ts";
import { tryParse } from "../../../text/try-parse.ts";
import { isRecord } from "../../../verify/claims.ts";
import { remember } from "../put-back.ts";
import { readText } from "../settings-file.ts";
import { projectFiles, projectFolders } from "./settings.ts";

/** It installs this library for plugins in each `.opencode` folder. */
const LIBRARY = "@opencode-ai/plugin";
const INSTALLED = [".gitignore", "package.json", "package-lock.json", "bun.lock", "node_modules"];

const withSchema = (settings: string): string =>
  settings.replace(/^\s*\{/, '{\n  "$schema": "https://opencode.ai/config.json",');

/** What a folder's `package.json` and `.gitignore` hold besides that which OpenCode puts there. */
function othersPartOf(folder: string): unknown {
  const text = readText(join(folder, "package.json")) ?? "{}";
  const manifest = tryParse(text);
  const { dependencies, ...rest } = isRecord(manifest) ? manifest : { text, dependencies: {} };
  const ignored = readText(join(folder, ".gitignore"))?.split("\n") ?? [];
  return {
    rest,
    dependencies: Object.entries(isRecord(dependencies) ? dependencies : {}).filter(
      ([name]) => name !== LIBRARY,
    ),
    ignored: ignored.filter((line) => line !== "" && !INSTALLED.includes(line)),
  };
}

/** The result takes OpenCode's packages out of the folder again, unless somebody else has added to them. */
function watchPackages(folder: string): (edited: ReadonlySet<string>) => void {
  const before = othersPartOf(folder);
  const files = INSTALLED.map((name) => join(folder, name)).map((path) => ({
    path,
    putBack: remember(path, LIBRARY),
  }));
  return (edited) => {
    if (!isDeepStrictEqual(othersPartOf(folder), before)) return;
    for (const { path, putBack } of files) if (!edited.has(path)) putBack();
  };
}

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
  const putBacks = [
    ...projectFolders(cwd)
      .map((folder) => join(folder, ".opencode"))
      .filter((folder) => existsSync(folder))
      .map(watchPackages),
    ...(gitFolder === undefined ? [] : [remember(resolve(cwd, gitFolder, "opencode"))]),
  ];

  function restoreSettings(edited?: ReadonlySet<string>): void {
    for (const { path, text } of settings) {
      if (text === undefined || edited?.has(path)) continue;
      if (text !== withSchema(text) && readText(path) === withSchema(text)) rewriteAtomically(path, text);
    }
  }
  return {
    restoreSettings: () => restoreSettings(),
    restoreAll(edited) {
      restoreSettings(edited);
      for (const putBack of putBacks) putBack(edited);
    },
  };
}
