import { lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { toBytes } from "./path-bytes.ts";
import { MODES } from "./trees.ts";

export const locate = (root: string, path: string): Buffer => toBytes(`${root}/${path}`);

/** The path of `other` from `folder`, with forward slashes, if it is that folder or lies in it. */
export function pathInside(folder: string, other: string): string | undefined {
  const path = relative(folder, other);
  return path.split(sep)[0] === ".." || isAbsolute(path) ? undefined : path.replaceAll(sep, "/");
}

/** Gives what is at a path below `root`. A path that leads through a link or a file has nothing at it. */
export type Probe = (path: string) => Stats | undefined;

/** A probe remembers the folders that it has seen, so make a new one after the disk changes. */
export function createProbe(root: string): Probe {
  const look: Probe = (path) => lstatSync(locate(root, path), { throwIfNoEntry: false });
  const folders = new Map<string, boolean>();
  const isFolder = (path: string): boolean => {
    const answer = folders.get(path) ?? look(path)?.isDirectory() ?? false;
    folders.set(path, answer);
    return answer;
  };
  return (path) => (foldersAbove(path).every(isFolder) ? look(path) : undefined);
}

/** Git stores files and links, and nothing else. */
export const isStorable = (stats: Stats | undefined): stats is Stats =>
  stats !== undefined && (stats.isFile() || stats.isSymbolicLink());

/** The mode that git would give a file or link. */
export function modeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return MODES.link;
  return stats.mode & 0o100 ? MODES.program : MODES.file;
}

/** A file or link as git would store it, or undefined if it has just gone. */
export function readStorable(file: Buffer, stats: Stats): { mode: string; content: Buffer } | undefined {
  return unlessAbsent(() => ({
    mode: modeOf(stats),
    content: stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file),
  }));
}

export function readIfPresent(file: string | Buffer): Buffer | undefined {
  // Asking first is several times quicker than an exception, and most of these files are absent.
  return unlessAbsent(() =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined,
  );
}

export function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
