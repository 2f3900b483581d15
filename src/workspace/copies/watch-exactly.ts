import { foldersAbove } from "../../paths/paths.ts";
import { type Change, type Snapshot, Workspace } from "../workspace.ts";

/** Past this many, a copy's own files are named by their new folders, since every scan tries every name. */
const MOST_NAMED = 200;

/**
 * Makes a scan of the copy give `at`. Files beyond it are the copy's own, and are no longer watched, so no
 * reset removes them and no merge takes them. Files of it that the copy's rules ignore are watched all the same.
 */
export async function watchExactly(copy: Workspace, at: Snapshot): Promise<void> {
  const now = await copy.snapshot();
  if (now === at) return;
  const changes = await copy.changes(at, now);
  const paths = (kind: Change["kind"]): string[] =>
    changes.flatMap((change) => (change.kind === kind ? change.path : []));
  const added = paths("added");
  const newFolder = (path: string): string =>
    foldersAbove(path).find((folder) => !copy.store.trees.find(at, folder)) ?? path;
  copy.watched.unwatched.push(...new Set(added.length > MOST_NAMED ? added.map(newFolder) : added));
  copy.watched.pinned = [...copy.watched.pinned, ...paths("deleted")];
  await copy.checkout(await copy.overlay(now, at, added), at);
  await copy.snapshot();
}
