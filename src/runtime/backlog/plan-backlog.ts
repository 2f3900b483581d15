// From a list of tasks to a plan. Whatever would keep the night from going well is refused here, before it starts.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isAtOrBelow } from "../../paths/paths.ts";
import { workspaceRoot } from "../../paths/project.ts";
import { projectCommand } from "../../proof/project-commands.ts";
import { formatList } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Json } from "../../workflow/model.ts";
import { pathInside, unlessAbsent } from "../../workspace/store/disk.ts";
import { loadConfig } from "../config/config.ts";
import { backlogPlan } from "../plan/backlog-workflow.ts";
import type { Plan, PlanOptions } from "../plan/plan.ts";
import { findStart } from "./find-start.ts";
import { readTasks } from "./tasks/read-tasks.ts";
import type { Task } from "./tasks/task.ts";

const PARALLEL = 3;

export interface BacklogSettings extends PlanOptions {
  /** The folder that a relative `source` is in. By default, the current one. */
  cwd?: string | undefined;
  parallel?: number | undefined;
  test?: string | undefined;
  /** For each task that names none. */
  workflow?: string | undefined;
  inputs?: Record<string, Json> | undefined;
  branch?: string | undefined;
}

/** `source` is as `readTasks` takes it. */
export async function planBacklog(
  source: string | readonly unknown[],
  settings: BacklogSettings,
): Promise<Plan & { tasks: Task[] }> {
  const tasks = await readTasks(source, settings);
  const { parallel = PARALLEL, inputs = {}, branch } = settings;
  const root = workspaceRoot(settings.workspace);
  const { commit, landed, uncommitted } = await findStart(root, branch, tasks);
  const items = tasks.map(({ id, title, body, after, write = ["**"], workflow }) => ({
    id,
    title,
    prompt: `${title}\n\n${body}`.trim(),
    after,
    write,
    workflow: workflow ?? settings.workflow ?? "",
    commit: landed.get(id) ?? "",
  }));
  const file = typeof source === "string" && source !== "-" ? source : undefined;
  const protect =
    file && unlessAbsent(() => pathInside(root, realpathSync(resolve(settings.cwd ?? "", file))));
  const test = await testCommand(root, settings.test);
  const plan = await backlogPlan(
    { tasks: items, parallel, test, inputs, protect: protect ? [protect] : [] },
    settings,
  );
  const leftOut = uncommitted.filter((path) => !protect || !isAtOrBelow(path, protect));
  const warnings =
    leftOut.length > 0 ? [`The tasks will not see your uncommitted work in ${formatList(leftOut)}.`] : [];
  return { ...plan, warnings: [...plan.warnings, ...warnings], onto: { branch, commit }, tasks };
}

/** It is found once, so that no task can change it. Nothing where the configuration has it. */
async function testCommand(root: string, given: string | undefined): Promise<string | undefined> {
  if (given?.trim() === "") throw new UsageError("The test command is empty, and could never fail.");
  if (given !== undefined || loadConfig(root).tests.run !== undefined) return given;
  const found = await projectCommand("test", root);
  if (found !== undefined) return found;
  throw new UsageError(
    "No test command was found, so no task could be proved. Give one with --test, or as `tests` in the configuration.",
  );
}
