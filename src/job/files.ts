// The two ways in which the harness itself moves work about.
import type { ChangeCause, JobEvent } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import type { Snapshot, Workspace } from "../workspace/workspace.ts";

/** How often a change is merged again with files that the user keeps saving. */
const MOST_PASSES = 5;

export interface Site {
  workspace: Workspace;
  record: (event: JobEvent) => void;
}

interface TreeChange {
  from: Snapshot;
  to: Snapshot;
}

export async function changedPaths(workspace: Workspace, from: Snapshot, to: Snapshot): Promise<string[]> {
  return (await workspace.changes(from, to)).map(({ path }) => path);
}

/** Changes the files on disk, once the journal says what was there. Gives what `checkOut` gives. */
export async function changeFiles(
  { workspace, record }: Site,
  cause: ChangeCause,
  from: Snapshot,
  to: Snapshot,
): Promise<string[]> {
  const paths = await changedPaths(workspace, from, to);
  if (paths.length === 0 && cause !== "resumed") return [];
  record({ type: "files.changing", cause, from, to, paths });
  return checkOut({ workspace, record }, from, to);
}

/**
 * For a change that the journal has announced. What the user saves meanwhile is merged in. Gives the paths where
 * that conflicts, which stay as the user saved them.
 */
export function checkOut(site: Site, from: Snapshot, to: Snapshot): Promise<string[]> {
  return recordingFailure(site, { from, to }, async () =>
    (await write(site, from, to)) ? [] : mergeWithDisk(site, { from, to }),
  );
}

/** As `checkOut`, for a change that was cut short. */
export function finishChange(site: Site, { from, to }: TreeChange): Promise<string[]> {
  return recordingFailure(site, { from, to }, async () => {
    await site.workspace.clearLeftovers(from, to);
    return mergeWithDisk(site, { from, to });
  });
}

async function recordingFailure<T>(site: Site, change: TreeChange, work: () => Promise<T>): Promise<T> {
  // A copy is simply made again.
  if (site.workspace.place.isCopy) return work();
  try {
    return await work();
  } catch (error) {
    const { message } = error as Error;
    // If this fails too, the journal takes no more events, so the announcement stays its last word.
    site.record({ type: "files.unfinished", ...change, message });
    throw new Error(
      `Could not finish changing the files in ${site.workspace.root}: ${message}\nEach file is whole, old or new. To finish the change, resume the run, or repeat the undo.`,
      { cause: error },
    );
  }
}

async function mergeWithDisk(site: Site, change: TreeChange): Promise<string[]> {
  const { workspace, record } = site;
  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    const now = await workspace.rescan(change.from);
    const { tree, conflicts } = await applyChange(workspace, change, now, "target");
    if (!(await write(site, now, tree))) continue;
    record({ type: "files.finished", tree });
    if (conflicts.length > 0) {
      const text = `Kept your version of ${formatList(conflicts)}, where you edited the lines that were about to change.`;
      record({ type: "notice", code: "KEPT_YOURS", text });
    }
    return conflicts;
  }
  throw new Error("Another program keeps changing the same files.");
}

/** Gives false if it left a file alone because that is no longer as `from` has it. */
async function write({ workspace, record }: Site, from: Snapshot, to: Snapshot): Promise<boolean> {
  const edited = await workspace.checkout(from, to, (path, savedIn) =>
    record({ type: "notice", code: "DISPLACED", text: `Moved ${path} out of the way, to ${savedIn}.` }),
  );
  return edited.length === 0;
}

/**
 * Makes the change `from` → `to` in `target`, with no effect on disk. Where `target` changed the same
 * lines, the whole file is taken from the side that `wins`.
 */
export async function applyChange(
  workspace: Workspace,
  { from, to }: TreeChange,
  target: Snapshot,
  wins: "change" | "target",
): Promise<{ tree: Snapshot; conflicts: string[] }> {
  if (from === to) return { tree: target, conflicts: [] };
  if (from === target) return { tree: to, conflicts: [] };
  const merged = await workspace.merge(from, target, to);
  if ("tree" in merged) return { tree: merged.tree, conflicts: [] };

  const { conflicts } = merged;
  const [winner, loser] = wins === "change" ? [to, target] : [target, to];
  const again = await workspace.merge(from, winner, await workspace.overlay(loser, from, conflicts));
  // A file against a folder can conflict under other names than those reported.
  const tree =
    "tree" in again
      ? again.tree
      : await workspace.overlay(loser, winner, await changedPaths(workspace, from, winner));
  return { tree, conflicts };
}
