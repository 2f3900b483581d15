// An item's share of the run's budget, which keeps it from spending the whole.
import type { Allowance } from "../../../job/job.ts";
import { abortWith } from "../../../job/stop.ts";
import type { QueuedItem } from "../../../journal/folds/queue.ts";
import type { Budget } from "../../model.ts";
import { spentOf } from "../budget.ts";
import type { MergeQueue } from "./merge-queue.ts";

/** Items differ in cost, so each may spend this many equal parts, though never more than half of the whole. */
const EQUAL_PARTS = 3;

function shareOf({ usd, tokens, share }: Budget, items: number): Budget {
  const part = items === 1 ? 1 : Math.min(EQUAL_PARTS / items, 1 / 2);
  return {
    usd: share?.usd ?? (usd && usd * part),
    tokens: share?.tokens ?? (tokens && Math.ceil(tokens * part)),
  };
}

/** The run's allowance, narrowed to the item's share until it is closed. */
export function allowanceFor(
  { run, size }: MergeQueue,
  { spend }: QueuedItem,
): Allowance & { close(): void } {
  const share = shareOf(run.ledger.budget, size);
  const controller = new AbortController();
  function check(): void {
    const spent = spentOf(share, spend);
    if (spent === undefined) return;
    abortWith(controller, { status: "paused", reason: "budget", message: `Its share of ${spent} is spent.` });
  }
  check();
  return {
    unpriced: run.allowance.unpriced,
    signal: AbortSignal.any([run.allowance.signal, controller.signal]),
    limitsTokens: () => (share.tokens ?? run.ledger.budget.tokens) !== undefined,
    usdLeft() {
      const ofRun = run.allowance.usdLeft();
      return share.usd === undefined ? ofRun : Math.min(share.usd - spend.knownUsd, ofRun ?? Infinity);
    },
    close: run.journal.subscribe(({ type }) => type === "worker.usage" && check()),
  };
}
