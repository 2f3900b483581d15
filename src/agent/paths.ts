import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathInside } from "../workspace/store/disk.ts";

/** Where a path really leads, even if it does not exist yet or ends in a dangling link. */
export function realTarget(path: string, linksLeft = 40): string {
  try {
    return realpathSync.native(path);
  } catch {
    const within = join(realTarget(dirname(path), linksLeft), basename(path));
    return linksLeft > 0 && isLink(within)
      ? realTarget(resolve(dirname(within), readlinkSync(within)), linksLeft - 1)
      : within;
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Where `path` really leads, relative to `root`; nothing if that is outside it. The root itself is "". */
export const realPathInside = (root: string, path: string): string | undefined =>
  pathInside(realTarget(root), realTarget(resolve(root, path)));
