// One adapter of the AI SDK for each protocol, loaded when it is first used.
import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { httpFetch } from "../http.ts";
import { fetchWithDistinctIndexes } from "./call-indexes.ts";
import { openRouterFields } from "./openrouter.ts";
import type { ModelChoice } from "./providers.ts";

export interface Connection {
  model: LanguageModelV3;
  options?: Pick<LanguageModelV3CallOptions, "providerOptions" | "maxOutputTokens">;
}

type Body = Record<string, unknown>;

export async function connect({ provider, id, baseUrl: baseURL, apiKey }: ModelChoice): Promise<Connection> {
  if (provider === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // The SDK's own default is 4,096 tokens for a model that it does not know, too few to write a file.
    return {
      model: createAnthropic({ baseURL, apiKey, fetch: httpFetch })(id),
      options: { maxOutputTokens: 32_000 },
    };
  }
  if (provider === "openai") {
    const { createOpenAI } = await import("@ai-sdk/openai");
    // With nothing stored, reasoning comes back encrypted and the journal is the whole conversation.
    return {
      model: createOpenAI({ baseURL, apiKey, fetch: httpFetch }).responses(id),
      options: { providerOptions: { openai: { store: false } } },
    };
  }

  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const chat = createOpenAICompatible({
    // It files a call's thought signature under this name, and sends back only those under "google".
    name: "google",
    baseURL,
    apiKey,
    includeUsage: true,
    fetch: fetchWithDistinctIndexes,
    ...(provider === "deepseek" && { transformRequestBody: withReasoningOnEveryReply }),
    ...(provider === "openrouter" && openRouterFields(id)),
  });
  return { model: chat(id) };
}

/** In thinking mode DeepSeek rejects an assistant message without the field, even one that had no reasoning. */
function withReasoningOnEveryReply(body: Body): Body {
  const messages = (body.messages as Body[]).map((message) =>
    message.role === "assistant" ? { reasoning_content: "", ...message } : message,
  );
  return { ...body, messages };
}
