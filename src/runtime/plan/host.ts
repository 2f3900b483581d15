import type { AgentOptions } from "../../executors/agent/options.ts";
import type { JobRunner } from "../../job/away/trip.ts";
import type { Executor } from "../../job/executor.ts";
import type { JournalEvent } from "../../journal/events/events.ts";
import type { Overrides } from "../../journal/events/run-events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import type { Person } from "../../workflow/live/person.ts";
import type { Workflow } from "../../workflow/model.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Plan } from "./plan.ts";

export interface FleetRun {
  id: string;
  ledger: Ledger;
  workspace: Workspace;
  /** Those that its workflow declares. */
  executors: Workflow["executors"];
}

/** A fleet's service to one run. */
export interface RemoteRun {
  runJob: JobRunner;
  /** Gives a warning, if it could not clean up. */
  close(): Promise<string | undefined>;
}

/** Workers on other machines. */
export type Fleet = (run: FleetRun) => RemoteRun;

/** What a terminal, a page or a program brings to a run. */
export interface Host extends Pick<AgentOptions, "tools" | "middleware" | "approve" | "onText"> {
  /** Interrupts the run, which can then be resumed. */
  signal?: AbortSignal | undefined;
  /** Each event that this process writes, once the ledger has taken it in. */
  onEvent?: ((event: JournalEvent, ledger: Ledger) => void) | undefined;
  /** Told what goes wrong beside the run, and has no place in its journal. */
  warn?: ((message: string) => void) | undefined;
  /** Without one, an approval or a question pauses the run. */
  person?: Person | undefined;
  /** More executors, by name. */
  executors?: Readonly<Record<string, Executor>> | undefined;
  /** Who does the jobs that name no executor, in place of the configured one. */
  defaultExecutor?: string | undefined;
  /** Asked before anything runs. Without a fleet, jobs run in this process. */
  findFleet?: ((plan: Plan, overrides: Overrides) => Promise<Fleet | undefined>) | undefined;
}
