import type { Json } from "../../workflow/model.ts";
import { type Plan, planWorkflow } from "../plan/plan.ts";
import { type CheckedOptions, text } from "./arguments.ts";

/** Without those that are undefined. */
export const givenInputs = (inputs: Record<string, unknown> = {}): Record<string, Json> =>
  Object.fromEntries(
    Object.entries(inputs).filter((entry): entry is [string, Json] => entry[1] !== undefined),
  );

export function planOf(
  workflow: string,
  { inputs, workspace, executors = {} }: CheckedOptions & { inputs?: Record<string, unknown> | undefined },
): Promise<Plan> {
  return planWorkflow(text("The workflow", workflow), givenInputs(inputs), {
    workspace,
    executors: Object.keys(executors),
  });
}
