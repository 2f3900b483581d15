// The one way in which work reaches a run's files, whether from a job's copy, a parallel item or another machine.
import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { JobScope } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import { placeAdditions } from "../workspace/copies/additions.ts";
import { looksLikeSource } from "../workspace/copies/ignored-kinds.ts";
import { removeTree } from "../workspace/copies/remove-tree.ts";
import { scopeFromTop } from "../workspace/copies/turn.ts";
import { createScope } from "../workspace/scope.ts";
import { type Snapshot, Workspace } from "../workspace/workspace.ts";
import { checkOut, type Site } from "./files.ts";

export interface Destination extends Site {
  /** The files now. What has changed in them is recorded as the user's. */
  currentFiles: () => Promise<Snapshot>;
  /** False for a parallel item that has no copy here, and exists only as snapshots. */
  onDisk: boolean;
}

export interface Work {
  from: Snapshot;
  to: Snapshot;
}

/** The destination's files before and after. Work that conflicts is left out whole, so no file gets markers. */
export interface Merged<Piece> extends Work {
  landed: Piece[];
  conflicts: { work: Piece; paths: string[] }[];
  /** The files in which the user saved the same lines just as the work landed. They stay as the user has them. */
  overtaken: string[];
}

interface Steps<Piece> {
  /** Tries the merged files before any reaches the disk. False refuses them. */
  retest?: (merged: Merged<Piece>) => Promise<boolean>;
  /** Records what is about to happen, so that a resume can finish it. */
  announce: (merged: Merged<Piece>) => Promise<void>;
}

/** Merges each piece in order onto the files as they are now, line by line. */
export async function land<Piece extends Work>(
  onto: Destination,
  pieces: readonly Piece[],
  { retest, announce }: Steps<Piece>,
): Promise<Merged<Piece>> {
  for (let now = await onto.currentFiles(); ;) {
    const merged = await mergeAll(onto.workspace, pieces, now);
    if (retest && merged.to !== now) {
      if (!(await retest(merged))) return merged;
      // The tests take time, in which the user may have edited.
      now = await onto.currentFiles();
      if (now !== merged.from) continue;
    }
    await announce(merged);
    if (onto.onDisk && merged.to !== merged.from)
      merged.overtaken = await checkOut(onto, merged.from, merged.to);
    return merged;
  }
}

async function mergeAll<Piece extends Work>(
  workspace: Workspace,
  pieces: readonly Piece[],
  from: Snapshot,
): Promise<Merged<Piece>> {
  const merged: Merged<Piece> = { from, to: from, landed: [], conflicts: [], overtaken: [] };
  for (const work of pieces) {
    const result = await workspace.merge(work.from, merged.to, work.to);
    if ("conflicts" in result) merged.conflicts.push({ work, paths: result.conflicts });
    else {
      merged.to = result.tree;
      merged.landed.push(work);
    }
  }
  return merged;
}

/** Brings an accepted job's new ignored files, and the packages that it installed, to the user's own files. */
export async function landAdditions(
  { workspace, record }: Site,
  folder: string,
  scope: JobScope,
): Promise<void> {
  if (!existsSync(folder)) return;
  const isInScope = scopeFromTop(workspace, createScope(scope.write, scope));
  const { files, packages, savedIn } = await placeAdditions(folder, workspace, (text) => text, isInScope);
  await removeTree(folder);
  const shown = (paths: string[]): string =>
    formatList(paths.map((path) => posix.relative(workspace.place.prefix, path)));

  const sources = files.filter(looksLikeSource);
  if (sources.length > 0) {
    record({
      type: "notice",
      code: "IGNORED_SOURCE",
      text: `Git ignores ${shown(sources)}, which the job made, and will not commit that.`,
    });
  }
  if (packages.length > 0) {
    const replaced = savedIn ? ` What that replaced is in ${savedIn}.` : "";
    record({
      type: "notice",
      code: "INSTALLED",
      text: `Brought what the job installed: ${shown(packages)}.${replaced}`,
    });
  }
}
