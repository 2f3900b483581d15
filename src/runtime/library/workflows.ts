import { workspaceRoot } from "../../paths/project.ts";
import { UsageError } from "../../text/usage-error.ts";
import { formatDiagnostic } from "../../workflow/load/diagnostic.ts";
import * as engine from "../../workflow/load/load.ts";
import type { Input } from "../../workflow/model.ts";
import type { DryRun } from "../../workflow/plan/plan.ts";
import { loadConfig } from "../config/config.ts";
import { loadOptions } from "../config/workflows.ts";
import { rehearse } from "../run/dry-run.ts";
import { checked, optionsOf, text } from "./arguments.ts";
import { executorsOf, settingsOf } from "./host.ts";
import type { LoadOptions, PlanOptions } from "./options.ts";
import { planOf } from "./plan.ts";

export interface WorkflowInfo {
  name: string;
  description?: string | undefined;
  /** Absolute. */
  file: string;
  inputs: Record<string, Input>;
  /** Each as `file:line:column` and a message. */
  warnings: string[];
}

/** Validates a workflow, given by path or name. Throws a `UsageError` that lists all that is wrong with it. */
export async function loadWorkflow(workflow: string, options: LoadOptions = {}): Promise<WorkflowInfo> {
  const { workspace, executors = {} } = checked("Wrong options for loadWorkflow", optionsOf.load, options);
  const root = workspaceRoot(workspace);
  const loaded = await engine.loadWorkflow(
    text("The workflow", workflow),
    loadOptions(root, loadConfig(root), Object.keys(executors)),
  );
  if ("errors" in loaded) {
    throw new UsageError(loaded.errors.map((error) => formatDiagnostic(error)).join("\n"));
  }
  const { name, description, file, inputs } = loaded.workflow;
  return { name, description, file, inputs, warnings: loaded.warnings.map((each) => formatDiagnostic(each)) };
}

/** What a run would do, as `--dry-run --json` prints it. It starts nothing and changes no file. */
export async function planWorkflow(workflow: string, options: PlanOptions = {}): Promise<DryRun> {
  const given = checked("Wrong options for planWorkflow", optionsOf.plan, options);
  const plan = await planOf(workflow, given);
  return rehearse(plan, { ...settingsOf(given), stubs: given.stubs }, executorsOf(given));
}
