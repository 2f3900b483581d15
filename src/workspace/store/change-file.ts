// Changes one of the user's files in one step, and only if it is still the version that the change expects.
import { mkdirSync, renameSync, type Stats, unlinkSync } from "node:fs";
import { posix } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { createProbe, isStorable, locate, modeOf, unlessAbsent } from "./disk.ts";
import { type Content, withDraft } from "./draft.ts";
import { removeIfEmpty } from "./folders.ts";
import { permissionsFor } from "./permissions.ts";
import type { Store } from "./store.ts";
import { type Difference, type Entry, isSameEntry, MODES } from "./trees.ts";

/** What is at `path`, or else the file or link that stands where one of its folders should be. */
export function obstacleAt(root: string, path: string): string | undefined {
  const probe = createProbe(root);
  return foldersAbove(path).find((it) => probe(it)?.isDirectory() === false) ?? (probe(path) && path);
}

/** With no `entry`, whether nothing is at the path or in its way. */
export function isOnDisk({ objects }: Store, root: string, path: string, entry: Entry | undefined): boolean {
  if (!entry) return !obstacleAt(root, path);
  const stats = createProbe(root)(path);
  return (
    isStorable(stats) &&
    modeOf(stats) === entry.mode &&
    unlessAbsent(() => objects.idOnDisk(locate(root, path), stats)) === entry.id
  );
}

/** Gives false, and leaves the path alone, if it holds something else. `listed` are a new file's permissions. */
export async function changeFile(
  store: Store,
  root: string,
  { path, before, after }: Difference,
  listed: number | undefined,
): Promise<boolean> {
  if (after) removeIfEmpty(root, path);
  const stats = createProbe(root)(path);
  const id = isStorable(stats)
    ? unlessAbsent(() => store.objects.idOnDisk(locate(root, path), stats))
    : undefined;
  if (isSameEntry(stats && id ? { id, mode: modeOf(stats) } : undefined, after)) return true;
  if (id !== before?.id || (!before && obstacleAt(root, path))) return false;

  // Reading and writing take time, so the path is looked at once more, as the last step before it changes.
  const isUntouched = (): boolean => stamp(createProbe(root)(path)) === stamp(stats);
  if (!after) {
    if (!isUntouched()) return false;
    unlinkSync(locate(root, path));
    return true;
  }
  if (!stats) mkdirSync(locate(root, posix.dirname(path)), { recursive: true });
  const content = contentOf(store, after, stats?.isFile() ? stats.mode : listed);
  return withDraft(`${root}/${path}`, content, (draft) => {
    if (!isUntouched()) return false;
    renameSync(draft, locate(root, path));
    return true;
  });
}

const stamp = (stats: Stats | undefined): string | undefined =>
  stats && [stats.ino, stats.mode, stats.size, stats.mtimeMs, stats.ctimeMs].join();

function contentOf({ objects }: Store, entry: Entry, mode: number | undefined): Content {
  if (entry.mode === MODES.link) return { link: objects.readOwn(entry.id) ?? Buffer.of() };
  return {
    chunks: objects.chunksOf(entry.id),
    permissions: mode === undefined ? undefined : permissionsFor(entry, mode),
    isProgram: entry.mode === MODES.program,
  };
}
