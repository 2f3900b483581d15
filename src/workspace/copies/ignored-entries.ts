import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { foldersAbove } from "../../paths/paths.ts";
import type { CheckoutPaths } from "../scan/stat-index.ts";
import { pathInside } from "../store/disk.ts";
import { MODES } from "../store/trees.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { namesBelow, statsOf } from "./mirror.ts";
import { COARSEST_TIME_MS } from "./touched.ts";

interface Folder {
  tree: string;
  changedAt: number;
  outside: string[];
  /** The path and the tree of each folder in it that the snapshot holds. */
  inner: [string, string][];
}

/** Each job asks three times, and few folders have changed in between. */
const lastRead = new WeakMap<Workspace, Map<string, Folder>>();

/**
 * The outermost files and folders on the disk that a snapshot does not hold, as paths from the top of the
 * repository. They are those that git ignores, empty folders, and all that lies beside a workspace in a subfolder.
 */
export function entriesOutside(workspace: Workspace, snapshot: Snapshot): string[] {
  const { store, place } = workspace;
  const { top, prefix } = place;
  const known = lastRead.get(workspace) ?? new Map<string, Folder>();
  lastRead.set(workspace, known);

  function read(folder: string, tree: string): Folder {
    const changedAt = statsOf(top, folder)?.ctimeMs ?? 0;
    const last = known.get(folder);
    if (last?.tree === tree && last.changedAt === changedAt) return last;
    const fresh: Folder = { tree, changedAt, outside: [], inner: [] };
    const listing = store.trees.list(tree);
    for (const name of namesBelow(top, folder)) {
      const entry = listing.get(name);
      if (!entry) fresh.outside.push(folder + name);
      else if (entry.mode === MODES.folder) fresh.inner.push([`${folder}${name}/`, entry.id]);
    }
    // One that has only just changed could change again with no new time.
    if (changedAt < Date.now() - COARSEST_TIME_MS) known.set(folder, fresh);
    return fresh;
  }

  const found: string[] = [];
  const folders: Folder["inner"] = [[prefix, snapshot]];
  // The loop also visits the folders that are added on the way.
  for (const [folder, tree] of folders) {
    const { outside, inner } = read(folder, tree);
    for (const path of outside) found.push(path);
    for (const each of inner) folders.push(each);
  }

  if (projectFolder(place) === top) {
    for (const folder of foldersAbove(prefix)) {
      const beside = namesBelow(top, dirname(folder)).map((name) => join(dirname(folder), name));
      found.push(...beside.filter((path) => path !== folder));
    }
  }
  return found;
}

/** All that belongs to the project: its repository, unless that is one of the user's whole home folder. */
export const projectFolder = ({ root, top }: Pick<CheckoutPaths, "root" | "top">): string =>
  pathInside(top, homedir()) === undefined ? top : root;
