// What is in the way of a checkout and in no snapshot, such as an ignored file, is saved before it goes.
import { lstatSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { flush } from "../../paths/flush.ts";
import { foldersAbove } from "../../paths/paths.ts";
import { copyMissing, namesIn } from "./copy.ts";
import { isStorable, locate } from "./disk.ts";
import { toBytes } from "./path-bytes.ts";

/** Is told of a path once its copy is in the folder `savedIn`, and before the original goes. */
export type OnDisplace = (path: string, savedIn: string) => void;

export async function displace(
  root: string,
  path: string,
  savedIn: string,
  onDisplace?: OnDisplace,
): Promise<void> {
  const stats = lstatSync(locate(root, path));
  // A pipe or a socket cannot be copied, and holds nothing to lose.
  if (stats.isDirectory() || isStorable(stats)) {
    copyMissing(`${root}/${path}`, `${savedIn}/${path}`);
    const above = [dirname(savedIn), savedIn, ...foldersAbove(path).map((folder) => `${savedIn}/${folder}`)];
    await flush([...above, ...filesAndFolders(`${savedIn}/${path}`)].map(toBytes));
    onDisplace?.(path, savedIn);
  }
  rmSync(locate(root, path), { recursive: true });
}

function filesAndFolders(path: string): string[] {
  const stats = lstatSync(toBytes(path));
  if (stats.isDirectory()) {
    return [path, ...namesIn(path).flatMap((name) => filesAndFolders(`${path}/${name}`))];
  }
  return stats.isFile() ? [path] : [];
}
