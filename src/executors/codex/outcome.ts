import type { NoAnswer } from "../../job/executor.ts";
import { inBrief, noAnswer } from "../failure.ts";
import { LOG_IN } from "./account.ts";

const AUTH = /^unexpected status 401\b|^Your access token could not be refreshed/;
const NO_PLAN = /^To use Codex with your ChatGPT plan/;
const NO_KEY = /^Missing environment variable/;
const OUTAGE =
  /status:? 5\d\d\b|^stream disconnected|^Connection failed|experiencing high demand|is at capacity/i;
const LIMIT =
  /hit your (usage limit|spend cap)|status:? (402|429)\b|^Quota exceeded|out of credits|rate limit (reached|exceeded)/i;

/** codex gives local time in words, with the date only when it is not today's. It drops the seconds, so we round up. */
function resetTime(message: string): string | undefined {
  const [, day, year, time] =
    /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  const date = new Date(`${day ? `${day} ${year}` : new Date().toDateString()} ${time}`);
  return Number.isNaN(date.getTime()) ? undefined : new Date(date.getTime() + 60_000).toISOString();
}

/** `message` is that of a `turn.failed` event, which is codex's own and never the model's. */
export function failureOf(message: string): NoAnswer {
  const said = inBrief(message);
  if (AUTH.test(message)) return noAnswer("auth", `codex could not log in (${said}). ${LOG_IN}`);
  if (NO_PLAN.test(message)) return noAnswer("auth", `codex is not part of this account's plan. ${said}`);
  if (NO_KEY.test(message)) return noAnswer("auth", `codex has no key for its provider. ${said}`);
  if (!LIMIT.test(message)) {
    return { ...noAnswer("worker", `codex failed: ${said}`), outage: OUTAGE.test(message) || undefined };
  }
  return { ...noAnswer("limit", `codex has reached a usage limit: ${said}`), resetsAt: resetTime(message) };
}

/** Refused patches are only in codex's log. Commands that the sandbox stopped are reported nowhere. */
export function refusedPatches(stderr: string): string[] {
  const causes = stderr.matchAll(/error=patch rejected: ([^;\n]+)/g);
  return [...new Set(Array.from(causes, ([, cause = ""]) => `apply_patch (${inBrief(cause)})`))];
}
