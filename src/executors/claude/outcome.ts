import type { NoAnswer } from "../../job/executor.ts";
import { inBrief, noAnswer } from "../failure.ts";
import type { ResultEvent } from "./events.ts";

export const LOG_IN = "Run `claude auth login`, or set a valid ANTHROPIC_API_KEY.";

/** What claude said of its last failed request, apart from the result. */
export interface ApiTrouble {
  error?: string | undefined;
  resetsAt?: string | undefined;
}

/** The reason comes from status fields alone: a model can write anything, "usage limit" included. */
export function failureOf(result: ResultEvent, { error, resetsAt }: ApiTrouble): NoAnswer {
  const said = inBrief(result.result || result.errors.join(" ") || result.subtype);
  if (result.subtype === "error_max_budget_usd") return noAnswer("budget", `claude stopped: ${said}`);
  if (result.subtype === "error_max_turns") {
    return noAnswer("worker", `claude stopped: ${said}. If the job needs more, raise maxTurns.`);
  }
  if (result.api_error_status === 401 || error === "authentication_failed") {
    return noAnswer("auth", `claude could not log in (${said}). ${LOG_IN}`);
  }
  if (result.api_error_status === 429 || error === "rate_limit" || error === "billing_error") {
    return { ...noAnswer("limit", `claude has reached a usage limit: ${said}`), resetsAt };
  }
  const isDown = (result.api_error_status ?? 0) >= 500 || error === "server_error" || error === "overloaded";
  return { ...noAnswer("worker", `claude failed: ${said}`), outage: isDown || undefined };
}

const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: "Amazon Bedrock",
  CLAUDE_CODE_USE_VERTEX: "Google Vertex AI",
  CLAUDE_CODE_USE_FOUNDRY: "Microsoft Foundry",
};

/** Who pays. A key in the environment wins over a subscription, which is easy to overlook. */
export function billingOf(apiKeySource: string | undefined): string | undefined {
  const cloud = Object.entries(CLOUDS).find(([variable]) => /^(1|true)$/i.test(process.env[variable] ?? ""));
  if (cloud) return cloud[1];
  if (apiKeySource !== "none") return apiKeySource && `API key (${apiKeySource})`;
  return process.env.ANTHROPIC_AUTH_TOKEN ? "API token (ANTHROPIC_AUTH_TOKEN)" : "claude's own login";
}
