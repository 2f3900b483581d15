import { count, formatUsd } from "../../text/format.ts";
import type { Usage } from "../events/worker-events.ts";

/** Whether anything was reported that is worth showing. */
export const hasUsage = ({ inputTokens, outputTokens, usd }: Usage): boolean =>
  inputTokens + outputTokens + (usd ?? 0) > 0;

export function formatTokens({ inputTokens, outputTokens, partial }: Usage): string {
  const tokens = count(inputTokens + outputTokens, "token");
  if (!partial) return tokens;
  return inputTokens + outputTokens > 0 ? `at least ${tokens}` : "tokens unknown";
}

/** `knownUsd` is the part of the cost that was reported, where the whole is unknown. */
export function formatUsage(usage: Usage, knownUsd = 0): string {
  const unknown = knownUsd > 0 ? `at least ${formatUsd(knownUsd)}` : "cost unknown";
  return `${formatTokens(usage)}, ${usage.usd === null ? unknown : formatUsd(usage.usd)}`;
}
