// The warnings that a budget does not hold a worker.
import type { GateContext } from "./job.ts";
import type { PastEvent } from "./progress.ts";

/** Warns of each executor once. */
export function warnOfNoPrice({ allowance, record }: GateContext, executor: string): void {
  if (allowance.unpriced.has(executor)) return;
  const text = `${executor} reports no price, so the budget in dollars cannot hold it. A budget in tokens or time can.`;
  record({ type: "notice", code: "UNPRICED", executor, text });
}

export function warnOfPartialCount({ allowance, record }: GateContext, executor: string): void {
  if (!allowance.limitsTokens?.()) return;
  const text = `${executor} does not report all of its tokens, so the budget in tokens cannot hold it. A budget in time can.`;
  record({ type: "notice", code: "UNCOUNTED", executor, text });
}

/** Adds the executor that the event warns of, if it is such a warning. */
export function noteUnpriced(unpriced: Set<string>, event: PastEvent): void {
  if (event.type === "notice" && event.code === "UNPRICED" && event.executor) unpriced.add(event.executor);
}
