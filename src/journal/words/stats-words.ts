// How a row of stats reads, in the terminal and on the page.
import { count, formatUsd } from "../../text/format.ts";
import type { Dimension, Stats, StatsRow } from "../folds/stats.ts";

export const DIMENSIONS: [Dimension, ...Dimension[]] = ["executor", "model", "workflow", "phase"];

/** Such as "4 jobs in 2 runs, at least $0.15 spent". */
export function statsHeadline({ runs, spent: { usd, unpricedAttempts }, by }: Stats): string {
  const jobs = by.executor.reduce((sum, row) => sum + row.jobs, 0);
  const money = usd > 0 ? `, ${unpricedAttempts > 0 ? "at least " : ""}${formatUsd(usd)} spent` : "";
  return `${count(jobs, "job")} in ${count(runs, "run")}${money}`;
}

export const falseClaimsIn = ({ falseClaims }: StatsRow): number =>
  Object.values(falseClaims).reduce((sum, each) => sum + each, 0);

/** A share with its sample size, such as `75% (3/4)`. */
export function formatShare(part: number, whole: number): string {
  if (whole === 0) return "-";
  // 0% and 100% are kept for none and all.
  const percent = Math.round((100 * part) / whole);
  const shown = part > 0 && percent === 0 ? "<1" : part < whole && percent === 100 ? ">99" : percent;
  return `${shown}% (${part}/${whole})`;
}

export function formatSpent({ usd, pricedJobs, jobs }: StatsRow): string {
  if (usd === null) return "unknown";
  return pricedJobs < jobs ? `${formatUsd(usd)} (${pricedJobs}/${jobs} priced)` : formatUsd(usd);
}

export function formatCostPerAccepted({ usd, usdPerAccepted, pricedJobs, jobs }: StatsRow): string {
  if (usd === null) return "unknown";
  const cost = usdPerAccepted === null ? `${formatUsd(usd)} for none` : formatUsd(usdPerAccepted);
  return pricedJobs < jobs ? `${cost} (${pricedJobs}/${jobs} priced)` : cost;
}

export const formatCodes = ({ falseClaims }: StatsRow): string =>
  Object.entries(falseClaims)
    .map(([code, times]) => `${code} ${times}`)
    .join(", ");
