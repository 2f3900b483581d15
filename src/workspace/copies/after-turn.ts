// What a worker did to the files that no snapshot holds. Some of that is undone, and some is its work.
import { dirname } from "node:path";
import { pathAndFolders } from "../../paths/paths.ts";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { isStorable, locate, readStorable } from "../store/disk.ts";
import type { Additions } from "./additions.ts";
import { isBuildOutput, isCache, packageFolderOf } from "./ignored-kinds.ts";
import { installedPackages, uninstalledPackages } from "./installs.ts";
import { copyAfresh, type Mirror, namesBelow, statsOf } from "./mirror.ts";

export interface TurnInCopy {
  mirror: Mirror;
  /** What it touched there, folders included, from the top of the repository. */
  touched: readonly string[];
  /** The outermost paths that the copy was given. */
  given: readonly string[];
  /** What the user has had since before this time, in epoch milliseconds, was given to the copy. */
  givenAt: number;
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

/** A client that was generated into node_modules/.prisma is no package. */
const isPackaged = (path: string): boolean =>
  packageFolderOf(path) !== undefined && !/node_modules\/\.(?!bin\/|pnpm\/)[^/]+\//.test(path);

export function sortTouched(turn: TurnInCopy): Sorted {
  const { mirror, touched, given, manifestChanged, isFixed, isInScope } = turn;
  const atHome = (path: string): boolean => statsOf(mirror.from, path) !== undefined;
  const inCopy = (path: string): boolean => statsOf(mirror.to, path) !== undefined;
  const relevant = touched.filter(
    (path) => !isCache(path) && !mirror.skips?.(path) && !/(^|\/)\.git(\/|$)/.test(path),
  );
  const folders = new Set(relevant.filter((path) => statsOf(mirror.to, path)?.isDirectory()));
  const files = relevant.filter((path) => !folders.has(path));

  // A deletion shows only in the time of its folder. One whose folder went too is the job's own affair.
  const inFolders = [...folders].flatMap((folder) =>
    namesBelow(mirror.from, folder).map((name) => `${folder}/${name}`),
  );
  const gone = [...given, ...inFolders].filter(
    (path) => !inCopy(path) && atHome(path) && inCopy(dirname(path)),
  );

  const packages = new Set(installedPackages(turn, files.filter(isPackaged)));
  const isInstalled = (path: string): boolean => pathAndFolders(path).some((outer) => packages.has(outer));
  for (const path of uninstalledPackages(turn, files, gone)) if (!isInstalled(path)) packages.add(path);

  /** Whether the checks must find it as the user has it. */
  function isGuarded(path: string): boolean {
    if (isInstalled(path)) return false;
    if (isPackaged(path)) return true;
    return atHome(path) ? isEnvFile(path) || isFixed(path) : isEnvFile(path) && !isInScope(path);
  }
  const wasGiven = new Set(given);
  const deleted = gone.filter((path) =>
    wasGiven.has(path) ? !isInstalled(path) : !isCache(path) && isGuarded(path),
  );

  const isRebuilt = (path: string): boolean => isBuildOutput(path) && atHome(path);
  const work = files.filter(
    (path) => packageFolderOf(path) === undefined && !isGuarded(path) && !isRebuilt(path),
  );
  return {
    tampered: [...files.filter(isGuarded), ...deleted],
    additions: { files: work, packages: [...packages], manifestChanged },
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
