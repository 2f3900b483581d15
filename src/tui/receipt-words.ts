// What a receipt says, for the terminal and for Markdown alike.
import type { Claim } from "../journal/events/job-events.ts";
import type { Proof } from "../journal/events/proof.ts";
import type { Trust } from "../journal/events/trust.ts";
import type { Usage } from "../journal/events/worker-events.ts";
import type { CheckResult } from "../journal/folds/attempts.ts";
import type { CommitReceipt, PhaseReceipt, Receipt } from "../journal/folds/receipt.ts";
import { pointOf, quotedLines } from "../journal/words/claim-words.ts";
import { workerSays } from "../journal/words/worker-says.ts";
import { describeProof, firstFew, titleOf } from "../journal/words/proof-words.ts";
import { openLines } from "../journal/words/trust-words.ts";
import { formatUsage, hasUsage } from "../journal/words/usage.ts";
import { count, formatDuration } from "../text/format.ts";

import { citedPlace } from "../verify/report/feedback.ts";

/** Makes a text of a user's or a model's safe to show. All such text passes through it. */
export type Quote = (text: string) => string;

export interface Item {
  tone: "good" | "bad" | "plain";
  text: string;
  items?: Item[];
}

const MOST_QUOTED_LINES = 6;

const joined = (parts: readonly (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(", ");

const spent = (usage: Usage, knownUsd = 0): string =>
  hasUsage(usage) ? formatUsage(usage, knownUsd) : "cost unknown";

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

/** The tick is for the place and the quote. Under `relocate`, a quote at the wrong lines stands at the right ones. */
function claimItem({ fact, status, code, error, correction }: Claim, quote: Quote, relocated: boolean): Item {
  const standing = status === "PASS" ? fact : relocated ? correction : undefined;
  if (standing === undefined) {
    return { tone: "bad", text: `${quote(citedPlace(fact))} ${quote(`${code}: ${error}`)}` };
  }
  const [first, ...rest] = quotedLines(standing);
  const point = pointOf(fact);
  const beneath = [
    ...rest.slice(0, MOST_QUOTED_LINES - 1).map(quote),
    ...(rest.length >= MOST_QUOTED_LINES
      ? [`and ${count(rest.length - MOST_QUOTED_LINES + 1, "more line")}`]
      : []),
    ...(status === "FAIL" ? [`Corrected from ${quote(citedPlace(fact))}`] : []),
    ...(point ? [workerSays(quote(point))] : []),
  ];
  return {
    tone: "good",
    text: [citedPlace(standing), first ?? []].flat().map(quote).join("  "),
    items: beneath.map((text) => ({ tone: "plain", text })),
  };
}

/** What a person must still read. */
export const openItems = (trust: Trust, quote: Quote): Item[] =>
  openLines(trust).map((text) => ({ tone: "plain", text: quote(text) }));

const CHECKERS = {
  proof: "the proof ran on",
  checks: "its checks passed on",
  quotes: "only quotes were checked against",
};

/** Whether a commit holds the files that were checked. */
export function commitItem({ id, task, same, checkedBy, differs }: CommitReceipt, quote: Quote): Item {
  const name = `Commit ${id.slice(0, 8)}${task === null ? "" : ` of the task ${quote(task)}`}`;
  if (checkedBy === null) {
    return { tone: "bad", text: `${name} was not checked: nothing was run on its files.` };
  }
  if (same) {
    return {
      tone: checkedBy === "quotes" ? "plain" : "good",
      text: `${name} is the tree that ${CHECKERS[checkedBy]}.`,
    };
  }
  const paths = firstFew(differs.map(quote), 10).join(", ");
  return { tone: "bad", text: `${name} is not the tree that was checked. It differs in ${paths}.` };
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
        text: `${quote(titleOf(finding))} ${quote(finding.message)}${finding.why ? ` ${workerSays(quote(finding.why))}` : ""}`,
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

function attemptItem(attempt: PhaseReceipt["attempts"][number], { trust }: PhaseReceipt, quote: Quote): Item {
  const { claims, checks, proof, faults, message, result, usage, elapsedMs } = attempt;
  const relocated = result === "accepted" && !trust.open.some(({ kind }) => kind === "claim");
  // False claims, failed checks and findings speak for themselves.
  const others = faults.filter(
    ({ reason, claim }) => reason !== "checks" && reason !== "tests" && claim === undefined,
  );
  return {
    tone: "plain",
    text: `Attempt ${attempt.attempt} ${result}: ${joined([workerOf(attempt, quote), formatDuration(elapsedMs), spent(usage)])}`,
    items: [
      ...claims.map((claim) => claimItem(claim, quote, relocated)),
      ...checks.map((check) => checkItem(check, quote)),
      ...(proof ? [proofItem(proof, quote)] : []),
      ...others.map((fault): Item => ({ tone: "bad", text: quote(fault.message) })),
      ...(message ? [{ tone: "bad", text: quote(message) } as const] : []),
    ],
  };
}

const DECISIONS = { approve: "Approved", reject: "Sent back", answer: "Answered" };

export function itemsOf(phase: PhaseReceipt, quote: Quote): Item[] {
  const { command, exitCode, status, attempts, checks, proof, changed, approvals, message, before } = phase;
  const items = [
    ...attempts.map((each) => attemptItem(each, phase, quote)),
    ...checks.map((each) => checkItem(each, quote)),
    ...(proof ? [proofItem(proof, quote)] : []),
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
