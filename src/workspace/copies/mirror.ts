// Makes files below one folder the same as those below another, copying only what differs.
import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { namesIn } from "../store/copy.ts";
import { isStorable, locate, pathInside } from "../store/disk.ts";
import { toBytes, toText } from "../store/path-bytes.ts";
import { packageFolderOf } from "./ignored-kinds.ts";
import { mayNameItsPlace, type Relocate } from "./relocation.ts";
import { removeTree } from "../../paths/remove-tree.ts";

export interface Mirror {
  from: string;
  to: string;
  /** Applied to links, and to the files that name their own place. */
  relocate: Relocate;
  /** Paths that are neither copied nor removed. */
  skips?: (path: string) => boolean;
  /** Paths that are removed from the copy, whatever the original has there. */
  withholds?: ((path: string) => boolean) | undefined;
}

export interface Mismatch {
  path: string;
  /** Absent for what is to be removed. */
  original: Stats | undefined;
  /** Whether something else is in its place. */
  replaces: boolean;
}

/** When the two sides were last the same, in epoch milliseconds. A file that was touched since is copied again. */
export interface InStep {
  original: number;
  copied: number;
}

export const NEVER: InStep = { original: 0, copied: 0 };

/** Nothing for what has gone or cannot be read, such as a container's data, and for a pipe or a socket. */
export function statsOf(root: string, path: string): Stats | undefined {
  const stats = unlessOutOfReach(() => lstatSync(locate(root, path), { throwIfNoEntry: false }));
  return stats?.isDirectory() || isStorable(stats) ? stats : undefined;
}

/**
 * As `statsOf`, on the side that is copied. A link that leaves the project, to a file or in the place of a package
 * folder, stands for what it leads to. Were the link itself copied, a worker could write through it.
 */
export function originalAt(root: string, path: string): Stats | undefined {
  const stats = statsOf(root, path);
  if (!stats?.isSymbolicLink()) return stats;
  const isPackages = packageFolderOf(path) === path;
  // The links inside a package folder lead to programs and to other projects, which must stay where they are.
  if (packageFolderOf(path) !== undefined && !isPackages) return stats;
  const target = unlessOutOfReach(() => realpathSync.native(locate(root, path)));
  const followed =
    target && pathInside(root, target) === undefined ? statsOf(dirname(target), basename(target)) : undefined;
  return followed && (followed.isFile() || isPackages) ? followed : stats;
}

export const namesBelow = (root: string, path: string): string[] =>
  unlessOutOfReach(() => namesIn(`${root}/${path}`)) ?? [];

function unlessOutOfReach<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EACCES", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) {
      return undefined;
    }
    throw error;
  }
}

/** What differs at and below `top`, each folder before what is in it. */
export function mismatchesIn({ from, to, skips, withholds }: Mirror, top: string, since = NEVER): Mismatch[] {
  const found: Mismatch[] = [];
  function visit(path: string, mayExist: boolean): void {
    if (skips?.(path)) return;
    const original = withholds?.(path) ? undefined : originalAt(from, path);
    const copied = mayExist ? statsOf(to, path) : undefined;
    // A `.git` file would lead git from the copy into the user's own repository.
    if (original?.isFile() && basename(path) === ".git") return;
    const areFolders = Boolean(original?.isDirectory() && copied?.isDirectory());
    if (!areFolders && !isSame(path, original, copied, since)) {
      found.push({ path, original, replaces: copied !== undefined });
    }
    if (!original?.isDirectory()) return;
    const names = new Set([...namesBelow(from, path), ...(areFolders ? namesBelow(to, path) : [])]);
    for (const name of names) visit(`${path}/${name}`, areFolders);
  }
  visit(top, true);
  return found;
}

function isSame(
  path: string,
  original: Stats | undefined,
  copied: Stats | undefined,
  since: InStep,
): boolean {
  if (!original || !copied) return original === copied;
  if (original.ctimeMs >= since.original || copied.ctimeMs >= since.copied) return false;
  // Untouched files can still differ, when a folder above them was swapped for another.
  const mayDifferInSize = original.isSymbolicLink() || mayNameItsPlace(path, original.size);
  return (
    original.mode === copied.mode &&
    Math.abs(original.mtimeMs - copied.mtimeMs) < 1 &&
    (mayDifferInSize || original.size === copied.size)
  );
}

export const bytesIn = (mismatches: readonly Mismatch[]): number =>
  mismatches.reduce((sum, { original }) => sum + (original?.isFile() ? original.size : 0), 0);

/** Timers and signals get a turn after this many files. */
const BATCH = 200;

/** `onProgress` is given how many are done, and may throw to stop the work. */
export async function mend(
  mirror: Mirror,
  mismatches: readonly Mismatch[],
  onProgress?: (done: number) => void,
): Promise<void> {
  const folders = new Set<string>();
  for (const [done, { path, original, replaces }] of mismatches.entries()) {
    if (done % BATCH === BATCH - 1) {
      onProgress?.(done);
      await nextTick();
    }
    if (replaces) await removeTree(locate(mirror.to, path));
    if (!original) continue;
    const folder = original.isDirectory() ? path : dirname(path);
    if (!folders.has(folder)) mkdirSync(locate(mirror.to, folder), { recursive: true });
    folders.add(folder);
    if (original.isDirectory()) continue;
    const copy = (): void => unlessOutOfReach(() => copyEntry(mirror, path, original));
    try {
      copy();
    } catch (error) {
      // Something that `statsOf` does not see, such as a pipe, is in its place.
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      await removeTree(locate(mirror.to, path));
      copy();
    }
  }
}

/** Makes one file, link or folder the same on both sides, whatever its times say. */
export const copyAfresh = (mirror: Mirror, path: string): Promise<void> =>
  mend(mirror, mismatchesIn(mirror, path));

/** Otherwise the file is first truncated, after which ext4 writes it out at once: twice as slow. */
const NEW_FILE = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;

function copyEntry(mirror: Mirror, path: string, stats: Stats): void {
  const [source, target] = [locate(mirror.from, path), locate(mirror.to, path)];
  if (stats.isSymbolicLink()) symlinkSync(toBytes(linkTarget(mirror, path)), target);
  else {
    const script = mayNameItsPlace(path, stats.size) ? readFileSync(source) : undefined;
    if (script && isUtf8(script) && !script.includes(0)) {
      writeFileSync(target, mirror.relocate(script.toString()), { flag: "wx" });
      chmodSync(target, stats.mode);
    } else copyFileSync(source, target, NEW_FILE);
  }
  // Build tools go by these.
  lutimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** A relative link that leaves the folder, as to a package beside the project, still leads where it did. */
function linkTarget({ from, relocate }: Mirror, path: string): string {
  const link = toText(readlinkSync(locate(from, path), "buffer"));
  const staysInside = !isAbsolute(link) && !join(dirname(path), link).startsWith("../");
  return staysInside ? link : relocate(resolve(from, dirname(path), link));
}
