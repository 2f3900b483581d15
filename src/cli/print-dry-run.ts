import type { Plan } from "../runtime/plan/plan.ts";
import { rehearse } from "../runtime/run/dry-run.ts";
import { printable } from "../text/text.ts";
import { formatDryRun } from "../workflow/plan/format.ts";
import { overridesOf, type RunFlags } from "./options.ts";
import { printJson } from "./perform.ts";

export async function printDryRun(plan: Plan, flags: RunFlags & { stubs?: string }): Promise<void> {
  const result = await rehearse(plan, { ...flags, overrides: overridesOf(flags) });
  if (flags.json) printJson(result);
  else process.stdout.write(`${printable(formatDryRun(result))}\n`);
  if (result.status === "failed") process.exitCode = 1;
}
