// The wait for a usage limit to lift.
import { setTimeout as sleep } from "node:timers/promises";
import { stopOf, withDeadline } from "../../../job/stop.ts";
import { stoppedAt } from "../../run/stage.ts";
import { timeLeft } from "../budget.ts";
import type { LiveRun } from "../run.ts";

const FIRST_GUESS_MS = 5000;
const LONGEST_GUESS_MS = 15 * 60_000;
/** A timer stands still while the machine sleeps, so the clock is read this often. */
const TICK_MS = 30_000;

/** When to try again. Where the worker names no time ahead, each wait is twice as long as the one before. */
export function timeToRetry(resetsAt: string | undefined, earlierWaits: number): number {
  const named = Date.parse(resetsAt ?? "");
  return named > Date.now()
    ? named
    : Date.now() + Math.min(FIRST_GUESS_MS * 2 ** earlierWaits, LONGEST_GUESS_MS);
}

/** The run's budget in time ends the wait, as it ends any work. */
export function waitUntil(run: LiveRun, key: string, time: number, outer: AbortSignal): Promise<void> {
  return withDeadline(outer, timeLeft(run.ledger), async (signal) => {
    while (!signal.aborted && Date.now() < time) {
      await sleep(Math.min(time - Date.now(), TICK_MS), undefined, { signal }).catch(() => {});
    }
    // A group's timeout fails the item's next phase.
    if (signal.aborted && stopOf(signal).status !== "failed") stoppedAt(key, signal);
  });
}
