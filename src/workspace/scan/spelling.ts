// A Mac's disk finds a file by its name in any case, and with accents composed or not. So after a rename from
// `Util.js` to `util.js`, the old path still seems to be there.
import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { pathAndFolders } from "../../paths/paths.ts";
import { namesIn } from "../store/copy.ts";
import { locate, unlessAbsent } from "../store/disk.ts";

const fold = (path: string): string => path.normalize().toLowerCase();

/** Whether a git folder is on such a disk. This is the test by which `git init` sets core.ignoreCase. */
export const ignoresCase = (gitFolder: string): boolean => existsSync(join(gitFolder, "CONFIG"));

/** Some paths, looked up as such a disk would. */
export class Spellings {
  readonly #byFolded = new Map<string, string>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) this.#byFolded.set(fold(path), path);
  }

  /** The known path that differs from this one only in its spelling. */
  otherThan(path: string): string | undefined {
    const known = this.#byFolded.get(fold(path));
    return known === path ? undefined : known;
  }
}

/** Whether `old` is only a way to reach the file that is now named `path`. */
export function isOldSpelling(root: string, old: string, path: string): boolean {
  const inodeOf = (it: string): bigint | undefined =>
    unlessAbsent(() => lstatSync(locate(root, it), { bigint: true }).ino);
  const isListed = (it: string): boolean =>
    namesIn(posix.join(root, posix.dirname(it))).includes(posix.basename(it));
  const inode = inodeOf(old);
  return inode !== undefined && inode === inodeOf(path) && !pathAndFolders(old).every(isListed);
}

/**
 * The `tracked` paths that are on the disk in another spelling, each with that spelling. Where git has both
 * spellings of a file or a folder, the disk could hold only one of them, so that is no rename.
 */
export function respellings(tracked: readonly string[], onDisk: readonly string[]): Map<string, string> {
  const [known, spellings] = [new Set(tracked.flatMap(pathAndFolders)), new Spellings(tracked)];
  const found = new Map<string, string>();
  for (const path of onDisk) {
    const old = spellings.otherThan(path);
    if (old === undefined) continue;
    const shared = pathAndFolders(old);
    const renamed = pathAndFolders(path).find((part) => !shared.includes(part));
    if (renamed !== undefined && !known.has(renamed)) found.set(old, path);
  }
  return found;
}
