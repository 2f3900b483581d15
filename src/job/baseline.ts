import type { Snapshot } from "../workspace/workspace.ts";
import { applyChange } from "./files.ts";
import type { Gate } from "./gate-state.ts";

/**
 * Takes the files as they are now, `tree`, and records that what changed since the job last saw them is not the
 * worker's doing. The user's changes survive a rejection too, and those of the job's own server do not.
 */
export async function adoptEdits(
  { job, workspace, progress, record }: Gate,
  tree: Snapshot,
  by: "user" | "server" = "user",
): Promise<void> {
  const edited = async (target: Snapshot): Promise<Snapshot> =>
    (await applyChange(workspace, { from: progress.tree, to: tree }, target, "change")).tree;
  record({
    type: "job.started",
    before: by === "user" ? await edited(progress.before) : progress.before,
    baseline: await edited(progress.baseline),
    tree,
    base: job.base,
    scope: job.scope,
    checks: job.checks,
    serve: job.serve,
  });
}
