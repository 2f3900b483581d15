// A run's changes as patches. Nothing here writes, so it works beside a live run.
import { changedPaths } from "../../job/files.ts";
import type { JournalEvent } from "../../journal/events/events.ts";
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { isWithin, Ledger } from "../../journal/folds/ledger.ts";
import type { QueuedItem } from "../../journal/folds/queue.ts";
import type { Trees } from "../../proof/sides/sides.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { changeOfPhase, ownChange } from "../../workflow/live/user-edits.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withWorkspace } from "./with-workspace.ts";

export interface DiffOptions {
  /** A phase's key, its name for the last phase of that name, or a task's id or key. */
  phase?: string | undefined;
  /** What the harness took out of the files, or kept from them, instead of what it accepted. */
  rejected?: boolean | undefined;
  /** With `rejected`: only what this event took out. */
  seq?: number | undefined;
}

export function diffOfRun({ folder, start }: RunEntry, options: DiffOptions): Promise<string> {
  return withWorkspace(start.workspace, async (workspace) => {
    const { events } = readJournal(journalPath(folder));
    const { before, after } = await comparedTrees(workspace, events, new Ledger(events), options);
    return workspace.diff(before, after);
  });
}

/** The two snapshots between which the wanted change lies. */
export async function comparedTrees(
  workspace: Workspace,
  events: readonly JournalEvent[],
  ledger: Ledger,
  { phase, rejected, seq }: DiffOptions,
): Promise<Trees> {
  const task = taskOf(ledger, phase);
  const key = phase === undefined ? undefined : keyOf(ledger, phase);

  // A task whose job failed has nothing but the work that was saved.
  const own = task && ledger.items.get(task.key);
  if (own && own.base !== own.tree && !rejected) return { before: own.base, after: own.tree };
  if (rejected || task) {
    const wanted = savedWork(events, ledger).filter(
      (work) =>
        (seq === undefined || work.seq === seq) &&
        (key === undefined || isWithin(work.key, key) || isWithin(key, work.key)),
    );
    // One patch, with the latest saved version of each file.
    let [without, holding] = [ledger.start.tree, ledger.start.tree];
    for (const work of wanted) {
      const paths = await changedPaths(workspace, work.without, work.holding);
      without = await workspace.overlay(without, work.without, paths);
      holding = await workspace.overlay(holding, work.holding, paths);
    }
    return { before: without, after: holding };
  }

  const record = key === undefined ? undefined : ledger.phases.get(key);
  if (record?.stop) return { before: record.stop.before, after: record.stop.after };
  if (record?.outcome && record.kind !== "group" && record.kind !== "use") {
    const { before = record.before, after = before, changed } = record.outcome;
    return { before, after: await workspace.overlay(before, after, changed) };
  }
  if (record) {
    const end = record.outcome ? (record.outcome.after ?? record.before) : ledger.lane(record.lane).tree;
    return changeOfPhase({ ledger, workspace }, record.key, record.before, end);
  }
  return ownChange({ ledger, workspace }, ledger.start, ledger.lane(MAIN_LANE).tree);
}

const taskOf = ({ queue }: Ledger, name: string | undefined): QueuedItem | undefined =>
  [...queue.values()].find(({ id, key }) => id === name || key === name);

/** The key of the task or the phase that `DiffOptions.phase` names. */
export function keyOf(ledger: Ledger, phase: string): string {
  const task = taskOf(ledger, phase);
  if (task) return task.key;
  const keys = [...ledger.phases.keys()];
  const key = keys.includes(phase) ? phase : keys.findLast((each) => each.endsWith(`/${phase}`));
  if (key === undefined) {
    throw new UsageError(
      `Run ${ledger.start.run} has no phase ${JSON.stringify(phase)}${suggest(phase, keys)}`,
    );
  }
  return key;
}

function savedWork(
  events: readonly JournalEvent[],
  ledger: Ledger,
): { key: string; seq: number; without: string; holding: string }[] {
  return events.flatMap((event) => {
    const { seq } = event;
    if (event.type === "files.changing" && event.cause !== "resumed" && event.cause !== "wiped") {
      return [{ key: event.key, seq, without: event.to, holding: event.from }];
    }
    if (event.type === "merge.rejected") {
      return [{ key: event.key, seq, without: event.from, holding: event.to }];
    }
    if (event.type !== "items.merged") return [];
    return event.conflicts.flatMap(({ item }) => {
      const lane = ledger.items.get(item);
      return lane?.conflicts ? [{ key: item, seq, without: lane.base, holding: lane.tree }] : [];
    });
  });
}
