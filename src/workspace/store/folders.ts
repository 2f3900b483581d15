// The folders around the files that a checkout changes.
import { chmodSync, readdirSync, rmdirSync } from "node:fs";
import { foldersAbove } from "../../paths/paths.ts";
import { createProbe, locate } from "./disk.ts";
import { type Difference, MODES, type Trees } from "./trees.ts";

export const foldersOf = (differences: readonly Difference[]): string[] => [
  ...new Set(differences.flatMap(({ path }) => foldersAbove(path))),
];

/** A worker may leave a folder read-only. Those that remain after `work` get their modes back. */
export async function withWritableFolders<T>(
  root: string,
  differences: readonly Difference[],
  work: () => Promise<T>,
): Promise<T> {
  const probe = createProbe(root);
  const locked = foldersOf(differences).flatMap((folder) => {
    const stats = probe(folder);
    return stats?.isDirectory() && !(stats.mode & 0o200) ? [{ folder, mode: stats.mode }] : [];
  });
  try {
    for (const { folder, mode } of locked) chmodSync(locate(root, folder), mode | 0o200);
    return await work();
  } finally {
    for (const { folder, mode } of locked) {
      if (createProbe(root)(folder)?.isDirectory()) chmodSync(locate(root, folder), mode);
    }
  }
}

/** Removes the folders that deleting files has left empty, unless the tree `to` has them. */
export function removeEmptiedFolders(
  trees: Trees,
  root: string,
  to: string,
  differences: readonly Difference[],
): void {
  const folders = foldersOf(differences.filter(({ after }) => !after));
  for (const folder of folders.sort().reverse()) {
    if (trees.find(to, folder)?.mode !== MODES.folder) removeIfEmpty(root, folder);
  }
}

export function removeIfEmpty(root: string, folder: string): void {
  if (createProbe(root)(folder)?.isDirectory() && readdirSync(locate(root, folder)).length === 0) {
    rmdirSync(locate(root, folder));
  }
}
