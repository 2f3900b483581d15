import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { UsageError } from "../text/usage-error.ts";

/** Where journals and snapshots live. */
export function stateFolder(): string {
  const { HARNESS_HOME, XDG_STATE_HOME = "" } = process.env;
  if (HARNESS_HOME) return resolve(HARNESS_HOME);
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local/state"), "harness-kit");
}

/** The real path of `--workspace`, or of the current folder. */
export function workspaceRoot(folder = "."): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The workspace ${resolve(folder)} is not a folder.`);
  }
  return realpathSync(folder);
}
