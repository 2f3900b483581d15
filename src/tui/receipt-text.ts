import { isWithin } from "../journal/folds/ledger.ts";
import type { Receipt } from "../journal/folds/receipt.ts";
import { taskTable } from "../journal/words/task-text.ts";
import { nameOf, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { oneLine } from "../text/text.ts";
import type { Paint } from "./paint.ts";
import { figuresOf, type Item, itemsOf, type Quote, totalsOf, verdictOf } from "./receipt-words.ts";

const quote: Quote = (text) => oneLine(text, 300);

export function receiptText(receipt: Receipt, paint: Paint): string {
  const marks = { good: paint("green", "✓ "), bad: paint("red", "✗ "), plain: "" };
  const listed = (items: Item[], margin: string): string[] =>
    items.flatMap(({ tone, text, items: inner = [] }) => [
      margin + marks[tone] + text,
      ...listed(inner, `${margin}  `),
    ]);

  const { workflow, run, task, branch, started, phases, tasks } = receipt;
  const head = [
    paint("bold", `${quote(workflow)}: run ${quote(run)}, ${verdictOf(receipt)}`),
    ...(task ? [`Task: ${quote(task)}`] : []),
    ...(branch ? [`Branch: ${quote(branch)}`] : []),
    `Started ${quote(started)}; ${totalsOf(receipt)}`,
  ];
  const sections = phases.map((phase) => {
    const owner = tasks?.find(({ key }) => isWithin(phase.key, key));
    return [
      `${paint("bold", `▸ ${quote(phase.key)}`)} ${verdictOf(phase)} ${paint("dim", `· ${figuresOf(phase)}`)}`,
      ...(owner ? [`  Task: ${quote(nameOf(owner))}`] : []),
      ...listed(itemsOf(phase, quote), "  "),
    ];
  });
  const table = tasks
    ? [[paint("bold", tallyOf(tasks)), taskTable(taskRows(run, tasks), paint).trimEnd()]]
    : [];
  return [head, ...table, ...sections].map((lines) => `${lines.join("\n")}\n`).join("\n");
}
