import type { Ledger } from "../../journal/folds/ledger.ts";
import { formatDuration, formatUsd } from "../../text/format.ts";

const compact = (n: number): string => {
  if (n < 1000) return `${n}`;
  return n < 999_950 ? `${Number((n / 1000).toFixed(1))}k` : `${Number((n / 1e6).toFixed(2))}M`;
};

/** What has been spent, against the budget where there is one. A cost that nobody reported is not shown as 0. */
export function spendText({ spend, budget }: Ledger): string {
  const tokens = spend.inputTokens + spend.outputTokens;
  const of = (limit: number | undefined, format: (n: number) => string): string =>
    limit === undefined ? "" : ` of ${format(limit)}`;
  const cost =
    spend.knownUsd > 0 || spend.usage.usd !== null || tokens === 0
      ? formatUsd(spend.knownUsd)
      : "cost unknown";
  return [
    (tokens > 0 || budget.tokens) &&
      `${spend.usage.partial ? "at least " : ""}${compact(tokens)}${of(budget.tokens, compact)} tokens`,
    (tokens > 0 || spend.knownUsd > 0 || budget.usd) && `${cost}${of(budget.usd, formatUsd)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const timeLimit = ({ budget }: Ledger): string =>
  budget.timeMs === undefined ? "" : ` of ${formatDuration(budget.timeMs)}`;
