// Getting copies for a run's jobs and lanes.
import { noteLeftBehind } from "../../job/land-ignored.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import { additionsFolder, readAdditions } from "../../workspace/copies/additions.ts";
import { Copy, type Filling } from "../../workspace/copies/copy.ts";
import { isBuildOutput } from "../../workspace/copies/ignored-kinds.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import { restoreAdditions } from "../../workspace/copies/turn.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { type Failure, stoppedAt } from "../run/stage.ts";
import { type LiveRun, recorder } from "./run.ts";

/** A copy that is made sooner than this shows no progress. */
const PROGRESS_MS = 1000;

/** What it takes to fill a copy of `origin` for the phase `key`. */
export function fillingFor(
  run: LiveRun,
  key: string,
  origin: Workspace,
  at: Snapshot,
  signal: AbortSignal,
): Filling {
  let shownAt = Date.now();
  function onProgress(done: number, total: number): void {
    if (Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    recorder(run, key)({ type: "copy.filling", done, total });
  }
  return { origin, at, signal, onProgress };
}

/** The folder in which the latest worker of these phases worked. */
export const lastFolder = (phases: readonly PhaseRecord[]): string | undefined =>
  phases.flatMap(({ history }) => history.findLast((event) => event.type === "attempt.started") ?? []).at(-1)
    ?.cwd;

/** A copy for a whole lane, with the ignored files and packages that its `earlier` phases made. */
export async function takeForLane(
  run: LiveRun,
  filling: Filling,
  earlier: readonly PhaseRecord[],
): Promise<Copy> {
  const copy = await run.copies.take({ ...filling, preferred: lastFolder(earlier) });
  // Otherwise a file that a job begins to ignore would seem to have been deleted.
  copy.workspace.watched.pinned = await copy.workspace.paths(filling.at);
  for (const { key, outcome } of earlier) {
    if (outcome?.status === "accepted") await restoreAdditions(copy, key);
  }
  return copy;
}

/** For work that lands on a branch, which cannot take the ignored files that these phases made. */
export function noteLeftInCopies(run: LiveRun, phases: readonly PhaseRecord[]): void {
  for (const { key } of phases.filter(({ outcome }) => outcome?.status === "accepted")) {
    const folder = additionsFolder(run.journal.folder, key);
    const files = readAdditions(folder).files.filter((path) => !isBuildOutput(path));
    noteLeftBehind({ workspace: run.workspace, record: recorder(run, key) }, folder, files);
  }
}

/** The failure that an error means, if it is that of a copy. A run that is being stopped is suspended instead. */
export function copyFailure(error: unknown, { key, signal }: { key: string; signal: AbortSignal }): Failure {
  if (!(error instanceof CopyError)) throw error;
  return signal.aborted ? stoppedAt(key, signal) : { key, reason: "command", message: error.message };
}
