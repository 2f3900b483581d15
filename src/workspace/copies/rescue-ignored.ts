// Saves the ignored files that a worker made in a turn during which the harness was killed.
import { basename, relative, resolve } from "node:path";
import { isAtOrBelow } from "../../paths/paths.ts";
import { createScope, scopeFromTop } from "../scope.ts";
import type { Snapshot, Workspace } from "../workspace.ts";
import { readAdditions, saveAdditions } from "./additions.ts";
import { sortTouched } from "./after-turn.ts";
import { entriesOutside, projectFolder } from "./ignored-entries.ts";
import { relocator } from "./relocation.ts";
import { touchedSince } from "./touched.ts";

/** Plain JSON, written down before the turn. Paths are from the top of the repository. */
export interface TurnTerms {
  /** In epoch milliseconds. */
  began: number;
  scope: { write: readonly string[] } & NonNullable<Parameters<typeof createScope>[1]>;
  /** What `fork.copy` names and `fork.setup` made, which is never the worker's work. */
  fixed: readonly string[];
}

/** Packages are left out, since an install may have been cut short. `tree` is the copy's watched files. */
export async function rescueIgnored(
  folder: string,
  { home, copy, tree }: { home: Workspace; copy: Workspace; tree: Snapshot },
  { began, scope, fixed }: TurnTerms,
): Promise<void> {
  const { top, prefix } = copy.place;
  const project = projectFolder(home.place);
  const relocate = relocator([resolve(top, relative(home.place.top, project))], project);
  const entries = entriesOutside(copy, tree).filter((path) => basename(path) !== ".git");
  const isFixed = (path: string): boolean => fixed.some((outer) => isAtOrBelow(path, outer));
  const { additions } = sortTouched({
    mirror: { from: home.place.top, to: top, relocate, skips: isFixed },
    touched: await touchedSince(copy.store, top, entries, began),
    given: [],
    givenAt: began,
    manifestChanged: false,
    isFixed: (path) => !path.startsWith(prefix),
    isInScope: scopeFromTop(copy.place, createScope(scope.write, scope)),
  });
  const { manifestChanged } = readAdditions(folder);
  await saveAdditions(
    folder,
    { from: top, relocate },
    { files: additions.files, packages: [], manifestChanged },
  );
}
