// Tells the run's changes from the user's.
import { applyChange, changedPaths } from "../../job/files.ts";
import { type LaneRecord, MAIN_LANE } from "../../journal/folds/lanes.ts";
import { snapshotOfRevision } from "../../workspace/repository/revision.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { LiveRun } from "./run.ts";

type Run = Pick<LiveRun, "ledger" | "workspace">;
type Edit = LaneRecord["edits"][number];

/** The run's change to some paths, which an edit of the user's then rewrote or took out. */
interface Overwritten {
  paths: string[];
  before: Snapshot;
  after: Snapshot;
}

/** Edits with none of the run's work between them count as one, so `git stash` and `git stash pop` cancel out. */
function editsBetween({ ledger }: Run, since: number, until: number): Edit[] {
  const edits: Edit[] = [];
  for (const edit of ledger.lane(MAIN_LANE).edits.filter(({ seq }) => seq > since && seq <= until)) {
    const last = edits.at(-1);
    if (last?.to === edit.from) last.to = edit.to;
    else edits.push({ ...edit });
  }
  return edits;
}

/** One of the run's snapshots with the user's edits since, which win wherever the two conflict. */
export async function withUserEdits(
  run: Run,
  snapshot: Snapshot,
  since = run.ledger.snapshots.get(snapshot) ?? 0,
  until = Infinity,
): Promise<{ tree: Snapshot; conflicts: string[]; overwritten: Overwritten[] }> {
  const { workspace } = run;
  const conflicts = new Set<string>();
  const overwritten: Overwritten[] = [];
  let tree = snapshot;
  for (const edit of editsBetween(run, since, until)) {
    const carried = await applyChange(workspace, edit, tree, "change");
    const left = new Set(await changedPaths(workspace, carried.tree, edit.to));
    const paths = (await changedPaths(workspace, tree, edit.from)).filter((path) => !left.has(path));
    if (paths.length > 0) overwritten.push({ paths, before: tree, after: edit.from });
    tree = carried.tree;
    for (const path of carried.conflicts) conflicts.add(path);
  }
  return { tree, conflicts: [...conflicts], overwritten };
}

/**
 * The run's own change from `start` to `now`, as two snapshots. It holds no edit of the user's. A file in which they
 * overwrote all of the run's change is as the run left it.
 */
export async function ownChange(
  run: Run,
  start: { tree: Snapshot; seq: number },
  now: Snapshot,
  until?: number,
): Promise<{ before: Snapshot; after: Snapshot }> {
  const { workspace } = run;
  const { tree, overwritten } = await withUserEdits(run, start.tree, start.seq, until);
  let [before, after] = [tree, now];
  if (overwritten.length === 0) return { before, after };

  const changed = new Set(await changedPaths(workspace, tree, now));
  for (const work of overwritten) {
    const paths = work.paths.filter((path) => !changed.has(path));
    before = await workspace.overlay(before, work.before, paths);
    after = await workspace.overlay(after, work.after, paths);
  }
  return { before, after };
}

/** The paths that `undo` would put back, as of the run's last look at the user's files. */
export async function leftInFiles(run: Run): Promise<string[]> {
  const { start } = run.ledger;
  if (start.isolate) return [];
  const { tree } = await withUserEdits(run, start.tree, start.seq);
  return changedPaths(run.workspace, tree, run.ledger.lane(MAIN_LANE).tree);
}

/** The paths of a change of the run's that `now` has as they were without it, or as `git stash` leaves them. */
export async function takenOut(
  { ledger, workspace }: Run,
  { before, after }: { before: Snapshot; after: Snapshot },
  now: Snapshot,
): Promise<string[]> {
  const edited = new Set(await changedPaths(workspace, after, now));
  const paths = (await changedPaths(workspace, before, after)).filter((path) => edited.has(path));
  if (paths.length === 0) return [];

  const { head } = ledger.start;
  const committed = (head && (await snapshotOfRevision(workspace, head))) ?? before;
  const differing = async (tree: Snapshot): Promise<Set<string>> =>
    new Set(await changedPaths(workspace, tree, now));
  const [fromBefore, fromCommitted] = [await differing(before), await differing(committed)];
  return paths.filter((path) => !fromBefore.has(path) || !fromCommitted.has(path));
}

/** One of an item's snapshots, with what landed between its own base and `base`. That wins where the two conflict. */
export function onBase(
  { ledger, workspace }: Run,
  item: string,
  snapshot: Snapshot,
  base = ledger.lane(item).base,
): ReturnType<typeof applyChange> {
  return applyChange(workspace, { from: ledger.baseOf(item, snapshot), to: base }, snapshot, "change");
}

/** What a phase that began at `before` had changed when the files were at `after`, without the user's edits. */
export async function changeOfPhase(
  run: Run,
  key: string,
  before: Snapshot,
  after: Snapshot,
): Promise<{ before: Snapshot; after: Snapshot }> {
  const phase = run.ledger.phases.get(key);
  const seq = phase?.history[0]?.seq;
  if (!phase || seq === undefined) return { before, after };
  if (phase.lane !== MAIN_LANE) {
    return {
      before: (await onBase(run, phase.lane, before, run.ledger.baseOf(phase.lane, after))).tree,
      after,
    };
  }
  return ownChange(run, { tree: before, seq }, after, run.ledger.snapshots.get(after));
}
