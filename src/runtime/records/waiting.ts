// What a run needs of a person, and why.
import type { Trust } from "../../journal/events/trust.ts";
import type { Request } from "../../journal/folds/blocked.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { needsPerson } from "../../journal/folds/tasks.ts";
import { trustOf } from "../../journal/folds/trust.ts";
import { namesOf } from "../../journal/words/phase-names.ts";
import { openLines } from "../../journal/words/trust-words.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { requestOfTask } from "../run/resume-tasks.ts";
import { openRequest } from "../run/resume.ts";

/** The most urgent first. A `pause` is one that only a resume ends, such as a spent budget. */
export const WAIT_KINDS = ["approval", "question", "look", "pause"] as const;

export interface Wait {
  kind: (typeof WAIT_KINDS)[number];
  /** The task or the phase that asks. */
  name?: string | undefined;
  /** The key of that task. */
  task?: string | undefined;
  /** Its question, the points to read, or the cause of the pause. They may hold a user's or a worker's text. */
  reasons: string[];
}

function waitOf(ledger: Ledger, { key, reason, text }: Request, task: string | undefined): Wait {
  return {
    kind: reason,
    name: namesOf(ledger, task ?? key).join(" › "),
    task,
    reasons: reason === "question" ? [text] : openLines(trustOf(ledger, task)),
  };
}

/** The questions and requests for approval that are open: one for each task that asks, or else the run's own. */
export function openRequests(ledger: Ledger): Wait[] {
  const ofTasks = [...ledger.queue.values()].filter(needsPerson).flatMap((task) => {
    const request = requestOfTask(ledger, task);
    return request ? waitOf(ledger, request, task.key) : [];
  });
  const own = ofTasks.length === 0 && openRequest(ledger);
  return own ? [waitOf(ledger, own, undefined)] : ofTasks;
}

/** Whether `openRequests` could find any. This takes only the journal's first and last lines. */
export function mayHaveRequests({ start, last }: RunEntry): boolean {
  if (start.kind === "conversation" || last.type === "run.undone") return false;
  return last.type !== "run.settled" || last.status !== "accepted";
}

/** What a settled run needs that takes no decision. Points that one of its `requests` shows are not repeated. */
export function otherWaits(
  { start, last }: RunEntry,
  trust: Trust | null,
  requests: readonly Wait[],
): Wait[] {
  if (last.type !== "run.settled") return [];
  const shown = new Set(requests.flatMap(({ reasons }) => reasons));
  const points = trust?.level === "look" ? openLines(trust).filter((line) => !shown.has(line)) : [];
  const { status, reason, message = "" } = last;
  const isPaused = status === "paused" && reason !== "approval" && reason !== "question";
  return [
    ...(points.length > 0 ? [{ kind: "look" as const, reasons: points }] : []),
    ...(isPaused && start.kind !== "conversation" ? [{ kind: "pause" as const, reasons: [message] }] : []),
  ];
}
