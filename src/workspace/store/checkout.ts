// Changes the user's files from one tree to another. Wherever this stops, each file is whole, old or new.
import { flush } from "../../paths/flush.ts";
import { foldersAbove } from "../../paths/paths.ts";
import { changeFile, obstacleAt } from "./change-file.ts";
import { createProbe, locate } from "./disk.ts";
import { displace, type OnDisplace } from "./displace.ts";
import { removeDraft } from "./draft.ts";
import { foldersOf, removeEmptiedFolders, withWritableFolders } from "./folders.ts";
import { lostContent } from "./objects.ts";
import { permissionsFile, readPermissions } from "./permissions.ts";
import type { Store } from "./store.ts";
import { blobsOf, type Difference, MODES, type Trees } from "./trees.ts";

/**
 * Each step checks the disk, so it can be repeated. Gives the paths that it left alone because someone has
 * changed them since `from`. `rescan` gives the disk by the rules of `from`.
 */
export async function checkOut(
  store: Store,
  root: string,
  { from, to }: { from: string; to: string },
  { rescan, onDisplace }: { rescan: () => Promise<string>; onDisplace: OnDisplace | undefined },
): Promise<string[]> {
  const differences = store.trees.compare(from, to);
  if (differences.length === 0) return [];
  await saveBothSides(store, [from, to], differences);

  const permissions = readPermissions(store);
  const change = (it: Difference): Promise<boolean> => changeFile(store, root, it, permissions.get(it.path));
  const edited: string[] = [];
  await withWritableFolders(root, differences, async () => {
    const blocked: Difference[] = [];
    // Deletions come first, since a file may take the place of a folder, or the reverse.
    for (const it of differences) if (!it.after && !(await change(it))) blocked.push(it);
    removeEmptiedFolders(store.trees, root, to, differences);
    for (const it of differences) if (it.after && !(await change(it))) blocked.push(it);
    if (blocked.length === 0) return;

    const [now, savedIn] = [await rescan(), store.savedFolder()];
    for (const it of blocked) {
      if (!it.before && !isSeenAt(store.trees, now, it.path)) {
        const obstacle = obstacleAt(root, it.path);
        if (obstacle) await displace(root, obstacle, savedIn, onDisplace);
      }
      if (!(await change(it))) edited.push(it.path);
    }
  });
  await flush(["", ...foldersOf(differences)].map((folder) => locate(root, folder)));
  return edited;
}

/** Removes what a checkout that was cut short has left behind: its draft, and the folders that it emptied. */
export function clearLeftovers(store: Store, root: string, from: string, to: string): Promise<void> {
  const differences = store.trees.compare(from, to);
  return withWritableFolders(root, differences, async () => {
    const probe = createProbe(root);
    for (const { path } of differences) {
      if (foldersAbove(path).every((folder) => probe(folder)?.isDirectory())) removeDraft(`${root}/${path}`);
    }
    removeEmptiedFolders(store.trees, root, to, differences);
  });
}

/** No file goes until it and its replacement are safe from a power cut, and from the user's `git gc`. */
async function saveBothSides(store: Store, sides: string[], differences: Difference[]): Promise<void> {
  const { objects, trees } = store;
  const blobs = blobsOf(differences);
  await objects.own(blobs);
  const lost = differences.find(({ after }) => after && !objects.owns(after.id));
  if (lost) throw lostContent(lost.path);

  const below = foldersOf(differences)
    .flatMap((folder) => sides.map((side) => trees.find(side, folder)))
    .flatMap((entry) => (entry?.mode === MODES.folder ? entry.id : []));
  await Promise.all([objects.flush([...blobs, ...sides, ...below]), flush([permissionsFile(store)])]);
}

/** Whether the snapshot has something at the path, or a file in the place of one of its folders. */
const isSeenAt = (trees: Trees, snapshot: string, path: string): boolean =>
  trees.find(snapshot, path) !== undefined || foldersAbove(path).some((it) => trees.leaf(snapshot, it));
