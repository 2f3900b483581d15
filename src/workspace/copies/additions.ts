// A job's work that no snapshot holds: the ignored files that it wrote, and the packages that it installed. They wait in
// the run's folder, so that they outlast the copy, until the job is accepted.
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { locate, readIfPresent } from "../store/disk.ts";
import { displace } from "../store/displace.ts";
import { draftOf } from "../store/draft.ts";
import { shortHash } from "../store/store.ts";
import { Workspace } from "../workspace.ts";
import { isStaleBytecode } from "./ignored-kinds.ts";
import { copyAfresh, type Mirror, statsOf } from "./mirror.ts";
import type { Relocate } from "./relocation.ts";
import { removeTree } from "../../paths/remove-tree.ts";

/** Paths are from the top of the repository. */
export interface Additions {
  files: string[];
  /** Each takes the place of what the user has there. One that was not saved is to be removed. */
  packages: string[];
  /** Whether the job changed a file such as package.json. */
  manifestChanged: boolean;
}

/** Where one job's additions are kept. */
export const additionsFolder = (runFolder: string, key: string): string =>
  join(runFolder, "ignored", shortHash(key));

export function readAdditions(folder: string): Additions {
  const saved = readIfPresent(join(folder, "list.json"));
  return saved
    ? (JSON.parse(saved.toString()) as Additions)
    : { files: [], packages: [], manifestChanged: false };
}

/** Adds to those of the job's earlier turns. `relocate` makes their paths lead into the user's files. */
export async function saveAdditions(
  folder: string,
  copy: Pick<Mirror, "from" | "relocate">,
  latest: Additions,
): Promise<void> {
  const earlier = readAdditions(folder);
  const [files, packages] = [
    [...new Set([...earlier.files, ...latest.files])],
    [...new Set([...earlier.packages, ...latest.packages])],
  ];
  if (files.length + packages.length === 0) return;
  const mirror = { ...copy, to: join(folder, "files"), skips: isStaleBytecode };
  for (const path of [...files, ...packages]) await copyAfresh(mirror, path);
  const additions = { ...latest, packages, files: files.filter((path) => statsOf(mirror.to, path)) };
  writeAtomically(join(folder, "list.json"), JSON.stringify(additions));
}

export interface Placed {
  files: string[];
  packages: string[];
  /** Those that were out of scope, or would have overwritten something. */
  left: string[];
  /** The folder that holds the packages that these replaced. */
  savedIn?: string | undefined;
}

/** Among the user's files, a file overwrites nothing. Each file and package arrives in one step, and a call that was cut short can be repeated. */
export async function placeAdditions(
  folder: string,
  { place, store }: Workspace,
  relocate: Relocate,
  isInScope: (path: string) => boolean,
): Promise<Placed> {
  const { files, packages, manifestChanged } = readAdditions(folder);
  const { top } = place;
  const isReachable = (path: string): boolean =>
    foldersAbove(path).every((outer) => statsOf(top, outer)?.isDirectory() !== false);
  const isFree = (path: string): boolean => isInScope(path) && isReachable(path) && !statsOf(top, path);
  const placed: Placed = {
    files: files.filter(place.isCopy ? isReachable : isFree),
    packages: packages.filter(manifestChanged || place.isCopy ? isReachable : isFree),
    left: [],
  };
  const arriving = new Set([...placed.files, ...placed.packages]);
  placed.left = [...files, ...packages].filter((path) => !arriving.has(path));
  if (arriving.size === 0) return placed;

  // In the same file system as the files, so that a rename moves each into place.
  const drafts = draftOf(join(top, place.prefix, ".git")).toString();
  try {
    await removeTree(drafts);
    const mirror = { from: join(folder, "files"), to: join(drafts, "new"), relocate };
    for (const path of arriving) await copyAfresh(mirror, path);
    for (const path of arriving) {
      if (place.isCopy) await removeTree(locate(top, path));
      else if (statsOf(top, path)) {
        if (!placed.packages.includes(path)) continue;
        await displace(top, path, (placed.savedIn ??= store.savedFolder()), undefined);
      }
      if (!statsOf(mirror.to, path)) continue;
      mkdirSync(locate(top, dirname(path)), { recursive: true });
      renameSync(locate(mirror.to, path), locate(top, path));
    }
  } finally {
    await removeTree(drafts);
  }
  return placed;
}
