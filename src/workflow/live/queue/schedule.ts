// Decides which item of a merge queue starts next, and when none may.
import { stopOf } from "../../../job/stop.ts";
import type { QueuedItem } from "../../../journal/folds/queue.ts";
import { type Item, Suspension } from "../../run/stage.ts";
import { timeLeft } from "../budget.ts";
import { carryItem } from "./carry-item.ts";
import { ItemCopy } from "./item-copy.ts";
import type { MergeQueue } from "./merge-queue.ts";

/** So many failures in a row for a cause outside the work show that the next item would fail too. */
const OUTAGE = 3;

/** Works through the items, `width` at a time. Gives what keeps the rest from starting, if anything does. */
export async function schedule(
  queue: MergeQueue,
  walks: ReadonlyMap<QueuedItem, Item["run"]>,
  width: number,
): Promise<Suspension | undefined> {
  const { run, visit } = queue;
  const stopper = new AbortController();
  const signal = AbortSignal.any([visit.signal, stopper.signal]);
  const hasBegun = ({ key }: QueuedItem): boolean => run.ledger.items.has(key);
  const items = [...walks.keys()];
  const byId = new Map(items.map((item) => [item.id, item]));
  const waiting = new Map(
    [...walks]
      .filter(([item]) => !item.landed && !item.stop)
      .toSorted(([a], [b]) => Number(hasBegun(b)) - Number(hasBegun(a)))
      .map(([item, walk]) => [item, { item, walk, signal, copy: new ItemCopy(queue, item.key, signal) }]),
  );
  const running = new Map<ItemCopy, Promise<void>>();
  let halt: Suspension | undefined;
  let outsideInARow = 0;

  function mayStart(item: QueuedItem, { folder }: ItemCopy): boolean {
    if (item.landed) return false;
    // Work that is paid for can still land when the budget is spent.
    if (!hasBegun(item)) return item.after.every((id) => byId.get(id)?.landed) && !spentBudget(queue);
    return folder === undefined || ![...running.keys()].some((other) => other.folder === folder);
  }

  function noteEnd({ stop }: QueuedItem): void {
    outsideInARow = stop?.outside ? outsideInARow + 1 : 0;
    if (stop?.reason === "branch") {
      halt ??= new Suspension(visit.key, { status: "paused", reason: "branch", message: stop.message });
    } else if (stop && outsideInARow >= OUTAGE) {
      const message = `${OUTAGE} in a row failed for a cause outside their work. The last: ${stop.message}`;
      halt ??= new Suspension(visit.key, { status: "paused", reason: "outage", message });
    }
  }

  function startMore(): void {
    for (const [item, passage] of waiting) {
      if (running.size >= width || halt || signal.aborted) return;
      if (!mayStart(item, passage.copy)) continue;
      waiting.delete(item);
      const carried = carryItem(queue, passage).then(
        () => noteEnd(item),
        (error: unknown) => stopper.abort(error),
      );
      running.set(
        passage.copy,
        carried.finally(() => running.delete(passage.copy)),
      );
    }
  }

  for (startMore(); running.size > 0; startMore()) await Promise.race(running.values());
  if (stopper.signal.aborted) throw stopper.signal.reason;
  const isCutShort =
    [...waiting.keys()].some(({ landed }) => !landed) || items.some(({ stop }) => stop?.reason === "budget");
  return halt ?? (isCutShort ? spentBudget(queue) : undefined);
}

function spentBudget({ run, visit }: MergeQueue): Suspension | undefined {
  const time = timeLeft(run.ledger);
  const stop = run.allowance.signal.aborted
    ? stopOf(run.allowance.signal)
    : time && time.ms <= 0 && time.stop;
  return stop && stop.status === "paused" ? new Suspension(visit.key, stop) : undefined;
}
