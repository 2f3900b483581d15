// What a worker did to the files that no snapshot holds. Some of that is undone, and some is its work.
import { dirname } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { isStorable, locate, readStorable } from "../store/disk.ts";
import type { Additions } from "./additions.ts";
import { isCache, packageFolderOf } from "./ignored-kinds.ts";
import { installedPackages } from "./installs.ts";
import { copyAfresh, type Mirror, namesBelow, statsOf } from "./mirror.ts";

export interface TurnInCopy {
  mirror: Mirror;
  /** What it touched there, folders included, from the top of the repository. */
  touched: readonly string[];
  /** The outermost paths that the copy was given. */
  given: readonly string[];
  manifestChanged: boolean;
  /** Whether the user's version of a file holds for the checks, besides `.env` files and installed packages. */
  isFixed: (path: string) => boolean;
  isInScope: (path: string) => boolean;
}

export interface Sorted {
  /** To be made as the user has them again. */
  tampered: string[];
  additions: Additions;
}

export function sortTouched({
  mirror,
  touched,
  given,
  manifestChanged,
  isFixed,
  isInScope,
}: TurnInCopy): Sorted {
  const { from, to } = mirror;
  const relevant = touched.filter(
    (path) => !isCache(path) && !mirror.skips?.(path) && !/(^|\/)\.git(\/|$)/.test(path),
  );
  const folders = new Set(relevant.filter((path) => statsOf(to, path)?.isDirectory()));
  const files = relevant.filter((path) => !folders.has(path));

  // A client that was generated into node_modules/.prisma is no package.
  const isPackaged = (path: string): boolean =>
    packageFolderOf(path) !== undefined && !/node_modules\/\.(?!bin\/|pnpm\/)[^/]+\//.test(path);
  const packages = installedPackages(mirror, files.filter(isPackaged), manifestChanged);
  const installed = new Set(packages);
  const isGuarded = (path: string): boolean =>
    ![...foldersAbove(path), path].some((it) => installed.has(it)) &&
    (isPackaged(path) ||
      (statsOf(from, path) ? isEnvFile(path) || isFixed(path) : isEnvFile(path) && !isInScope(path)));

  const isGone = (path: string): boolean =>
    !statsOf(to, path) && statsOf(from, path) !== undefined && statsOf(to, dirname(path)) !== undefined;
  const inFolders = [...folders].flatMap((folder) =>
    namesBelow(from, folder).map((name) => `${folder}/${name}`),
  );
  const deleted = [...given, ...inFolders.filter((path) => !isCache(path) && isGuarded(path))].filter(isGone);
  return {
    tampered: [...files.filter(isGuarded), ...deleted],
    additions: {
      files: files.filter((path) => !packageFolderOf(path) && !isGuarded(path) && !statsOf(from, path)),
      packages,
      manifestChanged,
    },
  };
}

/** Gives those of the paths that were really different. An install may have written the same bytes again. */
export async function putBack(mirror: Mirror, paths: readonly string[]): Promise<string[]> {
  const contentOf = (top: string, path: string): Buffer | undefined => {
    const stats = statsOf(top, path);
    return isStorable(stats) ? readStorable(locate(top, path), stats)?.content : undefined;
  };
  const different: string[] = [];
  for (const path of paths) {
    const before = contentOf(mirror.to, path);
    await copyAfresh(mirror, path);
    const after = contentOf(mirror.to, path);
    if (!before || !after || !before.equals(after)) different.push(path);
  }
  return different;
}
