// Why an agent gave no answer. The reason comes from the protocol's errors, and never from the model's words.
import type { RequestError } from "@agentclientprotocol/sdk";
import type { NoAnswer } from "../../job/executor.ts";
import { isRecord } from "../../verify/claims.ts";
import { inBrief, noAnswer } from "../failure.ts";

const AUTH_REQUIRED = -32_000;
/** What the protocol's library makes of a reply that is not valid JSON-RPC. */
const INVALID_REPLY = -32_600;

// The protocol has no code for a limit, a refused key or an outage, so most agents pass on the provider's words.
const AUTH =
  /\b401\b|unauthori[sz]ed|authentication|(invalid|incorrect|missing) (x-)?api.?key|api.?key (is )?(not valid|invalid|missing|expired)/i;
const LIMIT =
  /\b429\b|rate.?limit|usage.?limit|too many requests|quota|resource.?exhausted|credit balance|insufficient (credits|balance|funds)/i;
const OUTAGE =
  /\b(50[0234]|529)\b|overloaded|service unavailable|internal server error|(cannot|unable to) connect|fetch failed|ECONNREFUSED/i;

export function failureOf(name: string, logIn: string, { code, message, data }: RequestError): NoAnswer {
  const detail = isRecord(data) ? (data.details ?? data.message) : data;
  const said = inBrief(typeof detail === "string" ? `${message}: ${detail}` : message);
  if (code === INVALID_REPLY && isRecord(data) && "jsonrpc" in data) {
    return noAnswer("worker", `${name} sent a reply that is not valid: ${inBrief(JSON.stringify(data))}`);
  }
  const limit = noAnswer("limit", `${name} has reached a usage limit: ${said}`);
  if (code === 429) return limit;
  if (code === AUTH_REQUIRED || code === 401 || AUTH.test(said)) {
    return noAnswer("auth", `${name} could not log in (${said}). ${logIn}`);
  }
  if (LIMIT.test(said)) return limit;
  const outage = (code >= 500 && code < 600) || OUTAGE.test(said) || undefined;
  return { ...noAnswer("worker", `${name} failed: ${said}`), outage };
}

const STOPS = new Map([
  ["cancelled", "was stopped before it answered."],
  ["refusal", "stopped because its model refused to go on."],
  ["max_turn_requests", "stopped at its own limit on requests to the model, or because it was in a loop."],
]);

/** Nothing if there is an answer for the gate to judge. A reason that we do not know is an ordinary end. */
export function earlyStop(name: string, stopReason: string, answer: string): NoAnswer | undefined {
  const why = stopReason === "max_tokens" && answer === "" ? "ran out of tokens." : STOPS.get(stopReason);
  return why === undefined ? undefined : noAnswer("worker", `${name} ${why}`);
}
