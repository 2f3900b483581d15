import { isWithin } from "../journal/folds/ledger.ts";
import type { Receipt } from "../journal/folds/receipt.ts";
import { taskTable } from "../journal/words/task-text.ts";
import { nameOf, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { describeStatus, describeTrust } from "../journal/words/trust-words.ts";
import { capitalized } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import type { Paint } from "./paint.ts";
import {
  commitItem,
  figuresOf,
  type Item,
  itemsOf,
  openItems,
  type Quote,
  totalsOf,
} from "./receipt-words.ts";

const quote: Quote = (text) => oneLine(text, 300);

export function receiptText(receipt: Receipt, paint: Paint): string {
  const marks = { good: paint("green", "✓ "), bad: paint("red", "✗ "), plain: "" };
  const listed = (items: Item[], margin: string): string[] =>
    items.flatMap(({ tone, text, items: inner = [] }) => [
      margin + marks[tone] + text,
      ...listed(inner, `${margin}  `),
    ]);

  const { workflow, run, task, branch, started, trust, commit, phases, tasks } = receipt;
  const head = [
    paint("bold", `${quote(workflow)}: run ${quote(run)}, ${describeStatus(receipt)}`),
    ...(task ? [`Task: ${quote(task)}`] : []),
    ...(branch ? [`Branch: ${quote(branch)}`] : []),
    `Started ${quote(started)}; ${totalsOf(receipt)}`,
    ...(trust.level === "none" ? [] : [capitalized(describeTrust(trust))]),
    ...(commit ? listed([commitItem(commit, quote)], "") : []),
  ];
  const open =
    trust.openCount > 0 ? [[paint("bold", "Still open"), ...listed(openItems(trust, quote), "  ")]] : [];
  const sections = phases.map((phase) => {
    const owner = tasks?.find(({ key }) => isWithin(phase.key, key));
    return [
      `${paint("bold", `▸ ${quote(phase.key)}`)} ${describeStatus(phase)} ${paint("dim", `· ${figuresOf(phase)}`)}`,
      ...(owner ? [`  Task: ${quote(nameOf(owner))}`] : []),
      ...listed(itemsOf(phase, quote), "  "),
    ];
  });
  const table = tasks
    ? [[paint("bold", tallyOf(tasks)), taskTable(taskRows(run, tasks), paint).trimEnd()]]
    : [];
  return [head, ...open, ...table, ...sections].map((lines) => `${lines.join("\n")}\n`).join("\n");
}
