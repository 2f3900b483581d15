import type { EventOf } from "../../journal/events/events.ts";
import { unmask } from "../../journal/file/secrets.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Sources } from "../../workflow/load/sources.ts";
import type { Json } from "../../workflow/model.ts";
import { backlogPlan, type RecordedBacklog } from "./backlog-workflow.ts";
import { type Dispatch, type Plan, planDispatch, planWorkflow } from "./plan.ts";

/** The plan that a run began with, whatever has become of its files. */
export async function planAgain(start: EventOf<"run.started">, executors: readonly string[]): Promise<Plan> {
  const { value, missing } = unmask({ source: start.source, inputs: start.inputs }, process.env);
  if (missing.length > 0) {
    throw new UsageError(
      `Set ${missing.join(" and ")} again: run ${start.run} was given its value, which the journal does not keep.`,
    );
  }
  const options = { workspace: start.workspace, executors };
  if (start.kind === "dispatch") return planDispatch(value.source as Dispatch, options);
  if (start.kind === "backlog") return backlogPlan(value.source as RecordedBacklog, options);
  return planWorkflow(start.workflow, value.inputs as Record<string, Json>, {
    ...options,
    recorded: value.source as Sources,
  });
}
