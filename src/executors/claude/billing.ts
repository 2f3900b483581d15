import type { Account } from "./events.ts";

const CLOUDS = new Map([
  ["bedrock", "Amazon Bedrock"],
  ["vertex", "Google Vertex AI"],
  ["foundry", "Microsoft Foundry"],
]);

/**
 * Who pays, in claude's own account of it: its settings can choose a provider, as the environment can. A key
 * wins over a subscription, which is easy to overlook.
 */
export function billingOf(
  account: Account | undefined,
  apiKeySource: string | undefined,
): string | undefined {
  const { apiProvider = "firstParty", tokenSource } = account ?? {};
  if (apiProvider !== "firstParty") return CLOUDS.get(apiProvider) ?? `provider ${apiProvider}`;
  if (apiKeySource !== "none") return apiKeySource && `API key (${apiKeySource})`;
  return tokenSource === "ANTHROPIC_AUTH_TOKEN" ? `API token (${tokenSource})` : "claude's own login";
}
