import type { Json } from "../../workflow/model.ts";
import { type Plan, planWorkflow } from "../plan/plan.ts";
import { type CheckedOptions, text } from "./arguments.ts";

export function planOf(
  workflow: string,
  {
    inputs = {},
    workspace,
    executors = {},
  }: CheckedOptions & { inputs?: Record<string, unknown> | undefined },
): Promise<Plan> {
  const given = Object.entries(inputs).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return planWorkflow(text("The workflow", workflow), Object.fromEntries(given), {
    workspace,
    executors: Object.keys(executors),
  });
}
