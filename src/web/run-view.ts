// A run as the page draws it: its receipt, and what a receipt leaves out.
import type { EventOf, JournalEvent } from "../journal/events/events.ts";
import type { RunState } from "../journal/file/runs.ts";
import { type Attempt, type CheckResult, checkResultOf } from "../journal/folds/attempts.ts";
import type { Request } from "../journal/folds/blocked.ts";
import type { Account, Bookkeeper } from "../journal/folds/bookkeeper.ts";
import type { PhaseReceipt } from "../journal/folds/receipt.ts";
import { summarize } from "../journal/folds/summary.ts";
import type { Ledger, PhaseRecord } from "../journal/folds/ledger.ts";
import { needsPerson, stateOf, type TaskState } from "../journal/folds/tasks.ts";
import { lastLines } from "../journal/words/lines.ts";
import { nextSteps } from "../journal/words/next-steps.ts";
import { type TaskRow, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { type Quote, quoteOf } from "../runtime/records/quote.ts";
import { requestOfTask } from "../runtime/run/resume-tasks.ts";
import { openRequest } from "../runtime/run/resume.ts";
import { excerpt } from "../text/format.ts";

const LONGEST_TEXT = 50_000;
const MOST_CHECK_LINES = 30;

export interface CheckView extends CheckResult {
  /** The end of what it printed, if it failed. */
  output: string;
}

export interface AttemptView extends Omit<Attempt, "claims" | "checks" | "result"> {
  result: Attempt["result"] | "running";
  claims: Quote[];
  checks: CheckView[];
}

export interface PhaseView extends Omit<PhaseReceipt, "attempts" | "checks"> {
  attempts: AttemptView[];
  checks: CheckView[];
  output: string;
  /** In a conversation, what the person said. */
  said: string | undefined;
}

export interface TaskView extends TaskRow {
  state: TaskState | undefined;
  request: Request | undefined;
}

export interface RunView extends Omit<Account, "phases" | "tasks"> {
  kind: EventOf<"run.started">["kind"];
  cli: EventOf<"run.started">["cli"];
  /** The time of the last event. */
  updated: string;
  phases: PhaseView[];
  /** What needs a person comes first. */
  tasks: TaskView[];
  tally: string | undefined;
  request: Request | undefined;
  /** How to go on from a terminal, with a run that has stopped short. */
  nextSteps: string[];
}

const checkViews = (events: readonly JournalEvent[]): CheckView[] =>
  events
    .filter((event) => event.type === "check.finished")
    .map((event) => ({
      ...checkResultOf(event),
      output: event.ok ? "" : lastLines(event.output, MOST_CHECK_LINES),
    }));

function attemptViews(attempts: Attempt[], record: PhaseRecord | undefined, live: boolean): AttemptView[] {
  const { history = [], outcome } = record ?? {};
  return attempts.map((attempt, index) => {
    const next = attempts[index + 1];
    const own = history.filter(({ seq }) => seq > attempt.seq && seq < (next?.seq ?? Infinity));
    return {
      ...attempt,
      result: live && !next && attempt.result === "unfinished" ? "running" : attempt.result,
      claims: attempt.claims.map((claim) => quoteOf(claim, outcome)),
      checks: checkViews(own),
    };
  });
}

function taskView(ledger: Ledger, row: TaskRow, run: RunState): TaskView {
  const task = ledger.queue.get(row.key);
  return {
    ...row,
    state: run === "running" ? stateOf(ledger, row.key) : undefined,
    request: task && needsPerson(task) ? requestOfTask(ledger, task) : undefined,
  };
}

export function runView(
  books: Bookkeeper,
  { status, updated, messages }: { status: RunState; updated: string; messages: ReadonlyMap<string, string> },
): RunView {
  const { ledger } = books;
  const account = books.account(status);
  const attempts = books.attemptsByPhase();
  const phases = account.phases.map((phase) => {
    const { history = [], outcome } = ledger.phases.get(phase.key) ?? {};
    return {
      ...phase,
      attempts: attemptViews(
        attempts.get(phase.key) ?? [],
        ledger.phases.get(phase.key),
        books.isRunning(phase.key, status),
      ),
      checks: phase.kind === "job" ? [] : checkViews(history),
      output: excerpt(outcome?.output ?? "", LONGEST_TEXT),
      said: messages.get(phase.key),
    };
  });
  const canResume =
    ledger.start.kind !== "conversation" && ["failed", "paused", "interrupted"].includes(status);
  return {
    ...account,
    kind: ledger.start.kind,
    cli: ledger.start.cli,
    updated,
    phases,
    tasks: taskRows(account.run, account.tasks ?? []).map((row) => taskView(ledger, row, status)),
    tally: account.tasks && tallyOf(account.tasks),
    request: ledger.undone ? undefined : openRequest(ledger),
    nextSteps: canResume ? nextSteps(summarize(ledger, ""), ledger) : [],
  };
}
