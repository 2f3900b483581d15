// `--isolate`: the whole run in one copy, and its result on a new branch.
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import type { Failure } from "../run/stage.ts";
import { copyFailure, fillingFor, noteLeftInCopies, takeForLane } from "./copies.ts";
import { type IsolatedResult, leaveOnBranch } from "./result-branch.ts";
import { type Lane, type LiveRun } from "./run.ts";

export async function runIsolated(
  run: LiveRun,
  signal: AbortSignal,
  walk: (lane: Lane) => Promise<Failure | undefined>,
): Promise<IsolatedResult> {
  const { ledger, workspace } = run;
  const tree = (): string => ledger.lane(MAIN_LANE).tree;
  let taken: Promise<Copy> | undefined;
  const copy = (): Promise<Copy> =>
    (taken ??= takeForLane(run, fillingFor(run, "", workspace, tree(), signal), [...ledger.phases.values()]));
  try {
    const failure = await walk({
      name: MAIN_LANE,
      isCopy: true,
      copy,
      workspace: async () => (await copy()).workspace,
    });
    if (failure) return { failure };
  } catch (error) {
    return { failure: copyFailure(error, { key: "", signal }) };
  }

  noteLeftInCopies(run, [...ledger.phases.values()]);
  return leaveOnBranch(run);
}
