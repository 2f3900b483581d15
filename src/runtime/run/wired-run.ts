import type { AgentExecutor } from "../../executors/agent.ts";
import type { LiveRun } from "../../workflow/live/run.ts";
import type { Workflow } from "../../workflow/model.ts";
import type { Config } from "../config/config.ts";
import type { Roster } from "../plan/executors.ts";

/** A run that is joined to its configuration and executors. */
export interface WiredRun extends LiveRun {
  config: Config;
  executors: Roster;
  agent: AgentExecutor;
  /** The same run, which also knows this workflow's executors. */
  with(workflow: Workflow): WiredRun;
}
