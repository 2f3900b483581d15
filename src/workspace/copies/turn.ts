// One turn of a worker in a copy, as far as the files that no snapshot holds are concerned.
import { basename, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAtOrBelow } from "../../paths/paths.ts";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { type Scope, scopeFromTop } from "../scope.ts";
import type { Snapshot } from "../workspace.ts";
import { additionsFolder, placeAdditions, saveAdditions } from "./additions.ts";
import { putBack, sortTouched } from "./after-turn.ts";
import { Copy } from "./copy.ts";
import { entriesOutside } from "./ignored-entries.ts";
import { isCache, isManifest, isStaleBytecode, packageFolderOf } from "./ignored-kinds.ts";
import { copyAfresh, statsOf } from "./mirror.ts";
import type { TurnTerms } from "./rescue-ignored.ts";
import { FILE_CLOCK_LAG_MS, touchedSince } from "./touched.ts";

interface TurnEnd {
  tree: Snapshot;
  /** The watched paths that the job has changed so far. */
  changed: readonly string[];
  scope: Scope;
  signal: AbortSignal;
}

export interface OpenTurn {
  /** Undoes what must not count for the checks, and gives those paths. The rest is saved as the job's work. */
  review(end: TurnEnd): Promise<string[]>;
  /** For when the journal has the turn's files. Until then, a killed run's are saved from the copy. */
  close(): void;
}

export function openTurn(copy: Copy, key: string, before: Snapshot, scope: TurnTerms["scope"]): OpenTurn {
  const began = Date.now() - FILE_CLOCK_LAG_MS;
  const fixed = [...copy.source.named, ...copy.setUpEntries];
  return {
    review: (end) => review(copy, key, began, before, end),
    close: copy.slot.beginTurn({ key, before, began, scope, fixed }),
  };
}

async function review(
  copy: Copy,
  key: string,
  began: number,
  before: Snapshot,
  { tree, changed, scope, signal }: TurnEnd,
): Promise<string[]> {
  const { workspace, owner } = copy;
  const { mirror, named, at } = copy.source;
  const { top, prefix } = workspace.place;
  const entries = entriesOutside(workspace, tree).filter((path) => basename(path) !== ".git");
  const touched = await touchedSince(workspace.store, top, entries, began);
  const manifestChanged = changed.some((path) => isManifest(path) && scope.allows(path));

  // What the set-up made is the copy's own, except for packages that the worker has now installed there.
  const mayHoldInstalls = (path: string): boolean =>
    manifestChanged && packageFolderOf(path) !== undefined && !isStaleBytecode(path);
  const { tampered, additions } = sortTouched({
    mirror: { ...mirror, skips: (path) => mirror.skips?.(path) === true && !mayHoldInstalls(path) },
    touched,
    given: copy.ignored.entries.filter((path) => !changed.includes(path.slice(prefix.length))),
    givenAt: at,
    manifestChanged,
    isFixed: (path) => !path.startsWith(prefix) || named.some((it) => isAtOrBelow(path, it)),
    isInScope: scopeFromTop(workspace.place, scope),
  });
  const undone = await putBack(mirror, tampered);
  await saveAdditions(additionsFolder(owner.runFolder, key), { from: top, relocate: copy.toHome }, additions);

  const spoiled = spoiledSetUp(copy, manifestChanged ? [] : touched);
  if (spoiled.length > 0) {
    // The set-up is not confined, so it must run none of the worker's code.
    await workspace.checkout(tree, before);
    for (const entry of spoiled) await copyAfresh({ ...mirror, skips: isStaleBytecode }, entry);
    await copy.setUp(before, signal);
    await workspace.checkout(before, tree);
  }
  return [...spoiled, ...undone].map((path) => posix.relative(prefix, path));
}

/** What `fork.setup` made and the worker removed or edited. The user has no version of it, so it is made again. */
function spoiledSetUp(copy: Copy, touched: readonly string[]): string[] {
  const { top } = copy.workspace.place;
  if (copy.setUpEntries.length === 0) return [];
  // A folder is touched by what is added to it, which shows by itself, and by a deletion, which does not.
  const addedTo = new Set(touched.map((path) => posix.dirname(path)));
  const isGuarded = (path: string): boolean =>
    (packageFolderOf(path) !== undefined || isEnvFile(path)) && !isCache(path) && !addedTo.has(path);
  const edited = touched.filter(isGuarded).flatMap((path) => copy.setUpEntryOf(path) ?? []);
  return [...new Set([...edited, ...copy.setUpEntries.filter((path) => !statsOf(top, path))])];
}

/** Gives a copy the ignored files and packages that a job made in an earlier one. */
export async function restoreAdditions(copy: Copy, key: string): Promise<void> {
  const { files, packages } = await placeAdditions(
    additionsFolder(copy.owner.runFolder, key),
    copy.workspace,
    copy.toCopy,
    () => true,
  );
  if (files.length + packages.length > 0) await sleep(FILE_CLOCK_LAG_MS);
}
