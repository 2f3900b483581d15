import { existsSync, lstatSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Permissions } from "../../job/executor.ts";
import { isAtOrBelow } from "../../paths/paths.ts";
import { readScope } from "../globs.ts";

const within = (folder: string, path: string): boolean => folder === "." || isAtOrBelow(path, folder);

/** codex reads these as a pattern or as one of its special names, and has no way to escape them. */
const nameable = (path: string): boolean => !/[*?[\]]|^[:~]/.test(path);

function kindOf(cwd: string, path: string): "folder" | "file" | undefined {
  try {
    const stats = lstatSync(join(cwd, path));
    return stats.isDirectory() ? "folder" : stats.isFile() ? "file" : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The sandbox opens whole folders that exist. Given a file, it fails every command; given a missing
 * folder, it cannot create it. So each pattern opens the nearest such folder.
 */
function writableFolders(write: readonly string[], cwd: string): string[] {
  const folders = readScope(write).included.map(({ base }) => {
    let path = base || ".";
    while (path !== "." && !(nameable(path) && kindOf(cwd, path) === "folder")) path = dirname(path);
    return path;
  });
  const distinct = [...new Set(folders)];
  return distinct.filter((path) => !distinct.some((other) => other !== path && within(other, path)));
}

/** codex's permission profile for a job. Everything can be read, and temporary files written. */
export function sandboxProfile({ write, network }: Permissions, cwd: string): object {
  const writable = writableFolders(write, cwd);
  const workspace = new Map([[".", "read"], ...writable.map((path): [string, string] => [path, "write"])]);
  for (const { base, rest } of readScope(write).excluded) {
    // To guard a path that is missing, the sandbox would put an empty file there.
    const whole = (rest === "" || rest === "**") && base !== "" && nameable(base) && kindOf(cwd, base);
    if (whole && writable.some((folder) => within(folder, base))) workspace.set(base, "read");
  }
  return {
    filesystem: { ":root": "read", ":tmpdir": "write", ":workspace_roots": Object.fromEntries(workspace) },
    network: { enabled: network },
  };
}

const MOUNT_POINTS = [".agents", ".aws", ".codex", ".git"];

/**
 * While a command runs, the sandbox keeps empty folders with these names in each writable one, and it
 * leaves them behind when it is stopped. Returns the function that removes those.
 */
export function watchMountPoints({ write }: Permissions, cwd: string): () => void {
  const absent = writableFolders(write, cwd)
    .flatMap((folder) => MOUNT_POINTS.map((name) => join(cwd, folder, name)))
    .filter((path) => !existsSync(path));
  return () => {
    for (const path of absent) {
      try {
        rmdirSync(path);
      } catch {
        // It was never made, or it now holds something.
      }
    }
  };
}
