import type { WorkerEvent } from "../journal/events/worker-events.ts";
import type { Variables } from "../process/environment.ts";
import type { LaunchOptions } from "../process/launch-options.ts";
import type { AgentHistory, AgentJournal } from "./history.ts";

/** One turn, as the built-in tools and middleware need to know it. */
export interface Assignment {
  key: string;
  /** The folder that it works in. */
  cwd: string;
  /** How commands are started there, if it is a copy. */
  copy?: { commands: Pick<LaunchOptions, "env" | "sandbox"> } | undefined;
  /** The user's own checkout, where memory is kept. */
  workspace: string;
  owner: string;
  permissions: { write: readonly string[]; commands: readonly string[]; network: boolean };
  /** Whether a path, relative to `cwd`, is in scope. */
  mayWrite: (path: string) => boolean;
  /** Removes the model keys from a child's environment. */
  withoutKeys: Variables;
  maxSteps: number;
  deadline?: { startedAt: number; endsAt: number } | undefined;
  /** The characters of one result that the model is shown. */
  outputLimit: number;
  journal: AgentJournal;
  conversation: AgentHistory;
  signal: AbortSignal;
  emit: (event: WorkerEvent) => void;
}
