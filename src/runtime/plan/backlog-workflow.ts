// A backlog as a workflow: one parallel group, whose items are the tasks and land one by one.
import { workspaceRoot } from "../../paths/project.ts";
import { UsageError } from "../../text/usage-error.ts";
import { commits } from "../../workflow/load/check/phase.ts";
import type { Sources } from "../../workflow/load/sources.ts";
import type { GroupPhase, Json, Phase } from "../../workflow/model.ts";
import { loadConfig } from "../config/config.ts";
import { dispatchPhase, loadPlan, type Plan, type PlanOptions } from "./plan.ts";

/** All that the journal keeps of a backlog, to make the same plan again. */
export interface RecordedBacklog {
  tasks: BacklogItem[];
  parallel: number;
  /** Absent where the configuration has the command. */
  test?: string | undefined;
  /** For the tasks' workflows. Each gets those that it declares. */
  inputs: Record<string, Json>;
  /** The list's own file or folder, if it lies in the workspace. */
  protect: string[];
  /** The files of each workflow that a task names. */
  workflows?: Record<string, Sources> | undefined;
}

/** A task as the group's templates read it, so that its text stays text. */
type BacklogItem = {
  id: string;
  title: string;
  prompt: string;
  after: string[];
  write: string[];
  /** Empty for a task that is one job. */
  workflow: string;
  /** Empty, unless an earlier run has landed it. */
  commit: string;
};

const COMMON = { continueOnFailure: false, humanConfirm: false };

export async function backlogPlan(backlog: RecordedBacklog, options: PlanOptions): Promise<Plan> {
  const { tasks, parallel, test } = backlog;
  const root = workspaceRoot(options.workspace);
  const ways = [...new Set(tasks.map(({ workflow }) => workflow))];
  const used = new Map<string, Plan>();
  for (const name of ways.filter(Boolean)) used.set(name, await planOfTask(name, backlog, options));
  const plans = [...used.values()];
  const unused = Object.keys(backlog.inputs).find(
    (name) => !plans.some(({ workflow }) => name in workflow.inputs),
  );
  if (unused !== undefined) throw new UsageError(`No task has a workflow with the input ${unused}.`);

  const tests = { run: test === undefined ? undefined : { shell: test } };
  const job = { ...dispatchPhase("task", "{{ item.prompt }}", { write: ["{{ item.write }}"] }), tests };
  const phases = ways.map((way, index): Phase => {
    const plan = used.get(way);
    const phase = plan ? using(plan, index) : job;
    return ways.length === 1 ? phase : { ...phase, when: `item.workflow == inputs.ways[${index}]` };
  });
  const group: GroupPhase = {
    ...COMMON,
    kind: "group",
    name: "tasks",
    forEach: "inputs.tasks",
    parallel,
    land: {
      id: "{{ item.id }}",
      title: "{{ item.title }}",
      after: ["{{ item.after }}"],
      commit: "{{ item.commit }}",
      tests,
    },
    phases,
  };
  const workflows = Object.fromEntries([...used].map(([name, { source }]) => [name, source]));
  return {
    root,
    config: loadConfig(root),
    kind: "backlog",
    workflow: { name: "backlog", file: "", inputs: {}, executors: {}, budget: {}, phases: [group] },
    source: { ...backlog, workflows },
    inputs: { tasks, ways, given: ways.map((way) => used.get(way)?.inputs ?? {}) },
    protect: [backlog, ...plans].flatMap(({ protect }) => protect),
    warnings: plans.flatMap(({ warnings }) => warnings),
  };
}

/** The workflow with all its inputs but the task. */
async function planOfTask(
  name: string,
  { test, inputs, workflows }: RecordedBacklog,
  options: PlanOptions,
): Promise<Plan> {
  const plan = await loadPlan(name, { ...options, recorded: workflows?.[name] }, (workflow) => {
    if (workflow.inputs.task?.type !== "string") {
      throw new UsageError(
        `The workflow ${name} cannot do a task, since it has no input "task" that takes text.`,
      );
    }
    const given = Object.entries({ ...(test !== undefined && { test }), ...inputs, task: "a task" });
    return Object.fromEntries(given.filter(([input]) => input in workflow.inputs));
  });
  if (plan.workflow.phases.some((phase) => commits(phase))) {
    throw new UsageError(`The workflow ${name} commits, and a backlog makes each task's commit itself.`);
  }
  return plan;
}

function using({ workflow, inputs }: Plan, way: number): Phase {
  const given = Object.keys(inputs).map((name) => [name, `{{ inputs.given[${way}]["${name}"] }}`]);
  return {
    ...COMMON,
    kind: "use",
    name: way === 0 ? "workflow" : `workflow-${way + 1}`,
    workflow,
    with: { ...Object.fromEntries(given), task: "{{ item.prompt }}" },
    write: ["{{ item.write }}"],
  };
}
