// What a receipt says, for the terminal and for Markdown alike.
import type { Claim } from "../journal/events/job-events.ts";
import type { Proof } from "../journal/events/proof.ts";
import type { Usage } from "../journal/events/worker-events.ts";
import type { CheckResult } from "../journal/folds/attempts.ts";
import type { PhaseReceipt, Receipt } from "../journal/folds/receipt.ts";
import { describeProof, firstFew, titleOf } from "../journal/words/proof-words.ts";
import { formatUsage } from "../journal/words/usage.ts";
import { count, formatDuration } from "../text/format.ts";
import { isRecord } from "../verify/claims.ts";
import { citedPlace } from "../verify/report/feedback.ts";

/** Makes a text of a user's or a model's safe to show. All such text passes through it. */
export type Quote = (text: string) => string;

export interface Item {
  tone: "good" | "bad" | "plain";
  text: string;
  items?: Item[];
}

const joined = (parts: readonly (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(", ");

const spent = (usage: Usage, knownUsd = 0): string =>
  usage.inputTokens + usage.outputTokens > 0 ? formatUsage(usage, knownUsd) : "cost unknown";

export const verdictOf = ({
  status,
  reason,
  verified,
}: Pick<PhaseReceipt, "reason" | "verified"> & { status: string }): string =>
  reason
    ? `${status} (${reason})`
    : status === "accepted" && verified === false
      ? "accepted, unverified"
      : status;

export const workerOf = (
  { executor, model }: Pick<PhaseReceipt, "executor" | "model">,
  quote: Quote,
): string => joined([executor && quote(executor), model && quote(model)]);

export function totalsOf({ facts, absent, earlier, phases, elapsedMs, usage, knownUsd }: Receipt): string {
  const attempts = phases.flatMap((phase) => phase.attempts);
  const rejected = attempts.filter(({ result }) => result === "rejected").length;
  const standing = facts.length + absent.length;
  return joined([
    `${count(standing, "claim")} true of the final files`,
    earlier.length > 0 && `${earlier.length} of earlier ones`,
    rejected > 0 && `${count(rejected, "attempt")} rejected`,
    formatDuration(elapsedMs),
    attempts.length > 0 && spent(usage, knownUsd),
  ]);
}

export const figuresOf = ({ attempts, usage, elapsedMs }: PhaseReceipt): string =>
  joined([formatDuration(elapsedMs), attempts.length > 0 && spent(usage)]);

function claimItem({ fact, status, code, error }: Claim, quote: Quote): Item {
  const place = quote(citedPlace(fact));
  if (status === "FAIL") return { tone: "bad", text: `${place} ${quote(`${code}: ${error}`)}` };
  const point = isRecord(fact) && typeof fact.claim === "string" ? ` ${quote(fact.claim)}` : "";
  return { tone: "good", text: place + point };
}

function checkItem({ command, expect, ok, exitCode, tree }: CheckResult, quote: Quote): Item {
  const ending = joined([
    exitCode === null ? "was stopped" : `exit ${exitCode}`,
    expect === "fail" && "expected to fail",
  ]);
  return {
    tone: ok ? "good" : "bad",
    text: `${quote(command)} ${ending}, on tree ${quote(tree.slice(0, 10))}`,
  };
}

function proofItem(proof: Proof, quote: Quote): Item {
  const { command, verdict, fixed, edited, marks, findings } = proof;
  const plain = (lead: string, texts: string[]): Item[] =>
    firstFew(texts, 20).map((text) => ({ tone: "plain", text: `${lead} ${quote(text)}` }));
  return {
    tone: ({ holds: "good", look: "plain", fails: "bad" } as const)[verdict],
    text: `Proof by ${quote(command)} · ${describeProof(proof)}`,
    items: [
      ...findings.map((finding): Item => ({
        tone: finding.level === "error" ? "bad" : "plain",
        text: `${quote(titleOf(finding))} ${quote(finding.message)}${finding.why ? ` The worker says: ${quote(finding.why)}` : ""}`,
      })),
      ...plain("Fixed", fixed),
      ...plain(
        "Edited",
        edited.map(({ test }) => test),
      ),
      ...plain(
        "Marked",
        marks.map(({ file, line, text }) => `${file}:${line} ${text}`),
      ),
    ],
  };
}

function attemptItem(attempt: PhaseReceipt["attempts"][number], quote: Quote): Item {
  const { claims, checks, proof, faults, message, result, usage, elapsedMs } = attempt;
  // False claims, failed checks and findings speak for themselves.
  const others = faults.filter(
    ({ reason, claim }) => reason !== "checks" && reason !== "tests" && claim === undefined,
  );
  return {
    tone: "plain",
    text: `Attempt ${attempt.attempt} ${result}: ${joined([workerOf(attempt, quote), formatDuration(elapsedMs), spent(usage)])}`,
    items: [
      ...claims.map((claim) => claimItem(claim, quote)),
      ...checks.map((check) => checkItem(check, quote)),
      ...(proof ? [proofItem(proof, quote)] : []),
      ...others.map((fault): Item => ({ tone: "bad", text: quote(fault.message) })),
      ...(message ? [{ tone: "bad", text: quote(message) } as const] : []),
    ],
  };
}

const DECISIONS = { approve: "Approved", reject: "Sent back", answer: "Answered" };

export function itemsOf(phase: PhaseReceipt, quote: Quote): Item[] {
  const { command, exitCode, status, attempts, checks, changed, approvals, message, before } = phase;
  const items = [
    ...attempts.map((each) => attemptItem(each, quote)),
    ...checks.map((each) => checkItem(each, quote)),
  ];
  if (command !== undefined && exitCode !== undefined) {
    items.push(checkItem({ command, exitCode, expect: "pass", ok: exitCode === 0, tree: before }, quote));
  }
  if (phase.confined === false) items.push({ tone: "plain", text: "Not confined: it ran with no sandbox." });
  if (message) items.push({ tone: status === "failed" ? "bad" : "plain", text: quote(message) });
  if (changed.length > 0) items.push({ tone: "plain", text: `Changed ${changed.map(quote).join(", ")}` });
  for (const { decision, by, at, text } of approvals) {
    const who = by === "person" ? "a person" : quote(by);
    items.push({
      tone: "plain",
      text: `${DECISIONS[decision]} by ${who} at ${quote(at)}${text && `: ${quote(text)}`}`,
    });
  }
  return items;
}
