// Puts an item's work on what has landed meanwhile, and hands it back to the worker that can mend it.
import { conflictFault } from "../../../job/conflict.ts";
import type { Fault } from "../../../journal/events/job-events.ts";
import type { PhaseRecord } from "../../../journal/folds/ledger.ts";
import { formatList } from "../../../text/format.ts";
import { createScope } from "../../../workspace/scope.ts";
import type { Snapshot } from "../../../workspace/workspace.ts";
import { recorder } from "../run.ts";
import { onBase } from "../user-edits.ts";
import type { MergeQueue } from "./merge-queue.ts";

const MOST_NAMED = 20;

/** Why an item did not land. */
export interface Refusal {
  /** The files in which it conflicts. */
  conflicts: string[];
  /** All else that its worker must mend. */
  faults: Fault[];
}

/** Gives false if no job of the item has changed a file, so that there is nobody to hand it to. */
export async function sendBack(queue: MergeQueue, item: string, refusal: Refusal): Promise<boolean> {
  const { ledger, workspace } = queue.run;
  const job = whoMends(queue, item, refusal.conflicts);
  const { before, after } = job?.outcome ?? {};
  if (!job || !before || !after) return false;

  const base = ledger.lane(queue.lane.name).tree;
  const [without, work] = [
    await onBase(queue.run, item, before, base),
    await onBase(queue.run, item, after, base),
  ];
  const conflicts = [...new Set([...work.conflicts, ...refusal.conflicts])];
  const change = { from: ledger.baseOf(item, after), to: after };
  const faults = [
    ...(conflicts.length > 0 ? [await conflictFault(workspace, change, conflicts)] : []),
    ...refusal.faults,
  ];
  recorder(
    queue.run,
    job.key,
  )({
    type: "item.returned",
    item,
    base,
    before: await workspace.overlay(without.tree, base, conflicts),
    tree: await workspace.overlay(work.tree, base, conflicts),
    faults,
    meanwhile: landedSince(queue, ledger.lane(item).base),
  });
  return true;
}

/** For an item that goes on after a stop. One that conflicts stays as it is, until it comes to land. */
export async function catchUp(queue: MergeQueue, item: string): Promise<void> {
  const { run, lane, visit } = queue;
  const [own, base] = [run.ledger.lane(item), run.ledger.lane(lane.name).tree];
  if (own.base === base) return;
  const { tree, conflicts } = await onBase(run, item, own.tree, base);
  if (conflicts.length === 0) recorder(run, visit.key)({ type: "item.moved", item, base, tree });
}

/** The last job that changed files and may write all of these, or else the first that changed one of them. */
function whoMends({ run }: MergeQueue, item: string, paths: readonly string[]): PhaseRecord | undefined {
  const writers = run.ledger
    .within(item)
    .filter(
      ({ kind, lane, outcome }) =>
        kind === "job" && lane === item && outcome?.status === "accepted" && outcome.changed.length > 0,
    );
  function mayWriteAll({ history }: PhaseRecord): boolean {
    const scope = history.findLast((event) => event.type === "job.started")?.scope;
    return scope !== undefined && paths.every((path) => createScope(scope.write, scope).allows(path));
  }
  return (
    writers.findLast(mayWriteAll) ??
    writers.find(({ outcome }) => outcome?.changed.some((path) => paths.includes(path)))
  );
}

/** The latest items to have landed since the files were `base`, a line each. */
function landedSince({ landed }: MergeQueue, base: Snapshot): string[] {
  const since = landed.items.slice(landed.items.findLastIndex(({ tree }) => tree === base) + 1);
  return since
    .slice(-MOST_NAMED)
    .map(({ ticket, paths }) => `${ticket.title} (${formatList(paths, MOST_NAMED)})`);
}
