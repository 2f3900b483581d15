// Tells the configuration's `notify` command how a backlog stands.
import type { JournalEvent } from "../../journal/events/events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { summarize } from "../../journal/folds/summary.ts";
import { needsPerson, tasksOf } from "../../journal/folds/tasks.ts";
import { trustOf } from "../../journal/folds/trust.ts";
import { nextSteps } from "../../journal/words/next-steps.ts";
import { taskTable } from "../../journal/words/task-text.ts";
import { tallyOf, taskRows } from "../../journal/words/task-words.ts";
import { describeTrust } from "../../journal/words/trust-words.ts";
import { describeExit } from "../../process/describe-exit.ts";
import { runProcess } from "../../process/run.ts";
import { capitalized } from "../../text/format.ts";
import { oneLine, printable } from "../../text/text.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import type { Host } from "../plan/host.ts";
import type { Session } from "./session.ts";

const TIMEOUT_MS = 30_000;

/** Notifies when a task first needs a person, and when the run has settled. A failure to is only a warning. */
export async function notifying<Result>(
  { journal, ledger }: Session,
  { command, warn }: { command: string | string[] | undefined; warn: Host["warn"] },
  work: () => Promise<Result>,
): Promise<Result> {
  if (command === undefined) return work();
  let sent = Promise.resolve();
  let hasAsked = false;
  const asks = (event: JournalEvent): boolean => {
    const task = event.type === "item.stopped" ? ledger.queue.get(event.item) : undefined;
    return task !== undefined && needsPerson(task);
  };
  journal.subscribe((event) => {
    if (event.type !== "run.settled" && (hasAsked || !asks(event))) return;
    hasAsked = true;
    const launch = {
      command,
      cwd: ledger.start.workspace,
      stdin: summaryText(ledger),
      timeoutMs: TIMEOUT_MS,
    };
    sent = sent.then(async () => {
      const exit = await runProcess(launch);
      if (exit.code !== 0) {
        warn?.(`The notify command ${describeExit(exit, TIMEOUT_MS)}. ${oneLine(exit.output, 300)}`.trim());
      }
    });
  });
  return work().finally(() => sent);
}

/** Its first line can stand alone, as a subject or a pop-up. */
function summaryText(ledger: Ledger): string {
  const { start, ending } = ledger;
  const tasks = tasksOf(ledger);
  const closing = ending
    ? [
        ending.message ?? [],
        capitalized(describeTrust(trustOf(ledger))) || [],
        nextSteps(summarize(ledger, ""), ledger),
      ].flat()
    : ["The other tasks carry on. You can answer once the run has stopped."];
  const paragraphs = [
    `Backlog ${start.run} ${ending ? `is ${ending.status}` : "needs a person"}: ${tallyOf(tasks)}`,
    taskTable(taskRows(start.run, tasks)).trimEnd(),
    closing.join("\n"),
  ];
  return `${printable(maskByLine(paragraphs.join("\n\n"))).trimEnd()}\n`;
}
