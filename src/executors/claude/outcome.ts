import type { NoAnswer } from "../../job/executor.ts";
import { inBrief, noAnswer } from "../failure.ts";
import type { ResultEvent } from "./events.ts";

export const LOG_IN = "Run `claude auth login`, or set a valid ANTHROPIC_API_KEY.";

/** What claude said of its last failed request, apart from the result. */
export interface ApiTrouble {
  error?: string | undefined;
  resetsAt?: string | undefined;
}

const AUTH_ERRORS = new Set([
  "authentication_failed",
  "oauth_org_not_allowed",
  "account_on_hold",
  "verification_required",
  "cloud_credential_error",
]);
const LIMIT_ERRORS = new Set(["rate_limit", "billing_error"]);

// The API answers these with a plain 400, so only its words tell them from a bad request.
const DISABLED = /organization has been disabled|disabled organization/i;
const SPENT = /reached your specified (\w+ )?API usage limits/i;

function regainedAt(refusal: string): string | undefined {
  const [, day, time] = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(refusal) ?? [];
  const date = new Date(`${day}T${time}Z`);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** A model can write anything, "usage limit" included, so a result's text counts only beside an HTTP status. */
export function failureOf(result: ResultEvent, { error = "", resetsAt }: ApiTrouble): NoAnswer {
  const said = inBrief(result.result || result.errors.join(" ") || result.subtype);
  if (result.subtype === "error_max_budget_usd") return noAnswer("budget", `claude stopped: ${said}`);
  if (result.subtype === "error_max_turns") {
    return noAnswer("worker", `claude stopped: ${said}. If the job needs more, raise maxTurns.`);
  }
  const status = result.api_error_status;
  const refusal = (status && result.result) || "";
  if (status === 401 || AUTH_ERRORS.has(error) || DISABLED.test(refusal)) {
    return noAnswer("auth", `claude could not log in (${said}). ${LOG_IN}`);
  }
  if (status === 402 || status === 429 || LIMIT_ERRORS.has(error) || SPENT.test(refusal)) {
    return {
      ...noAnswer("limit", `claude has reached a usage limit: ${said}`),
      resetsAt: resetsAt ?? regainedAt(refusal),
    };
  }
  const isDown = (result.api_error_status ?? 0) >= 500 || error === "server_error" || error === "overloaded";
  return { ...noAnswer("worker", `claude failed: ${said}`), outage: isDown || undefined };
}
