// A receipt for a pull request. Whatever a user or a model wrote is in a code span, where GitHub makes no link,
// image, mention or HTML of it.
import type { PhaseReceipt, Receipt } from "../journal/folds/receipt.ts";
import { count } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import { figuresOf, type Item, itemsOf, type Quote, totalsOf, verdictOf, workerOf } from "./receipt-words.ts";

/** GitHub takes 65,536 characters in a description or a comment. The rest is left for the author. */
const ROOM = { table: 20_000, details: 38_000 };

const MARKS = { good: "✓ ", bad: "✗ ", plain: "" };

const quote: Quote = (raw) => {
  const text = oneLine(raw, 300) || " ";
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return text.includes("`") ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
};

/** A table ends a cell at any bar that has no backslash before it, even in a code span. */
const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

function rowOf(phase: PhaseReceipt): string {
  const { key, attempts, changed } = phase;
  const { claims = [], checks = phase.checks } = attempts.at(-1) ?? {};
  const outOf = (good: number, all: number): string => (all > 0 ? `${good}/${all}` : "");
  return row([
    quote(key),
    verdictOf(phase),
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

/** As many lines as fit, and then how many did not. */
function fitted(lines: readonly string[], room: number): string {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length + 1) <= room);
  const rest = lines.length - kept.length;
  return (
    kept.join("\n") +
    (rest > 0 ? `\n\n${count(rest, "more line")} did not fit. The JSON receipt has everything.` : "")
  );
}

export function receiptMarkdown(receipt: Receipt): string {
  const { workflow, run, task, branch, version, after, phases } = receipt;
  const headings = [
    "Phase",
    "Result",
    "Worker",
    "Attempts",
    "True claims",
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
    `### Receipt: ${quote(workflow)}, ${verdictOf(receipt)}`,
    task && `Task: ${quote(task)}`,
    `${totalsOf(receipt)}.`,
    fitted(table, ROOM.table),
    `<details><summary>Attempts, claims and checks</summary>\n\n${fitted(details, ROOM.details)}\n\n</details>`,
    `Run ${quote(run)} of harness-kit ${quote(version)} ended on tree ${quote(after.slice(0, 10))}${branch ? `, on the branch ${quote(branch)}` : ""}.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
