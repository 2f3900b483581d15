import { count, formatUsd } from "../../text/format.ts";
import type { Usage } from "../events/worker-events.ts";

/** `knownUsd` is the part of the cost that was reported, where the whole is unknown. */
export function formatUsage({ inputTokens, outputTokens, usd }: Usage, knownUsd = 0): string {
  const unknown = knownUsd > 0 ? `at least ${formatUsd(knownUsd)}` : "cost unknown";
  return `${count(inputTokens + outputTokens, "token")}, ${usd === null ? unknown : formatUsd(usd)}`;
}
