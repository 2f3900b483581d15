// A run as the page draws it: its receipt, and what a receipt leaves out.
import type { EventOf, JournalEvent } from "../journal/events/events.ts";
import type { Claim } from "../journal/events/job-events.ts";
import type { RunState } from "../journal/file/runs.ts";
import { type Attempt, type CheckResult, checkResultOf } from "../journal/folds/attempts.ts";
import type { Request } from "../journal/folds/blocked.ts";
import type { Account, Bookkeeper } from "../journal/folds/bookkeeper.ts";
import type { PhaseReceipt } from "../journal/folds/receipt.ts";
import { summarize } from "../journal/folds/summary.ts";
import type { Ledger } from "../journal/folds/ledger.ts";
import { needsPerson, stateOf, type TaskState } from "../journal/folds/tasks.ts";
import { lastLines } from "../journal/words/lines.ts";
import { nextSteps } from "../journal/words/next-steps.ts";
import { type TaskRow, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { requestOfTask } from "../runtime/run/resume-tasks.ts";
import { openRequest } from "../runtime/run/resume.ts";
import { excerpt } from "../text/format.ts";
import { isRecord } from "../verify/claims.ts";
import { citedPlace } from "../verify/report/feedback.ts";

const LONGEST_TEXT = 50_000;
const MOST_CHECK_LINES = 30;

export interface ClaimView extends Pick<Claim, "status" | "code" | "error"> {
  place: string;
  /** What the quote is evidence for. */
  point: string | undefined;
  quote: string | undefined;
}

export interface CheckView extends CheckResult {
  /** The end of what it printed, if it failed. */
  output: string;
}

export interface AttemptView extends Omit<Attempt, "claims" | "checks" | "result"> {
  result: Attempt["result"] | "running";
  claims: ClaimView[];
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

function claimView({ fact, status, code, error }: Claim): ClaimView {
  const text = (name: string): string | undefined => {
    const value = isRecord(fact) ? fact[name] : undefined;
    return typeof value === "string" ? excerpt(value, LONGEST_TEXT) : undefined;
  };
  return { status, code, error, place: citedPlace(fact), point: text("claim"), quote: text("exactText") };
}

const checkViews = (events: readonly JournalEvent[]): CheckView[] =>
  events
    .filter((event) => event.type === "check.finished")
    .map((event) => ({
      ...checkResultOf(event),
      output: event.ok ? "" : lastLines(event.output, MOST_CHECK_LINES),
    }));

function attemptViews(attempts: Attempt[], history: readonly JournalEvent[], live: boolean): AttemptView[] {
  return attempts.map((attempt, index) => {
    const next = attempts[index + 1];
    const own = history.filter(({ seq }) => seq > attempt.seq && seq < (next?.seq ?? Infinity));
    return {
      ...attempt,
      result: live && !next && attempt.result === "unfinished" ? "running" : attempt.result,
      claims: attempt.claims.map(claimView),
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
      attempts: attemptViews(attempts.get(phase.key) ?? [], history, books.isRunning(phase.key, status)),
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
