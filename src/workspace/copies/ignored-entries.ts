import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import type { CheckoutPaths } from "../scan/stat-index.ts";
import { pathInside } from "../store/disk.ts";
import { MODES } from "../store/trees.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { namesBelow } from "./mirror.ts";

/**
 * The outermost files and folders on the disk that a snapshot does not hold, as paths from the top of the
 * repository. They are those that git ignores, empty folders, and all that lies beside a workspace in a subfolder.
 */
export function entriesOutside({ store, place }: Workspace, snapshot: Snapshot): string[] {
  const { top, prefix } = place;
  const found: string[] = [];
  function visit(folder: string, tree: string): void {
    const listing = store.trees.list(tree);
    for (const name of namesBelow(top, folder)) {
      const entry = listing.get(name);
      if (!entry) found.push(folder + name);
      else if (entry.mode === MODES.folder) visit(`${folder}${name}/`, entry.id);
    }
  }
  visit(prefix, snapshot);

  if (projectFolder(place) === top) {
    for (const folder of foldersAbove(prefix)) {
      const beside = namesBelow(top, dirname(folder)).map((name) => join(dirname(folder), name));
      found.push(...beside.filter((path) => path !== folder));
    }
  }
  return found;
}

/** All that belongs to the project: its repository, unless that is one of the user's whole home folder. */
export const projectFolder = ({ root, top }: CheckoutPaths): string =>
  pathInside(top, homedir()) === undefined ? top : root;
