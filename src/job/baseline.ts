import type { Snapshot } from "../workspace/workspace.ts";
import { applyChange, changedPaths } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import { isBlocked } from "./progress.ts";
import { relocateCommands } from "./relocate.ts";

/**
 * Takes the files as they are now, `tree`, and records that what changed since the job last saw them is not the
 * worker's doing. The user's changes survive a rejection too, and those of the job's own server do not.
 */
export async function adoptEdits(
  { job, workspace, copy, confinement, progress, record }: Gate,
  tree: Snapshot,
  by: "user" | "server" = "user",
): Promise<void> {
  const edited = async (target: Snapshot): Promise<Snapshot> =>
    (await applyChange(workspace, { from: progress.tree, to: tree }, target, "change")).tree;
  const { checks, tests, serve } = copy ? relocateCommands(job, copy.toHome) : job;
  const wasBlocked = by === "user" && isBlocked(progress);
  record({
    type: "job.started",
    before: by === "user" ? await edited(progress.before) : progress.before,
    baseline: await edited(progress.baseline),
    tree,
    edited: wasBlocked ? await changedPaths(workspace, progress.tree, tree) : undefined,
    base: job.base,
    scope: job.scope,
    // They may be run again, in another copy.
    checks,
    tests,
    serve,
    confined: job.chat ? undefined : confinement.confined,
  });
}
