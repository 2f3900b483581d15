// `--isolate`: the whole run in one fork, and its result on a new branch.
import { changedPaths } from "../../job/files.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { formatList } from "../../text/format.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Failure } from "../run/stage.ts";
import { ForkError, forkPool } from "./fork-pool.ts";
import { type IsolatedResult, leaveOnBranch } from "./result-branch.ts";
import { type Lane, type LiveRun, recorder } from "./run.ts";

export async function runIsolated(
  run: LiveRun,
  signal: AbortSignal,
  walk: (lane: Lane) => Promise<Failure | undefined>,
): Promise<IsolatedResult> {
  const { ledger, workspace } = run;
  const tree = (): string => ledger.lane(MAIN_LANE).tree;
  const pool = forkPool(run, () => Promise.resolve(workspace), { count: 1, start: tree(), signal });
  let fork: Promise<Workspace> | undefined;
  const checkout = await workspace.snapshot();
  try {
    const failure = await walk({
      name: MAIN_LANE,
      isFork: true,
      workspace: () => (fork ??= pool.take(tree())),
    });
    if (failure) return { failure };
  } catch (error) {
    if (!(error instanceof ForkError)) throw error;
    return { failure: error.failureAt({ key: "", signal }) };
  } finally {
    await pool.close();
    const foreign = await changedPaths(workspace, checkout, await workspace.rescan(checkout));
    if (foreign.length > 0) {
      const text = `Changed in your checkout meanwhile, by you or by a worker that left its fork: ${formatList(foreign)}.`;
      recorder(run, "")({ type: "notice", text });
    }
  }

  return leaveOnBranch(run);
}
