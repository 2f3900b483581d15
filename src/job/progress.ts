import type { JournalEvent, KeyedEvent } from "../journal/events/events.ts";
import type { JobEvent } from "../journal/events/job-events.ts";
import type { Proof } from "../journal/events/proof.ts";
import type { ResumeToken } from "../journal/events/worker-events.ts";
import type { Snapshot } from "../workspace/workspace.ts";

type Of<Type> = Extract<JobEvent, { type: Type }>;

/** Each worker has its own name for it. One that reads through its shell has none. */
const READING_TOOL = /^read(_file)?$/i;

/** Where a job stands. The gate keeps no other state, so it can be killed between any two events. */
export interface Progress {
  /** The files as the worker found them. */
  found: Snapshot;
  /** What a rejection puts back: `found`, and the user's edits since. */
  before: Snapshot;
  /** What the worker's changes are measured from: `before`, and what the checks wrote. */
  baseline: Snapshot;
  tree: Snapshot;
  /** The latest turn. */
  turn?: Of<"attempt.started"> | undefined;
  /** It was started and gave no answer. */
  cutShort: boolean;
  /** A worker has opened a file with its tool for that. */
  readFiles: boolean;
  /** How many answers in a row have had these same files, and been rejected for their tests. */
  rejectedForTests?: { tree: Snapshot; times: number } | undefined;
  /** Whether any worker so far had the means to write. */
  mayHaveWritten: boolean;
  conversation?: { executor: string; conversation: ResumeToken; cwd?: string | undefined } | undefined;
  answer?: Of<"attempt.answered"> | undefined;
  /** The verdict on `answer`. */
  verdict?: Of<"attempt.judged"> | undefined;
  /** The proof of the change that came with `answer`. */
  proof?: Proof | undefined;
  /** How the tests stand without the change, by their command. */
  baselines: Map<string, Of<"proof.baseline">>;
  /** A person sent the accepted answer back with this. */
  comment?: string | undefined;
  /** A person answered the blocked worker with this. */
  reply?: string | undefined;
  /** The paths that others have changed since the worker said that it was blocked. */
  edited: string[];
  /** The work of others that has landed since the worker's last answer, a line each. */
  meanwhile: string[];
  /** Attempts that no longer count against `retries`. */
  forgiven: number;
  /** What the harness did to the files since the last turn began, for the worker to be told. */
  notices: string[];
  /** The attempt after which each path's uncommitted work was put back. */
  wiped: Map<string, number>;
  /** The checks whose failure has been found not to be the copy's doing. */
  compared: Set<string>;
  /** Rejected or unfinished work that was taken out of the files, and not yet put back. */
  takenOut?: { from: Snapshot; to: Snapshot } | undefined;
}

function startProgress(tree: Snapshot): Progress {
  return {
    found: tree,
    before: tree,
    baseline: tree,
    tree,
    cutShort: false,
    readFiles: false,
    mayHaveWritten: false,
    forgiven: 0,
    notices: [],
    edited: [],
    meanwhile: [],
    wiped: new Map(),
    compared: new Set(),
    baselines: new Map(),
  };
}

/** From the journal, or from a remote worker's account. */
export type PastEvent = JournalEvent | KeyedEvent;

export function progressAfter(tree: Snapshot, events: readonly PastEvent[]): Progress {
  const progress = startProgress(tree);
  for (const event of events) advance(progress, event);
  return progress;
}

export function advance(progress: Progress, event: PastEvent): void {
  const remember = (conversation: ResumeToken | undefined): void => {
    if (conversation && progress.turn) {
      progress.conversation = { executor: progress.turn.executor, conversation, cwd: progress.turn.cwd };
    }
  };

  switch (event.type) {
    case "job.started":
      Object.assign(progress, {
        found: event.before,
        before: event.before,
        baseline: event.baseline,
        tree: event.tree,
      });
      progress.edited = [...new Set([...progress.edited, ...(event.edited ?? [])])];
      // A read-only job has nothing of its own in the files, and may now be running beside another run.
      if (event.scope.write.length === 0 && event.checks.length === 0) progress.mayHaveWritten = false;
      break;
    case "job.returned":
      progress.found = progress.before = progress.baseline = event.before;
      progress.tree = event.to;
      break;
    case "item.returned":
      progress.found = progress.before = progress.baseline = event.before;
      progress.tree = event.tree;
      progress.verdict &&= { ...progress.verdict, faults: event.faults };
      progress.meanwhile = event.meanwhile;
      progress.baselines.clear();
      break;
    case "attempt.started":
      progress.turn = event;
      progress.cutShort = true;
      progress.notices = [];
      progress.mayHaveWritten ||= event.canWrite;
      break;
    case "worker.started":
      // The same conversation keeps the running total that its last turn left.
      if (event.conversation?.id !== progress.conversation?.conversation.id) remember(event.conversation);
      break;
    case "tool.started":
      progress.readFiles ||= READING_TOOL.test(event.name);
      break;
    case "attempt.answered":
    case "attempt.stopped":
      remember(event.conversation);
      progress.tree = event.tree;
      if (progress.turn?.canWrite === false) progress.baseline = event.tree;
      if (!progress.mayHaveWritten) progress.before = event.tree;
      if (event.type === "attempt.answered") {
        Object.assign(progress, {
          answer: event,
          verdict: undefined,
          proof: undefined,
          comment: undefined,
          reply: undefined,
          edited: [],
          meanwhile: [],
          cutShort: false,
        });
      }
      break;
    case "attempt.judged": {
      const { baseline, tree, faults } = event;
      const earlier = progress.rejectedForTests?.tree === tree ? progress.rejectedForTests.times : 0;
      const forTests = faults.some(({ reason }) => reason === "tests");
      progress.rejectedForTests = forTests ? { tree, times: earlier + 1 } : undefined;
      Object.assign(progress, { verdict: event, baseline, tree });
      break;
    }
    case "files.changing":
      progress.tree = event.to;
      if (event.cause === "wiped") {
        for (const path of event.paths) progress.wiped.set(path, progress.answer?.attempt ?? 0);
      }
      if (event.cause === "resumed") {
        progress.takenOut = undefined;
        // Work that passed and never landed now lies on other files.
        if (progress.verdict?.faults.length === 0 && progress.comment === undefined) {
          progress.verdict = undefined;
        }
      }
      if (event.cause === "rejected" || event.cause === "saved") {
        progress.takenOut = { from: event.from, to: event.to };
        progress.baseline = event.to;
      }
      break;
    case "notice":
      if (event.code === "PUT_BACK" || event.code === "KEPT_YOURS") progress.notices.push(event.text);
      break;
    case "proof.baseline":
      progress.baselines.set(event.command, event);
      break;
    case "proof.finished":
      progress.proof = event.proof;
      break;
    case "check.compared":
      if (!event.blamesCopy) progress.compared.add(event.command);
      break;
    case "phase.stopped":
      progress.tree = event.tree;
      break;
    case "phase.settled":
      progress.forgiven = progress.answer?.attempt ?? 0;
      break;
    case "pause.answered":
      if (event.decision === "reject") progress.comment = event.text;
      if (event.decision === "answer") progress.reply = event.text;
      break;
    default:
  }
}

export const isBlocked = ({ verdict }: Progress): boolean =>
  verdict?.faults.some(({ reason }) => reason === "blocked") ?? false;

/** Whether a worker whose `attempt` is not accepted gets another turn. */
export const mayRepair = (
  { retries }: { retries: number },
  { forgiven }: Progress,
  attempt: number,
): boolean => attempt - forgiven <= retries;
