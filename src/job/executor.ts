import type { ResumeToken, WorkerEvent } from "../journal/events/worker-events.ts";
import type { TurnCopy } from "../workspace/copies/confinement.ts";

/** What a job may do, for the worker's own permission system. The gate judges the result regardless. */
export interface Permissions {
  /** Globs it may change, relative to the workspace; `!` excludes. Empty means read-only. */
  write: readonly string[];
  /** Command prefixes it may run, its checks included; `"*"` is any command. */
  commands: readonly string[];
  network: boolean;
}

/** One exchange with a worker: the brief, or the failures to repair. */
export interface Turn {
  /** The phase's key. */
  key: string;
  /** From 1. */
  attempt: number;
  cwd: string;
  /** Set where `cwd` is a copy. */
  copy?: TurnCopy | undefined;
  /** The run's id. It marks every process started for the turn, so that survivors can be found. */
  owner: string;
  /** All that a worker with no memory of the job needs. On a repair: the brief, its last answer and the failures. */
  prompt: string;
  /** A worker that still has this conversation is sent this shorter prompt in it instead. */
  followUp?: { conversation: ResumeToken; prompt: string } | undefined;
  permissions: Permissions;
  /** Names of the configured MCP servers it may use. */
  mcp: readonly string[];
  model?: string | undefined;
  system?: string | undefined;
  maxTurns?: number | undefined;
  /** What is left of the run's budget. */
  maxUsd?: number | undefined;
  /** Settings for one kind of worker: the job's `agent` key, and claude's `--settings`. */
  settings: { agent?: unknown; claude?: unknown };
  /** When the job began and when it times out, in epoch milliseconds. */
  deadline?: { startedAt: number; endsAt: number } | undefined;
  /** Silence allowed while no tool is running. */
  stallMs: number;
  /** Stops the worker: on a timeout, a spent budget or Ctrl-C. The gate knows which. */
  signal: AbortSignal;
  /** Throws if the journal cannot be written; the executor then stops its worker and rethrows. */
  emit: (event: WorkerEvent) => void;
}

interface Answer {
  ok: true;
  /** The final answer alone: no tool output, and no echo of the prompt. */
  text: string;
  conversation?: ResumeToken | undefined;
  /** Tool calls that the worker was refused, each as a short phrase. */
  denied: string[];
}

export interface NoAnswer {
  ok: false;
  /** `limit` is a usage or rate limit, `budget` is `maxUsd`, and `timeout` is `stallMs`. */
  reason: "worker" | "auth" | "timeout" | "limit" | "budget";
  /** One line that names the cause and, where there is one, the cure. */
  message: string;
  /** With `worker`: the model's provider was down or out of reach, which is not held against the worker. */
  outage?: true | undefined;
  /** When a limit lifts, in ISO 8601. */
  resetsAt?: string | undefined;
  conversation?: ResumeToken | undefined;
}

export type Reply = Answer | NoAnswer;

/** One kind of worker. */
export interface Executor {
  /** Its conversations go on only in the folder where they began. */
  tiedToFolder?: boolean | undefined;
  /** A person watches it work in their own files, so its jobs get no copy. */
  inPlace?: boolean | undefined;
  /** Any program, with no conversation and no permissions. `auto` never chooses one, whatever its name. */
  isPlainProgram?: boolean | undefined;
  /** True if it is known beforehand to report no cost, so that a `usd` budget cannot hold it. */
  unpriced?: ((model: string | undefined) => boolean | Promise<boolean>) | undefined;
  /** Nothing when it can work; otherwise why not. Answers within seconds and costs nothing. */
  unavailable(request: {
    cwd: string;
    model?: string | undefined;
    settings?: Turn["settings"];
  }): Promise<NoAnswer | undefined>;
  /** False only when a worker with these permissions has no means to change a file. */
  canWrite(permissions: Permissions): boolean;
  /** The exact arguments that `run` would start, for a dry run. It starts nothing. */
  describe(turn: Turn): string[];
  /** Expected failures are values. When it settles, nothing that it started is still running. */
  run(turn: Turn): Promise<Reply>;
}
