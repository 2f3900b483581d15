// The library's options, as its users see them.
import type { MiddlewareSource } from "../../agent/middleware.ts";
import type { Tool } from "../../agent/tool.ts";
import type { JournalEvent } from "../../journal/events/events.ts";
import type { StoredFact } from "../../journal/events/outcome.ts";
import type { Executor } from "./executor.ts";

export interface LoadOptions {
  /** The folder to work in. By default, the current one. */
  workspace?: string | undefined;
  /** More executors, by name. One hides a built-in or configured executor of the same name. */
  executors?: Readonly<Record<string, Executor>> | undefined;
}

/** What overrides the workflow and the configuration, as the flags of the same names do. */
interface Overrides {
  executor?: string | undefined;
  model?: string | undefined;
  verify?: "strict" | "relocate" | "warn" | "off" | undefined;
  /** Jobs work in the user's own files, and not in a copy. */
  inPlace?: boolean | undefined;
  /** `time` is a duration with a unit, such as "45m". */
  budget?: { usd?: number | undefined; tokens?: number | undefined; time?: string | undefined } | undefined;
}

/** What a program brings to any work. */
interface WorkOptions extends LoadOptions, Overrides {
  /** More tools for the built-in agent. */
  tools?: readonly Tool[] | undefined;
  /** More middleware for the built-in agent. A function is called once a turn. */
  middleware?: readonly MiddlewareSource[] | undefined;
  /** Gets each event once it is in the journal. An error that it throws interrupts the work and is rethrown. */
  onEvent?: ((event: JournalEvent) => void) | undefined;
}

/** What a run is waiting for. */
export interface Pause {
  key: string;
  reason: "approval" | "question";
  /** The question, or the output to approve. */
  text: string;
  diff: string;
  facts: StoredFact[];
}

export type Decision = { approve: true } | { reject: string } | { answer: string };

export interface RunOptions extends WorkOptions {
  /** Interrupts the run, which can then be resumed. */
  signal?: AbortSignal | undefined;
  /** Puts a pause to a person. Without it, or when it gives nothing, the run ends as `paused`. */
  onPause?:
    | ((pause: Pause, signal: AbortSignal) => Decision | undefined | Promise<Decision | undefined>)
    | undefined;
}

export interface JobOptions extends RunOptions {
  /** Globs that it may change. By default, nothing. */
  write?: readonly string[] | undefined;
  /** Shell commands that must pass afterwards. */
  checks?: readonly string[] | undefined;
  /** The shell command that proves its change. */
  test?: string | undefined;
  /** Some test must fail without its change to the code. */
  prove?: boolean | undefined;
  /** Command prefixes that it may run itself. */
  allow?: readonly string[] | undefined;
  /** Repair turns after a rejection. By default, 2. */
  retries?: number | undefined;
  /** Work in a copy, and leave the result on a new branch. */
  isolate?: boolean | undefined;
}

interface Shares {
  /** The most that one task of a backlog, or one item of a group with `land`, may spend. */
  taskBudget?: { usd?: number | undefined; tokens?: number | undefined } | undefined;
}

/** A task, as a YAML or JSON list has it. */
export interface BacklogTask {
  id?: string | number | undefined;
  title: string;
  body?: string | undefined;
  /** The ids of the tasks that must land first. */
  after?: readonly (string | number)[] | undefined;
  write?: readonly string[] | undefined;
  workflow?: string | undefined;
}

export interface BacklogOptions extends Omit<RunOptions, "inPlace" | "onPause">, Shares {
  /** How many tasks work at once. By default, 3. */
  parallel?: number | undefined;
  /** The shell command that proves each commit. By default, the configuration's or the project's. */
  test?: string | undefined;
  /** The workflow that does each task, in place of one job. */
  workflow?: string | undefined;
  /** The inputs of that workflow. */
  inputs?: Readonly<Record<string, unknown>> | undefined;
  /** The branch to land on. By default, `harness/RUN`. */
  branch?: string | undefined;
}

export interface WorkflowOptions extends RunOptions, Shares {
  inputs?: Readonly<Record<string, unknown>> | undefined;
  /** Work in a copy, and leave the result on a new branch. */
  isolate?: boolean | undefined;
}

export interface PlanOptions extends LoadOptions, Overrides {
  inputs?: Readonly<Record<string, unknown>> | undefined;
  /** The path of a file of results to assume, as for `--stubs`. */
  stubs?: string | undefined;
}

export interface ResumeOptions extends Omit<RunOptions, "workspace">, Shares {
  /** A person's word on what the run is waiting for. */
  decision?: Decision | undefined;
  /** The id of the task that the decision is for. With no decision, that task is tried again. */
  task?: string | undefined;
  /** A phase to run again, with all that came after it. */
  from?: string | undefined;
}

export interface ConversationOptions extends WorkOptions {
  /** The conversation to go on with, or to begin under this id. */
  id?: string | undefined;
  system?: string | undefined;
  /** Command prefixes that the worker may run. */
  allow?: readonly string[] | undefined;
}

export interface ChangeOptions {
  /** The folder whose change is proved. By default, the current one. */
  workspace?: string | undefined;
  /** The change begins where the branch left this. By default, at HEAD. */
  base?: string | undefined;
  /** The commit to prove, in place of the working files. */
  rev?: string | undefined;
  /** The shell command. By default, the configuration's or the project's. */
  test?: string | undefined;
  /** Globs of the JUnit XML or TAP files that it writes. */
  report?: readonly string[] | undefined;
  /** Some test must fail without the change to the code. */
  prove?: boolean | undefined;
  /** For each run of the tests: a duration with a unit, such as "10m". */
  timeout?: string | undefined;
  signal?: AbortSignal | undefined;
}
