// A run as the page draws it: its receipt, and what a receipt leaves out.
import type { EventOf, JournalEvent } from "../journal/events/events.ts";
import type { Trust } from "../journal/events/trust.ts";
import type { RunState } from "../journal/file/runs.ts";
import { workOfAttempts } from "../journal/folds/attempt-work.ts";
import { type Attempt, type CheckResult, checkResultOf } from "../journal/folds/attempts.ts";
import type { Account, Bookkeeper } from "../journal/folds/bookkeeper.ts";
import type { Ledger, PhaseRecord } from "../journal/folds/ledger.ts";
import type { PhaseReceipt } from "../journal/folds/receipt.ts";
import { summarize } from "../journal/folds/summary.ts";
import { needsPerson, stateOf, type TaskState } from "../journal/folds/tasks.ts";
import { trustOf } from "../journal/folds/trust.ts";
import { lastLines } from "../journal/words/lines.ts";
import { nextSteps } from "../journal/words/next-steps.ts";
import { namesOf } from "../journal/words/phase-names.ts";
import { type TaskRow, tallyOf, taskRows } from "../journal/words/task-words.ts";
import { type Quote, quoteOf } from "../runtime/records/quote.ts";
import { requestOfTask } from "../runtime/run/resume-tasks.ts";
import { openRequest } from "../runtime/run/resume.ts";
import { excerpt } from "../text/format.ts";
import { type RequestView, requestView } from "./request-view.ts";

const LONGEST_TEXT = 50_000;
const MOST_CHECK_LINES = 30;

export interface CheckView extends CheckResult {
  /** The end of what it printed, if it failed. */
  output: string;
  /** For the route that gives all that it printed. Absent if that was nothing. */
  outputSeq: number | undefined;
}

export interface AttemptView extends Omit<Attempt, "claims" | "checks" | "result"> {
  result: Attempt["result"] | "running";
  claims: Quote[];
  checks: CheckView[];
  /** For the route that gives the worker's whole answer. */
  answerSeq: number | undefined;
  /** Whether it left other files than it began with, or than the attempt before it. */
  hasChange: boolean;
  /** Why its task came back from its landing, after this attempt had been accepted. */
  returned: string[];
}

export interface PhaseView extends Omit<PhaseReceipt, "attempts" | "checks"> {
  /** Of what it lies in, and then its own. */
  names: string[];
  /** It has ended well, and a person has yet to approve it. */
  awaitsApproval: boolean;
  attempts: AttemptView[];
  checks: CheckView[];
  output: string;
  /** For the route that gives its whole output and its data. */
  outputSeq: number | undefined;
  /** In a conversation, what the person said. */
  said: string | undefined;
}

export interface TaskView extends TaskRow {
  state: TaskState | undefined;
  trust: Trust;
  request: RequestView | undefined;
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
  request: RequestView | undefined;
  /** How to go on from a terminal, with a run that has stopped short or left a branch. */
  nextSteps: string[];
}

const checkViews = (events: readonly JournalEvent[]): CheckView[] =>
  events
    .filter((event) => event.type === "check.finished")
    .map((event) => ({
      ...checkResultOf(event),
      output: event.ok ? "" : lastLines(event.output, MOST_CHECK_LINES),
      outputSeq: event.output === "" ? undefined : event.seq,
    }));

function attemptViews(attempts: Attempt[], record: PhaseRecord | undefined, live: boolean): AttemptView[] {
  const { history = [], outcome } = record ?? {};
  const changing = workOfAttempts(history).filter(
    ({ tree, baseline }, index, all) => tree !== (all[index - 1]?.tree ?? baseline),
  );
  return attempts.map((attempt, index) => {
    const next = attempts[index + 1];
    const own = history.filter(({ seq }) => seq > attempt.seq && seq < (next?.seq ?? Infinity));
    return {
      ...attempt,
      result: live && !next && attempt.result === "unfinished" ? "running" : attempt.result,
      claims: attempt.claims.map((claim) => quoteOf(claim, outcome)),
      checks: checkViews(own),
      answerSeq: own.find(({ type }) => type === "attempt.answered")?.seq,
      hasChange: changing.some(({ seq }) => seq === attempt.seq),
      returned: own.flatMap((event) =>
        event.type === "item.returned" ? event.faults.map(({ message }) => message) : [],
      ),
    };
  });
}

function taskView(ledger: Ledger, row: TaskRow, run: RunState): TaskView {
  const task = ledger.queue.get(row.key);
  const request = task && needsPerson(task) && !ledger.undone ? requestOfTask(ledger, task) : undefined;
  return {
    ...row,
    state: run === "running" ? stateOf(ledger, row.key) : undefined,
    trust: trustOf(ledger, row.key),
    request: request && requestView(ledger, request),
  };
}

export function runView(
  books: Bookkeeper,
  { status, updated, messages }: { status: RunState; updated: string; messages: ReadonlyMap<string, string> },
): RunView {
  const { ledger } = books;
  const account = books.account(status);
  const attempts = books.attemptsByPhase();
  const phases = account.phases.map((phase): PhaseView => {
    const { key, kind } = phase;
    const record = ledger.phases.get(key);
    const { history = [], outcome, pause } = record ?? {};
    return {
      ...phase,
      // What an undone run was waiting for is over.
      ...(ledger.undone && !outcome && { status: "interrupted", reason: null, message: undefined }),
      names: namesOf(ledger, key),
      awaitsApproval: !ledger.undone && pause?.request.reason === "approval" && !pause.answer,
      attempts: attemptViews(attempts.get(key) ?? [], record, books.isRunning(key, status)),
      checks: kind === "job" ? [] : checkViews(history),
      output: excerpt(outcome?.output ?? "", LONGEST_TEXT),
      outputSeq: outcome && history.findLast(({ type }) => type === "phase.settled")?.seq,
      said: messages.get(key),
    };
  });
  const hasSteps =
    ledger.start.kind !== "conversation" &&
    (status === "accepted"
      ? account.branch !== undefined
      : ["failed", "paused", "interrupted"].includes(status));
  const request = ledger.undone ? undefined : openRequest(ledger);
  return {
    ...account,
    ...(ledger.undone && { reason: null, message: undefined }),
    kind: ledger.start.kind,
    cli: ledger.start.cli,
    updated,
    phases,
    tasks: taskRows(account.run, account.tasks ?? []).map((row) => taskView(ledger, row, status)),
    tally: account.tasks && tallyOf(account.tasks),
    request: request && requestView(ledger, request),
    nextSteps: hasSteps ? nextSteps(summarize(ledger, ""), ledger) : [],
  };
}
