// A receipt for a pull request.
import type { PhaseReceipt, Receipt } from "../journal/folds/receipt.ts";
import { describeStatus, describeTrust } from "../journal/words/trust-words.ts";
import { capitalized } from "../text/format.ts";
import { fitted, quote, row } from "./markdown-cells.ts";
import { commitItem, figuresOf, type Item, itemsOf, openItems, totalsOf, workerOf } from "./receipt-words.ts";

/** GitHub takes 65,536 characters in a description or a comment. The rest is left for the author. */
const ROOM = { open: 8000, table: 16_000, details: 34_000 };

const MARKS = { good: "✓ ", bad: "✗ ", plain: "" };

function rowOf(phase: PhaseReceipt): string {
  const { key, attempts, changed } = phase;
  const { claims = [], checks = phase.checks } = attempts.at(-1) ?? {};
  const outOf = (good: number, all: number): string => (all > 0 ? `${good}/${all}` : "");
  return row([
    quote(key),
    describeStatus(phase),
    workerOf(phase, quote),
    String(attempts.at(-1)?.attempt ?? ""),
    outOf(claims.filter(({ status }) => status === "PASS").length, claims.length),
    outOf(checks.filter(({ ok }) => ok).length, checks.length),
    String(changed.length || ""),
    figuresOf(phase),
  ]);
}

const listed = (items: Item[], margin: string): string[] =>
  items.flatMap(({ tone, text, items: inner = [] }) => [
    `${margin}- ${MARKS[tone]}${text}`,
    ...listed(inner, `${margin}  `),
  ]);

export function receiptMarkdown(receipt: Receipt): string {
  const { workflow, run, task, branch, version, after, trust, commit, phases } = receipt;
  const headings = [
    "Phase",
    "Result",
    "Worker",
    "Attempts",
    "True quotes",
    "Checks",
    "Files",
    "Time and cost",
  ];
  const table = [row(headings), row(headings.map(() => "---")), ...phases.map(rowOf)];
  const details = phases.flatMap((phase) => {
    const items = itemsOf(phase, quote);
    return items.length > 0 ? listed([{ tone: "plain", text: `**${quote(phase.key)}**`, items }], "") : [];
  });
  const blocks = [
    `### Receipt: ${quote(workflow)}, ${describeStatus(receipt)}`,
    task && `Task: ${quote(task)}`,
    trust.level !== "none" && `${capitalized(describeTrust(trust))}.`,
    commit && listed([commitItem(commit, quote)], "").join(""),
    trust.openCount > 0 && `**Still open**\n\n${fitted(listed(openItems(trust, quote), ""), ROOM.open)}`,
    `${totalsOf(receipt)}.`,
    fitted(table, ROOM.table),
    `<details><summary>Attempts, quotes, checks and proofs</summary>\n\n${fitted(details, ROOM.details)}\n\n</details>`,
    `Run ${quote(run)} of harness-kit ${quote(version)} ended on tree ${quote(after.slice(0, 10))}${branch ? `, on the branch ${quote(branch)}` : ""}.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
