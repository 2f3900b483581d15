// The two ways in which the harness itself moves work about.
import type { ChangeCause, JobEvent } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import type { Snapshot, Workspace } from "../workspace/workspace.ts";

export interface Site {
  workspace: Workspace;
  record: (event: JobEvent) => void;
}

export async function changedPaths(workspace: Workspace, from: Snapshot, to: Snapshot): Promise<string[]> {
  return (await workspace.changes(from, to)).map(({ path }) => path);
}

/** Changes the files on disk, once the journal says what was there. */
export async function changeFiles(
  { workspace, record }: Site,
  cause: ChangeCause,
  from: Snapshot,
  to: Snapshot,
): Promise<void> {
  const paths = await changedPaths(workspace, from, to);
  if (paths.length === 0 && cause !== "resumed") return;
  record({ type: "files.changing", cause, from, to, paths });
  await checkOut({ workspace, record }, from, to);
}

/** For a change that the journal has announced. */
export async function checkOut({ workspace, record }: Site, from: Snapshot, to: Snapshot): Promise<void> {
  const displaced = await workspace.checkout(from, to);
  if (displaced) {
    record({
      type: "notice",
      text: `Moved ${formatList(displaced.paths)} out of the way, to ${displaced.savedIn}.`,
    });
  }
}

/**
 * Makes the change `from` → `to` in `target`, with no effect on disk. Where `target` changed the same
 * lines, the whole file is taken from the side that `wins`.
 */
export async function applyChange(
  workspace: Workspace,
  { from, to }: { from: Snapshot; to: Snapshot },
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
