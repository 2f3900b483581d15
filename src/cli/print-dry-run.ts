import type { Task } from "../runtime/backlog/tasks/task.ts";
import type { Plan } from "../runtime/plan/plan.ts";
import { rehearse } from "../runtime/run/dry-run.ts";
import { printable } from "../text/text.ts";
import { table } from "../tui/table.ts";
import { formatDryRun } from "../workflow/plan/format.ts";
import { overridesOf, type RunFlags } from "./options.ts";
import { printJson } from "./perform.ts";

/** It comes last, where a person sees it. */
function listOf(tasks: readonly Task[]): string {
  const rows = tasks.map(({ id, title, after }) => [
    id,
    after.length > 0 ? `${title} (after ${after.join(", ")})` : title,
  ]);
  return `\n${table([["ID", "TASK"], ...rows])}`;
}

/** `tasks` are a backlog's, as they were read. */
export async function printDryRun(
  plan: Plan,
  flags: RunFlags & { stubs?: string },
  tasks?: readonly Task[],
): Promise<void> {
  const result = await rehearse(plan, { ...flags, overrides: overridesOf(flags) });
  if (flags.json) printJson({ ...result, tasks });
  else process.stdout.write(printable(`${formatDryRun(result)}\n${tasks ? listOf(tasks) : ""}`));
  if (result.status === "failed") process.exitCode = 1;
}
