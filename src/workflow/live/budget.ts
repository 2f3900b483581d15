import type { Allowance } from "../../job/job.ts";
import { abortWith, type Stop } from "../../job/stop.ts";
import { noteUnpriced } from "../../job/unpriced.ts";
import type { Journal } from "../../journal/file/journal.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { count, formatDuration, formatUsd } from "../../text/format.ts";

const spent = (what: string): Stop => ({
  status: "paused",
  reason: "budget",
  message: `The budget of ${what} is spent.`,
});

/** Holds the run's workers to its budget in money and tokens, as their usage reaches the journal. */
export function watchBudget(journal: Journal, ledger: Ledger): Allowance {
  const controller = new AbortController();
  const check = (): void => {
    const { budget, spend } = ledger;
    const { usd = Infinity, tokens = Infinity } = budget;
    if (spend.knownUsd >= usd) abortWith(controller, spent(formatUsd(usd)));
    else if (spend.inputTokens + spend.outputTokens >= tokens) {
      abortWith(controller, spent(count(tokens, "token")));
    }
  };
  check();
  const unpriced = new Set<string>();
  journal.subscribe((event) => (event.type === "worker.usage" ? check() : noteUnpriced(unpriced, event)));
  return {
    unpriced,
    signal: controller.signal,
    usdLeft: () => (ledger.budget.usd === undefined ? undefined : ledger.budget.usd - ledger.spend.knownUsd),
  };
}

/** The deadline that the budget in time sets for work that starts now. */
export function timeLeft({ budget, spend }: Ledger): { ms: number; stop: Stop } | undefined {
  if (budget.timeMs === undefined) return undefined;
  return { ms: budget.timeMs - spend.elapsedMs, stop: spent(formatDuration(budget.timeMs)) };
}
