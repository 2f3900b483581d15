// Takes one item of a merge queue as far as it will go: through its phases, to its landing, and back if need be.
import { conflictMessage } from "../../../job/conflict.ts";
import type { QueuedItem } from "../../../journal/folds/queue.ts";
import { type Failure, type Item, stoppedAt, Suspension } from "../../run/stage.ts";
import { itemLane, recorder } from "../run.ts";
import type { ItemCopy } from "./item-copy.ts";
import { landingKey, landItem, settleLanding } from "./land-item.ts";
import { noteLanded } from "./landed.ts";
import type { MergeQueue } from "./merge-queue.ts";
import { catchUp, type Refusal, sendBack } from "./send-back.ts";
import { allowanceFor } from "./share.ts";
import { timeToRetry, waitUntil } from "./wait-for-reset.ts";

/** The last time that an item goes back, it keeps its turn, so that nothing can land before it again. */
const MOST_RETURNS = 3;

export interface Passage {
  item: QueuedItem;
  walk: Item["run"];
  copy: ItemCopy;
  signal: AbortSignal;
}

/** Records how it ended. What is thrown stops the whole run. */
export async function carryItem(queue: MergeQueue, passage: Passage): Promise<void> {
  const { item, copy } = passage;
  const record = recorder(queue.run, queue.visit.key);
  try {
    const result = await workAndLand(queue, passage).catch((error: unknown) =>
      failureFrom(queue, passage, error),
    );
    settleLanding(queue, item, typeof result === "string" ? undefined : result);
    if (result === "unchanged") {
      record({ type: "item.stopped", item: item.key, status: result, message: "It changed nothing." });
    } else if (result !== "landed") {
      const { key: phase, reason, message } = result;
      const outside = isOutside(queue, result) || undefined;
      record({ type: "item.stopped", item: item.key, status: "failed", reason, message, phase, outside });
    }
  } catch (error) {
    if (!(error instanceof Suspension) || error.stop.status === "interrupted") throw error;
    const asked = queue.run.ledger.phases.get(error.key)?.pause?.request;
    const message = asked?.reason === "question" ? asked.text : error.stop.message;
    record({ type: "item.stopped", item: item.key, ...error.stop, message, phase: error.key });
  } finally {
    await copy.release();
  }
}

async function workAndLand(queue: MergeQueue, passage: Passage): Promise<"landed" | "unchanged" | Failure> {
  const { item, copy, signal } = passage;
  const landing = { key: landingKey(item.key), item: item.key, copy, signal };
  await begin(queue, passage);
  let endTurn: (() => void) | undefined;
  try {
    for (let returns = 0; ; returns++) {
      const failure = await work(queue, passage);
      if (failure) return failure;

      endTurn ??= await queue.takeTurn();
      const result = await landItem(queue, item, landing);
      if (result === "landed") await noteLanded(queue, item);
      if (typeof result === "string" || "reason" in result) return result;
      if (returns === MOST_RETURNS || !(await sendBack(queue, item.key, result))) {
        return failureOf(landing.key, result);
      }
      if (returns + 1 < MOST_RETURNS) {
        endTurn();
        endTurn = undefined;
      }
      await refill(queue, passage);
    }
  } finally {
    endTurn?.();
  }
}

async function begin(queue: MergeQueue, passage: Passage): Promise<void> {
  const { run, lane, origin, visit, diskless } = queue;
  const { item, copy } = passage;
  if (!run.ledger.items.has(item.key)) {
    recorder(run, visit.key)({ type: "item.started", item: item.key, base: run.ledger.lane(lane.name).tree });
    // A copy takes every file that its origin's last snapshot lacks for an ignored one.
    await origin.snapshot();
    return;
  }
  // This comes before any wait, so that no new item gets the folder that its worker had.
  if (!diskless) await copy.get();
  if (!item.reopened) return;
  await catchUp(queue, item.key);
  await refill(queue, passage);
}

async function refill({ run, diskless }: MergeQueue, { item, copy }: Passage): Promise<void> {
  const { base, tree } = run.ledger.lane(item.key);
  await (diskless ? copy.release() : copy.moveTo(base, tree));
}

/** Walks the item's phases, and waits out each usage limit. Nobody is asked anything, since that would hold up the rest. */
async function work(queue: MergeQueue, { item, walk, copy, signal }: Passage): Promise<Failure | undefined> {
  const { run, visit, diskless } = queue;
  const allowance = allowanceFor(queue, item);
  const lane = itemLane(run, item.key, diskless ? undefined : copy.get);
  const stage = queue.stageOf({ ...run, allowance, person: undefined }, lane);
  try {
    for (let waits = 0; ; waits++) {
      try {
        return await walk(stage, run.ledger.lane(item.key).base, { signal });
      } catch (error) {
        if (!(error instanceof Suspension && "reason" in error.stop && error.stop.reason === "limit")) {
          throw error;
        }
        const time = timeToRetry("resetsAt" in error.stop ? error.stop.resetsAt : undefined, waits);
        const resetsAt = new Date(time).toISOString();
        recorder(
          run,
          visit.key,
        )({ type: "item.stopped", item: item.key, ...error.stop, phase: error.key, resetsAt });
        await waitUntil(run, error.key, time, signal);
      }
    }
  } finally {
    allowance.close();
  }
}

/** An error, such as a copy that cannot be made or read, fails only its own item, unless the user's files are half changed. */
function failureFrom({ run, lane }: MergeQueue, { item, signal }: Passage, error: unknown): Failure {
  if (error instanceof Suspension || run.ledger.lane(lane.name).changing?.failed) throw error;
  if (signal.aborted) return stoppedAt(item.key, signal);
  return {
    key: item.key,
    reason: "command",
    message: error instanceof Error ? error.message : String(error),
  };
}

function failureOf(key: string, { conflicts, faults: [fault] }: Refusal): Failure {
  return fault
    ? { key, reason: fault.reason, message: fault.message }
    : { key, reason: "conflict", message: conflictMessage(conflicts) };
}

/** A worker that cannot log in or dies, and a copy or a commit that cannot be made, say nothing about the work. */
function isOutside({ run }: MergeQueue, { key, reason }: Failure): boolean {
  const kind = run.ledger.phases.get(key)?.kind;
  return (
    reason === "auth" ||
    reason === "worker" ||
    (reason === "command" && kind !== "command" && kind !== "script")
  );
}
