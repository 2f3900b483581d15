// A backlog's receipt, as the description of its branch's pull request.
import type { Receipt } from "../journal/folds/receipt.ts";
import { firstFew } from "../journal/words/proof-words.ts";
import { type TaskRow, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { describeTrust, trustLabel } from "../journal/words/trust-words.ts";
import { capitalized } from "../text/format.ts";
import { fitted, quote, row } from "./markdown-cells.ts";
import { totalsOf } from "./receipt-words.ts";

/** GitHub takes 65,536 characters in a description. The rest is left for the author. */
const ROOM = 58_000;
const MOST_FIXED = 3;

const lines = (texts: readonly string[]): string => texts.map(quote).join("<br>");

const COLUMNS: Record<string, (task: TaskRow) => string> = {
  Task: ({ name }) => quote(name),
  Status: ({ status }) => (status === "landed" ? status : `**${status}**`),
  Checked: ({ status, trust }) => (status === "landed" && trust ? trustLabel(trust) : ""),
  // GitHub makes a link of a bare commit id.
  Commit: ({ commit }) => commit,
  "Tests fixed": ({ fixed }) => lines(firstFew(fixed, MOST_FIXED)),
  "Findings or question": ({ notes }) => lines(notes),
  Cost: ({ cost }) => cost,
  "To go on": ({ steps }) => lines(steps.map(({ command }) => command)),
};

export function backlogMarkdown(receipt: Receipt): string {
  const { run, status, branch, version, trust, tasks = [] } = receipt;
  const rows = taskRows(run, tasks);
  const columns = Object.entries(COLUMNS).filter(([, cell]) => rows.some(cell));
  const table = [
    row(columns.map(([heading]) => heading)),
    row(columns.map(() => "---")),
    ...rows.map((task) => row(columns.map(([, cell]) => cell(task)))),
  ];
  const commands = new Set(
    tasks.flatMap(({ status, proof }) => (status === "landed" && proof?.command) || []),
  );
  const blocks = [
    `### Backlog: ${tallyOf(tasks)}`,
    trust.level !== "none" && `${capitalized(describeTrust(trust))}.`,
    commands.size > 0 &&
      `Each task that this run landed is one commit, whose tree was proved with ${[...commands].map(quote).join(" or ")}.`,
    fitted(table, ROOM),
    `Run ${quote(run)} of harness-kit ${quote(version)}${branch ? ` on ${quote(branch)}` : ""} is ${status}: ${totalsOf(receipt)}.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
