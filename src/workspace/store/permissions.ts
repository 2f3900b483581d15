// A tree records only whether a file can be run. So that a private file comes back private, the store also
// lists the paths that were last seen with fewer permissions than usual.
import type { Stats } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { tryParse } from "../../text/try-parse.ts";
import { readIfPresent } from "./disk.ts";
import type { Store } from "./store.ts";
import { type Entry, MODES } from "./trees.ts";

const USUAL = 0o644;

export const permissionsFile = (store: Store): string => join(store.folder, "permissions.json");

export function readPermissions(store: Store): Map<string, number> {
  const saved = tryParse(readIfPresent(permissionsFile(store))?.toString() ?? "[]");
  return new Map(Array.isArray(saved) ? (saved as [string, number][]) : []);
}

/** Git gives a copy's files the usual permissions, so what is seen in a copy never takes a path off the list. */
export function notePermissions(store: Store, files: ReadonlyMap<string, Stats>, inCopy: boolean): void {
  if (files.size === 0) return;
  const listed = readPermissions(store);
  let hasChanged = false;
  for (const [path, stats] of files) {
    const bits = stats.isFile() && (stats.mode & USUAL) !== USUAL ? stats.mode & 0o777 : undefined;
    if (bits === listed.get(path) || (bits === undefined && inCopy)) continue;
    if (bits === undefined) listed.delete(path);
    else listed.set(path, bits);
    hasChanged = true;
  }
  if (hasChanged) writeAtomically(permissionsFile(store), JSON.stringify([...listed]));
}

/** The permissions of `mode`, changed only if they disagree with `entry` on whether the file can be run. */
export function permissionsFor(entry: Entry, mode: number): number {
  const bits = mode & 0o777;
  const isProgram = entry.mode === MODES.program;
  if (isProgram === Boolean(bits & 0o100)) return bits;
  return isProgram ? bits | ((bits & 0o444) >> 2) | 0o100 : bits & ~0o111;
}
