import type { JobCheck, JobEvent, JobScope } from "../journal/events/job-events.ts";
import type { Outcome } from "../journal/events/outcome.ts";
import type { TestTerms } from "../journal/events/proof.ts";
import type { ResumeToken, WorkerEvent } from "../journal/events/worker-events.ts";
import { Copy, type CopyOwner } from "../workspace/copies/copy.ts";
import type { Entry } from "../workspace/store/listing.ts";
import type { Snapshot, Workspace } from "../workspace/workspace.ts";
import type { SandboxSettings } from "../workspace/copies/confinement.ts";
import type { Executor, NoAnswer, Turn } from "./executor.ts";
import type { OutputType } from "./output-type.ts";
import type { PastEvent } from "./progress.ts";
import type { Stop } from "./stop.ts";

/** All that is asked of a worker, as plain JSON with every template filled in. */
export interface Job {
  key: string;
  prompt: string;
  /** The names to fall back through. */
  executors: string[];
  /** For the first executor alone, since a model's name means nothing to another vendor. */
  model?: string | undefined;
  system?: string | undefined;
  maxTurns?: number | undefined;
  contextFiles: string[];
  constraints: string[];
  scope: JobScope;
  allow: string[];
  network: boolean;
  /** It works in the user's own files, and not in a copy. */
  inPlace?: boolean | undefined;
  checks: JobCheck[];
  /** How its change is proved. A check that starts a known test runner proves it too. */
  tests?: TestTerms | undefined;
  evidence: {
    facts: number;
    cite: string[];
    changes?: "some" | "all" | undefined;
    /** Claims that the gate makes for the worker. */
    absent?: { text: string; in: string[] }[] | undefined;
  };
  /** What `at: "before"` means, when that is not the job's start. */
  base?: Snapshot | undefined;
  output?: OutputType | undefined;
  verify: "strict" | "relocate" | "warn" | "off";
  retries: number;
  timeoutMs: number;
  stallMs: number;
  mcp: string[];
  serve?: { command: string | string[]; url: string } | undefined;
  settings: Turn["settings"];
  /** A turn of a conversation with a person. It is never undone, and needs a fact only if it changed a file. */
  chat?: ChatTerms | undefined;
}

export interface ChatTerms {
  /** The worker's own conversation, in which it goes on. */
  earlier?: { executor: string; conversation: ResumeToken } | undefined;
  /** For a worker that has lost that. */
  recap: string;
  /** What proves its change, if it makes one; or why the project's tests may not be run. */
  tests?: TestTerms | { problem: string } | undefined;
}

export const JOB_DEFAULTS = { retries: 2, timeoutMs: 2 * 60 * 60_000, stallMs: 10 * 60_000 } as const;

export interface Executors {
  /** The executor of that name if it is ready to work, or why it is not. `auto` finds one that is. */
  find(
    name: string,
    request: Parameters<Executor["unavailable"]>[0],
  ): Promise<{ name: string; executor: Executor } | NoAnswer>;
  /** Each executor that these names could come to mean, ready or not. */
  candidates(names: readonly string[]): Executor[];
}

export interface Allowance {
  /** Aborts when the run's money or tokens are spent. It stops workers, and lets checks finish. */
  signal: AbortSignal;
  usdLeft(): number | undefined;
  /** Whether there is a budget in tokens. */
  limitsTokens?(): boolean;
  /** The executors that the user has been warned report no price. */
  unpriced: ReadonlySet<string>;
}

/** Keeps other people's changes from being undone as a worker's. */
export interface CheckoutGuard {
  /**
   * Called before each turn of a worker that is able to write. `busy` means that another run is changing the
   * files. A tree is the files now, where the job's own snapshot may be out of date.
   */
  begin(): Promise<"busy" | "unchanged" | { tree: Snapshot }>;
}

/** What the gate works with. None of it needs the journal, so a job can run on another machine. */
export interface GateContext {
  workspace: Workspace;
  /** What `workspace` is, unless it is the user's own. */
  copy?: Copy | undefined;
  /** For the copy in which its change is proved. */
  copyOwner: CopyOwner;
  sandbox: SandboxSettings;
  /** The files now. */
  tree: Snapshot;
  /** The job's events from earlier processes. */
  history: readonly PastEvent[];
  executors: Executors;
  allowance: Allowance;
  /** Whether all that a file holds beyond `head`, its committed version, is the work of this run. */
  isRunsOwn?: (path: string, head: Entry | undefined) => boolean;
  /** Absent where the job has the files to itself. */
  guard?: CheckoutGuard;
  /** The run's id. */
  owner: string;
  signal: AbortSignal;
  record: (event: JobEvent | WorkerEvent) => void;
  /** Claims will be checked again where only snapshots can be read, so none may rest on an ignored file. */
  snapshotsOnly?: boolean;
}

/** A job that is paused or interrupted has not settled: its work stays in `tree`, for a resume. */
export type JobResult = Outcome | (Exclude<Stop, { status: "failed" }> & { tree: Snapshot });
