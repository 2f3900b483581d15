// What a dry run reports. As JSON, this is the output of `run --dry-run --json`.
import type { Job } from "../../job/job.ts";
import type { FailureReason } from "../../journal/events/outcome.ts";
import type { Phase } from "../model.ts";
import type { Step, Undecided } from "../run/stage.ts";

export interface PlannedJob extends Omit<Job, "key" | "prompt" | "executors" | "chat"> {
  /** In the order they would be tried. `arguments` is null for a name that only a run can give. */
  executors: { name: string; arguments: string[] | null }[];
  /** How many times it could pass to another executor. `auto` chooses once, so it counts as one. */
  fallbacks: number;
  brief: string;
}

export interface PlannedPhase {
  key: string;
  kind: Phase["kind"];
  status: "planned" | "skipped" | "failed";
  message?: string | undefined;
  /** The keys whose values only a run can give, with their source. */
  undecided: Partial<Record<Undecided, string>>;
  stubbed: boolean;
  humanConfirm: boolean;
  /** What it would do. A group has none, and neither has a phase that would not start. */
  step?: Exclude<Step, { kind: "job" }> | ({ kind: "job" } & PlannedJob) | undefined;
}

export interface Calls {
  /** Every attempt of every job, outside the groups in `each`. */
  most: number;
  /** More calls for each item or round of a group whose length only a run can give. */
  each: { group: string; per: "item" | "round"; most: number }[];
  /** Calls that end in a usage limit or a failed login, and hand the job to the next executor. */
  fallbacks: number;
}

export interface DryRun {
  workflow: string;
  /** `failed` when the run would fail as stubbed; `incomplete` when it is too long to walk. */
  status: "planned" | "failed" | "incomplete";
  reason?: FailureReason | undefined;
  message?: string | undefined;
  phases: PlannedPhase[];
  workerCalls: Calls;
}

/** What all runs of one phase have in common. */
export const withoutRounds = (key: string): string => key.replace(/#\d+/g, "");
