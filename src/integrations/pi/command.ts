// What the words after `/harness` ask for.
import type { RunEntry } from "../../journal/file/runs.ts";
import type { RunSummary } from "../../journal/folds/summary.ts";
import { inputsOf } from "../../runtime/plan/assignments.ts";
import type { Host } from "../../runtime/plan/host.ts";
import { planWorkflow } from "../../runtime/plan/plan.ts";
import { findRun, NO_CONVERSATION } from "../../runtime/records/find-run.ts";
import { resumeRun } from "../../runtime/run/resume.ts";
import { startRun } from "../../runtime/run/run.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Context } from "./api.ts";
import { tell } from "./view.ts";

export const USAGE = "run WORKFLOW [-i NAME=VALUE]... [TASK] | resume [RUN] | status [RUN] | stop";

/** The first word, without its quotes, and what follows it as it was typed. */
export function firstWord(words: string): [string, string] {
  const [word = ""] = /^(?:"[^"]*"|'[^']*'|\S)+/.exec(words.trim()) ?? [];
  return [word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"), words.trim().slice(word.length).trim()];
}

export const runNamed = (id: string, { cwd }: Context): RunEntry =>
  findRun(id || undefined, cwd, NO_CONVERSATION);

export async function runWorkflow(words: string, context: Context, host: Host): Promise<RunSummary> {
  const [workflow, after] = firstWord(words);
  if (workflow === "") throw new UsageError(`Usage: /harness ${USAGE}`);
  const assignments: string[] = [];
  let task = after;
  while (/^-i\s/.test(task)) {
    const [assignment, rest] = firstWord(task.slice("-i".length));
    assignments.push(assignment);
    task = rest;
  }
  // Taken for the task, a flag such as --dry-run would start real work.
  if (/^--?[a-z]/.test(task)) {
    throw new UsageError(`/harness run has no option ${firstWord(task)[0]}; it takes only -i.`);
  }

  const inputs = inputsOf(task === "" ? assignments : [...assignments, `task=${task}`]);
  const executors = Object.keys(host.executors ?? {});
  const plan = await planWorkflow(workflow, inputs, { workspace: context.cwd, executors });
  for (const warning of plan.warnings) tell(context, warning, "warning");
  return startRun(plan, {}, host);
}

export async function resume(id: string, context: Context, host: Host): Promise<RunSummary> {
  return resumeRun(runNamed(id, context), {}, host);
}
