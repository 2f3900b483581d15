import { chmodSync, lstatSync, readdirSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { foldersAbove } from "../../paths/paths.ts";
import { copyMissing } from "./copy.ts";
import { createProbe, isStorable, locate } from "./disk.ts";
import { lostContent } from "./objects.ts";
import { joinRecords } from "./path-bytes.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Difference, type Entry, MODES } from "./trees.ts";

/** What was in the way and in neither snapshot, such as an ignored file, and the folder that now holds it. */
export interface Displaced {
  paths: string[];
  savedIn: string;
}

/** Changes the files below `root` from one tree to another. Each step checks the disk, so it can be repeated. */
export async function checkOut(
  store: Store,
  root: string,
  from: string,
  to: string,
): Promise<Displaced | undefined> {
  const differences = store.trees.compare(from, to);
  // No file is removed until it and its replacement are out of the reach of the user's `git gc`.
  const leaving = differences.filter(({ before }) => before);
  await store.objects.own(blobsOf(leaving));
  const lost = leaving.find(({ after }) => after && !store.objects.owns(after.id));
  if (lost) throw lostContent(lost.path);

  const relock = unlockFolders(root, differences);
  return apply(store, root, to, differences).finally(relock);
}

/** A worker may leave a folder read-only. Gives the function that puts back the modes of those that remain. */
function unlockFolders(root: string, differences: readonly Difference[]): () => void {
  const probe = createProbe(root);
  const locked = [...new Set(differences.flatMap(({ path }) => foldersAbove(path)))].flatMap((folder) => {
    const stats = probe(folder);
    return stats?.isDirectory() && !(stats.mode & 0o200) ? [{ folder, mode: stats.mode }] : [];
  });
  for (const { folder, mode } of locked) chmodSync(locate(root, folder), mode | 0o200);
  return () => {
    for (const { folder, mode } of locked) {
      if (createProbe(root)(folder)?.isDirectory()) chmodSync(locate(root, folder), mode);
    }
  };
}

async function apply(
  store: Store,
  root: string,
  to: string,
  differences: readonly Difference[],
): Promise<Displaced | undefined> {
  const arriving = differences.flatMap(({ path, after }) => (after ? [{ path, entry: after }] : []));
  const displaced: Displaced = { paths: [], savedIn: store.savedFolder() };
  const displace = (path: string): void => {
    copyMissing(`${root}/${path}`, `${displaced.savedIn}/${path}`);
    if (hasContent(locate(root, path))) displaced.paths.push(path);
    rmSync(locate(root, path), { recursive: true });
  };

  const permissions = new Map<string, number>();
  let probe = createProbe(root);
  for (const { path, before, after } of differences) {
    const stats = probe(path);
    if (!isStorable(stats)) continue;
    if (stats.isFile() && before && after) permissions.set(path, keptPermissions(stats.mode, before, after));
    const id = store.objects.idOnDisk(locate(root, path), stats);
    if (id === before?.id || id === after?.id) unlinkSync(locate(root, path));
    else displace(path);
  }
  for (const { path } of differences.filter(({ after }) => !after)) {
    for (const folder of foldersAbove(path).reverse()) {
      if (store.trees.find(to, folder)?.mode === MODES.folder || !removeIfEmpty(root, folder)) break;
    }
  }

  probe = createProbe(root);
  for (const { path } of arriving) {
    const obstacle =
      foldersAbove(path).find((it) => probe(it)?.isDirectory() === false) ?? (probe(path) && path);
    if (obstacle && !removeIfEmpty(root, obstacle)) displace(obstacle);
  }
  await writeFiles(store, root, arriving);
  for (const { path, entry } of arriving) {
    const mode = permissions.get(path);
    if (mode !== undefined && entry.mode !== MODES.link) chmodSync(locate(root, path), mode);
  }
  return displaced.paths.length > 0 ? displaced : undefined;
}

/** A pipe or a socket cannot be copied, and holds nothing to lose. */
function hasContent(path: Buffer): boolean {
  const stats = lstatSync(path);
  return stats.isDirectory() || isStorable(stats);
}

/** Git records only whether a file can be run. A private file stays private. */
function keptPermissions(mode: number, before: Entry, after: Entry): number {
  const bits = mode & 0o777;
  if (before.mode === after.mode) return bits;
  return after.mode === MODES.program ? bits | ((bits & 0o444) >> 2) | 0o100 : bits & ~0o111;
}

function removeIfEmpty(root: string, folder: string): boolean {
  if (!createProbe(root)(folder)?.isDirectory() || readdirSync(locate(root, folder)).length > 0) return false;
  rmdirSync(locate(root, folder));
  return true;
}

async function writeFiles(
  store: Store,
  root: string,
  files: { path: string; entry: Entry }[],
): Promise<void> {
  if (files.length === 0) return;
  const env = { GIT_WORK_TREE: root, GIT_INDEX_FILE: store.scratch() };
  const input = joinRecords(files.map(({ path, entry }) => `${entry.mode} ${entry.id}\t${path}`));
  await store.reader(["update-index", "-z", "--index-info"], { cwd: root, env, input });
  await store.reader(["checkout-index", "--all", "--force"], { cwd: root, env });
  rmSync(env.GIT_INDEX_FILE);
}
