import { calcPrice, type PriceOptions } from "@pydantic/genai-prices";
import type { Usage } from "../../journal/events/worker-events.ts";
import { isHosted, type ModelChoice } from "./providers.ts";
import type { Finish } from "./stream.ts";

/** A cautious guess for a model that is in no table. A provider's refusal lowers it further. */
const UNKNOWN_WINDOW = { hosted: 128_000, other: 32_000 };

/** A provider of the user's own is looked up by address, so that a local model never takes a hosted one's price. */
const listing = ({ provider, baseUrl }: ModelChoice): PriceOptions =>
  isHosted(provider) ? { providerId: provider } : { providerApiUrl: baseUrl };

export const windowOf = (choice: ModelChoice): number =>
  choice.contextWindow ??
  calcPrice({}, choice.id, listing(choice))?.model.context_window ??
  UNKNOWN_WINDOW[isHosted(choice.provider) ? "hosted" : "other"];

/** OpenRouter reports the cost of any model itself. */
export const hasPrice = (choice: ModelChoice): boolean =>
  choice.provider === "openrouter" || calcPrice({}, choice.id, listing(choice)) !== null;

export function usageOf({ usage, providerMetadata }: Finish, choice: ModelChoice): Usage {
  const { total: inputTokens = 0, cacheRead, cacheWrite } = usage.inputTokens;
  const { total: outputTokens = 0 } = usage.outputTokens;
  const charged = providerMetadata?.openrouter?.cost;
  if (typeof charged === "number") return { inputTokens, outputTokens, usd: charged };
  if (inputTokens === 0) return { inputTokens, outputTokens, usd: null };

  const tokens = {
    input_tokens: Math.max(inputTokens, (cacheRead ?? 0) + (cacheWrite ?? 0)),
    output_tokens: outputTokens,
    cache_read_tokens: cacheRead ?? 0,
    cache_write_tokens: cacheWrite ?? 0,
  };
  return {
    inputTokens,
    outputTokens,
    usd: calcPrice(tokens, choice.id, listing(choice))?.total_price ?? null,
  };
}
