// What git ignored when a run began stays ignored for the whole run, its resumes included.
import { join } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { Watch } from "../../workspace/scan/watched-files.ts";
import { readIfPresent } from "../../workspace/store/disk.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";

/**
 * `folder` is the run's, and `start` its first snapshot. The run keeps its own copy of the rules, because a later
 * snapshot of the same files replaces the workspace's record of them.
 */
export function keepFirstWatch(workspace: Workspace, folder: string, start: Snapshot): void {
  const file = join(folder, "first-watch.json");
  const saved = readIfPresent(file);
  const watch = saved ? (JSON.parse(saved.toString()) as Watch) : workspace.watchOf(start);
  if (watch && !saved) writeAtomically(file, JSON.stringify(watch));
  workspace.firstWatch = watch;
}
