import type { Allowance } from "../../job/job.ts";
import { abortWith, type Stop } from "../../job/stop.ts";
import { noteUnpriced } from "../../job/unpriced.ts";
import type { Journal } from "../../journal/file/journal.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import type { Spend } from "../../journal/folds/spend.ts";
import { count, formatDuration, formatUsd } from "../../text/format.ts";
import type { Budget } from "../model.ts";

const spent = (what: string): Stop => ({
  status: "paused",
  reason: "budget",
  message: `The budget of ${what} is spent.`,
});

/** The limit in money or tokens that has been reached, if one has. */
export function spentOf({ usd = Infinity, tokens = Infinity }: Budget, spend: Spend): string | undefined {
  if (spend.knownUsd >= usd) return formatUsd(usd);
  return spend.inputTokens + spend.outputTokens >= tokens ? count(tokens, "token") : undefined;
}

/** Holds the run's workers to its budget in money and tokens, as their usage reaches the journal. */
export function watchBudget(journal: Journal, ledger: Ledger): Allowance {
  const controller = new AbortController();
  const check = (): void => {
    const limit = spentOf(ledger.budget, ledger.spend);
    if (limit !== undefined) abortWith(controller, spent(limit));
  };
  check();
  const unpriced = new Set<string>();
  journal.subscribe((event) => (event.type === "worker.usage" ? check() : noteUnpriced(unpriced, event)));
  return {
    unpriced,
    signal: controller.signal,
    limitsTokens: () => ledger.budget.tokens !== undefined,
    usdLeft: () => (ledger.budget.usd === undefined ? undefined : ledger.budget.usd - ledger.spend.knownUsd),
  };
}

/** The deadline that the budget in time sets for work that starts now. */
export function timeLeft({ budget, spend }: Ledger): { ms: number; stop: Stop } | undefined {
  if (budget.timeMs === undefined) return undefined;
  return { ms: budget.timeMs - spend.elapsedMs, stop: spent(formatDuration(budget.timeMs)) };
}
