// The one way in which work reaches a run's files, whether from a job's copy, a parallel item or another machine.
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
    if (onto.onDisk && merged.to !== merged.from) {
      merged.overtaken = await checkOut(onto, merged.from, merged.to);
    }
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
