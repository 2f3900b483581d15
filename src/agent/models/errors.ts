// What a failed request means: try again, change the conversation, or give up.
import { oneLine } from "../../text/text.ts";
import { type FailureReason, messageOf } from "../failure.ts";
import type { ModelChoice } from "./providers.ts";

export interface Diagnosis {
  /** `shorten`, `unsign` and `trim` need a change to the conversation, after which the same request may work. */
  remedy: "retry" | "shorten" | "unsign" | "trim" | "none";
  reason: FailureReason;
  message: string;
  retryAfterMs?: number | undefined;
  /** The longest reply that the balance pays for, in tokens, where the provider has said so. */
  affordable?: number;
}

/** The fields of the SDK's `APICallError`, and of the plain objects that providers send inside a stream. */
interface ProviderError {
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
}

const TOO_LONG =
  /context.(length|window|size|limit)|(prompt|input) is too long|request_too_large|maximum number of (input )?tokens/i;
const BAD_SIGNATURE = /signature|encrypted.content|thinking.{0,30}block/i;
const NO_CREDIT = /insufficient.(quota|balance|credits)|credit balance is too low|usage limits/i;
/** OpenRouter wants the balance to cover the longest reply that the request allows. */
const CAN_AFFORD = /can only afford (\d+)/i;
/** With room for less than this, the balance is as good as spent. */
const SHORTEST_USEFUL_REPLY = 1024;
const ABOUT_IMAGES = /image|vision|multi.?modal/i;
const RATE_LIMITED = /rate.limit/i;

function retryAfterMs(headers: Record<string, string> = {}): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [
    Number(headers["retry-after-ms"] || NaN),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

export function diagnose(
  error: unknown,
  { provider, id, keyVariable, baseUrl }: ModelChoice,
  hasImages: boolean,
): Diagnosis {
  const { statusCode, responseHeaders, responseBody } = (error ?? {}) as ProviderError;
  // A stream that breaks has already had its 200.
  const status = statusCode !== undefined && statusCode >= 300 ? statusCode : undefined;
  const said = oneLine(messageOf(error) || responseBody || "", 400);
  const evidence = `${said} ${responseBody ?? (error instanceof Error ? "" : JSON.stringify(error))}`;
  const message = `${provider}/${id} at ${new URL(baseUrl).host}: ${status ? `HTTP ${status}: ` : ""}${said}`;
  const retry = { remedy: "retry", message, retryAfterMs: retryAfterMs(responseHeaders) } as const;

  const affordable = Number(CAN_AFFORD.exec(evidence)?.[1]);
  if (status === 402 && affordable >= SHORTEST_USEFUL_REPLY) return { ...retry, reason: "limit", affordable };
  if (status === 402 || NO_CREDIT.test(evidence)) return { remedy: "none", reason: "limit", message };
  if (status === 401 || status === 403) {
    return { remedy: "none", reason: "auth", message: `${message} (check ${keyVariable})` };
  }
  if (status === 429 || (!status && RATE_LIMITED.test(evidence))) return { ...retry, reason: "limit" };
  if (status === 413 || TOO_LONG.test(evidence)) return { remedy: "shorten", reason: "worker", message };
  // Nothing says beforehand which models take images. Some servers refuse one with a 500.
  if (hasImages && status && ABOUT_IMAGES.test(evidence)) {
    return { remedy: "trim", reason: "worker", message };
  }
  if (!status || status === 408 || status === 409 || status >= 500) return { ...retry, reason: "worker" };
  if (BAD_SIGNATURE.test(evidence)) return { remedy: "unsign", reason: "worker", message };
  return { remedy: hasImages ? "trim" : "none", reason: "worker", message };
}
