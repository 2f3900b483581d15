// What a run is going to do: a workflow that has been validated, with its inputs.
import { relative } from "node:path";
import { JOB_DEFAULTS } from "../../job/job.ts";
import type { Overrides } from "../../journal/events/run-events.ts";
import { workspaceRoot } from "../../paths/project.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { formatDiagnostic } from "../../workflow/load/diagnostic.ts";
import { resolveInputs } from "../../workflow/load/inputs.ts";
import { loadWorkflow } from "../../workflow/load/load.ts";
import { BUILT_IN_EXECUTORS } from "../../workflow/load/schema.ts";
import { sourceFiles, type Sources } from "../../workflow/load/sources.ts";
import type { JobPhase, Json, Workflow } from "../../workflow/model.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { loadOptions } from "../config/workflows.ts";
import { declaredExecutors } from "./executors.ts";

/** One job, with no YAML. None of it is a template. */
export interface Dispatch {
  prompt: string;
  write?: string[] | undefined;
  checks?: string[] | undefined;
  /** The command that proves its change. With `prove` alone, that is the configuration's or the project's. */
  test?: string | undefined;
  prove?: boolean | undefined;
  allow?: string[] | undefined;
  retries?: number | undefined;
}

export interface Plan {
  root: string;
  config: Config;
  kind: "workflow" | "dispatch" | "backlog";
  workflow: Workflow;
  /** What the journal keeps, to make the same plan again. */
  source: object;
  inputs: Record<string, Json>;
  /** The workflow's own files, relative to the workspace. */
  protect: string[];
  warnings: string[];
  /** For a backlog: the commit to begin at, and the branch to land on, if the user has named one. */
  onto?: { branch: string | undefined; commit: string } | undefined;
}

export interface PlanOptions {
  workspace?: string | undefined;
  /** The names of executors that a program adds. */
  executors?: readonly string[] | undefined;
}

/** Loads a workflow by path or name. Throws a `UsageError` that lists all that is wrong with it. */
export function planWorkflow(
  reference: string,
  given: Record<string, Json>,
  options: PlanOptions & { recorded?: Sources } = {},
): Promise<Plan> {
  return loadPlan(reference, options, () => given);
}

/** The same, where the inputs to give depend on those that the workflow declares. */
export async function loadPlan(
  reference: string,
  options: PlanOptions & { recorded?: Sources | undefined },
  inputsFor: (workflow: Workflow) => Record<string, Json>,
): Promise<Plan> {
  const root = workspaceRoot(options.workspace);
  const config = loadConfig(root);
  const loaded = await loadWorkflow(reference, {
    ...loadOptions(root, config, options.executors),
    recorded: options.recorded,
  });
  if ("errors" in loaded) {
    throw new UsageError(loaded.errors.map((error) => formatDiagnostic(error)).join("\n"));
  }

  const { workflow, sources } = loaded;
  const resolved = resolveInputs(workflow, { given: inputsFor(workflow), configured: config.inputs });
  if ("errors" in resolved) throw new UsageError(resolved.errors.join("\n"));
  const protect = sourceFiles(sources)
    .map((file) => relative(root, file))
    .filter((path) => !path.startsWith("../"));
  const warnings = loaded.warnings.map((warning) => formatDiagnostic(warning));
  return {
    root,
    config,
    kind: "workflow",
    workflow,
    source: sources,
    inputs: resolved.inputs,
    protect,
    warnings,
  };
}

/** `prompt` is the template that reads the job's text, which so stays text. */
export function dispatchPhase(
  name: string,
  prompt: string,
  { write = [], checks = [], test, prove, allow = [], retries }: Omit<Dispatch, "prompt">,
): JobPhase {
  return {
    ...JOB_DEFAULTS,
    kind: "job",
    name,
    prompt,
    write,
    allow,
    retries: retries ?? JOB_DEFAULTS.retries,
    checks: checks.map((shell) => ({ run: { shell }, env: {}, expect: "pass" })),
    tests:
      test !== undefined || prove
        ? { run: test === undefined ? undefined : { shell: test }, prove: prove?.toString() }
        : undefined,
    executor: [],
    contextFiles: [],
    constraints: [],
    network: false,
    evidence: { facts: 1, cite: [] },
    verify: "strict",
    mcp: [],
    settings: {},
    continueOnFailure: false,
    humanConfirm: false,
  };
}

export function planDispatch(job: Dispatch, options: PlanOptions = {}): Plan {
  if (job.prompt.trim() === "") throw new UsageError("The prompt is empty.");
  const outside = job.write?.find((glob) => /^!?(\/|\.\.(\/|$))|\{\{|\{%/.test(glob));
  if (outside !== undefined) {
    throw new UsageError(`write: ${outside} must be a glob inside the workspace, relative to it.`);
  }
  if (job.checks?.some((check) => check.trim() === "")) {
    throw new UsageError("A check is empty, and could never fail.");
  }

  if (job.test?.trim() === "") throw new UsageError("The test command is empty, and could never fail.");
  if ((job.test !== undefined || job.prove) && !job.write?.length) {
    throw new UsageError(
      "A job that may write nothing has no change to prove. Give it `write`, or use a check.",
    );
  }

  const root = workspaceRoot(options.workspace);
  const phases = [dispatchPhase("dispatch", "{{ inputs.task }}", job)];
  const workflow: Workflow = {
    name: "dispatch",
    file: "",
    inputs: { task: { type: "string" } },
    executors: {},
    budget: {},
    phases,
  };
  return {
    root,
    config: loadConfig(root),
    kind: "dispatch",
    workflow,
    source: job,
    inputs: { task: job.prompt },
    protect: [],
    warnings: [],
  };
}

export function checkOverrides(
  { executor }: Overrides,
  config: Config,
  workflow: Workflow | undefined,
  added: readonly string[],
): void {
  const known = [
    ...BUILT_IN_EXECUTORS,
    ...Object.keys({ ...config.executors, ...(workflow && declaredExecutors(workflow)) }),
    ...added,
  ];
  // A job can fall back through several, and a conversation cannot.
  const unknown = (workflow ? executor?.split(",") : [executor])?.find(
    (name) => name !== undefined && !known.includes(name),
  );
  if (unknown !== undefined) {
    throw new UsageError(
      `There is no executor ${JSON.stringify(unknown)}${suggest(unknown, new Set(known))}`,
    );
  }
}
