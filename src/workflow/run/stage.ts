// The interpreter decides what comes next, and a stage makes it happen: for real, or as a dry run.
import type { Job } from "../../job/job.ts";
import { type Stop, stopOf } from "../../job/stop.ts";
import type { FailureReason, Outcome, PauseReason } from "../../journal/events/outcome.ts";
import type { TestTerms } from "../../journal/events/proof.ts";
import type { Ticket } from "../../journal/events/queue-events.ts";
import type { OnReject } from "../../journal/events/run-events.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { GroupPhase, Json, Phase, UsePhase } from "../model.ts";

export type LeafPhase = Exclude<Phase, GroupPhase | UsePhase>;

/** A phase that is no group, with its templates filled in. */
export type Step =
  | { kind: "job"; job: Job }
  | { kind: "command"; command: string | string[]; env: Record<string, string>; stdin?: string | undefined }
  | { kind: "script"; script: string; args: string[]; input: Json; env: Record<string, string> }
  | { kind: "ask"; question: string }
  | { kind: "restore"; snapshot: string }
  | { kind: "commit"; message: string };

/** One run of one phase. */
export interface Visit<Kind extends Phase = Phase> {
  /** Such as `rounds#2/review`. */
  key: string;
  phase: Kind;
  signal: AbortSignal;
  /** It is inside a group that has settled, and is walked only to learn its values. Nothing may run. */
  replaying: boolean;
  /** Which round or item of its group it is in. */
  position?: { round?: number; label?: string | undefined } | undefined;
}

export interface Failure {
  key: string;
  reason: FailureReason;
  message: string;
  /** What a worker would need to mend it. */
  detail?: string | undefined;
}

export interface Item {
  key: string;
  /** Walks the item's phases on the stage that it is given, whose files are at `tree`. */
  run: (
    stage: Stage,
    tree: Snapshot,
    how: Pick<Visit, "signal"> & Partial<Pick<Visit, "replaying">>,
  ) => Promise<Failure | undefined>;
}

/** What a group with `land` asks for. */
export interface Queueing {
  items: (Item & { ticket: Ticket })[];
  width: number;
  tests: TestTerms | undefined;
}

export interface Gathered {
  /** Of each item. */
  failures: (Failure | undefined)[];
  /** Of the whole: the first item's, or that of the merge. */
  failure: Failure | undefined;
  /** The files after the merge, if there was one. */
  tree?: Snapshot | undefined;
}

/** Where a step is about to run. */
export interface Site {
  tree: Snapshot;
  isFile(path: string): boolean;
}

/** The files at this point of the walk, which on a resume is not yet where the run has got to. */
export interface Cursor {
  tree: Snapshot;
}

/** The keys that steer a run. */
export type Undecided = "when" | "while" | "until" | "forEach" | "max";

/** What a stage needs to hear when some of its values are `Unknown`. */
export interface Rehearsal {
  /** This key of the phase could not be decided, and the walk takes the longer way. */
  assume(visit: Visit, key: Undecided, source: string): void;
  /** The last word on a group's value. */
  amend(visit: Visit, value: Record<string, unknown>): void;
}

export interface Stage {
  rehearsal?: Rehearsal;
  /** What an earlier process made of this phase: its outcome if that still stands, or that it had begun. */
  recall(visit: Visit): { before: Snapshot; outcome?: Outcome | undefined } | undefined;
  /** Ends a phase that did not run, or was overruled. */
  settle(visit: Visit, outcome: Outcome): Outcome;
  /** `resolve` gives the step, or the failure of filling it in. */
  perform(visit: Visit<LeafPhase>, resolve: (site: Site) => Promise<Step | Outcome>): Promise<Outcome>;
  /** `body` walks the group's phases, given the files as the group first found them and as they are now. */
  enclose(
    visit: Visit,
    body: (before: Snapshot, site: Site) => Promise<Failure | undefined>,
  ): Promise<Outcome>;
  /** Runs `width` items at once, and merges the work of those that are accepted. */
  fanOut(visit: Visit<GroupPhase>, items: Item[], width: number): Promise<Gathered>;
  /** The same, but each item is merged as soon as it is ready, and goes back to its worker if it does not fit. */
  queue(visit: Visit<GroupPhase>, queueing: Queueing): Promise<Gathered>;
  /** Nothing when a person approves, and their comment when they do not. */
  confirm(visit: Visit, outcome: Outcome, onReject: OnReject): Promise<string | undefined>;
  /** `changed`, `diff`, `before` and `after`, as templates read them. */
  changeValues(before: Snapshot, after: Snapshot, group: Visit): Record<string, unknown>;
  /** A settled phase, as templates read it. */
  phaseValues(visit: Visit, outcome: Outcome, cursor: Cursor): Record<string, unknown>;
}

/** Unwinds the walk when the run pauses or is interrupted. Nothing on the way settles. */
export class Suspension extends Error {
  readonly key: string;
  readonly stop:
    | Exclude<Stop, { status: "failed" }>
    | { status: "paused"; reason: PauseReason; message: string };

  constructor(key: string, stop: Suspension["stop"]) {
    super(`The run is ${stop.status} at ${key}.`);
    this.key = key;
    this.stop = stop;
  }
}

/** What an aborted signal means at this key: a timeout is a failure, and anything else suspends the run. */
export function stoppedAt(key: string, signal: AbortSignal): Failure {
  const stop = stopOf(signal);
  if (stop.status !== "failed") throw new Suspension(key, stop);
  return { key, reason: stop.reason, message: stop.message };
}
