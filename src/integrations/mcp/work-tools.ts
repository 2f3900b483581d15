// The tools that start a run.
import type { CallToolResult, McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { loadConfig, workflowFolders } from "../../runtime/config/config.ts";
import { type NamedWorkflow, namedWorkflows } from "../../runtime/config/workflows.ts";
import { AUTO_ORDER } from "../../runtime/plan/executors.ts";
import { type Plan, planDispatch, planWorkflow } from "../../runtime/plan/plan.ts";
import { startRun } from "../../runtime/run/run.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { workflowsIn } from "../../workflow/load/sources.ts";
import type { Json } from "../../workflow/model.ts";
import { withProgress } from "./progress.ts";
import { document, runDocument } from "./replies.ts";
import { describeChecks, type Terms, vetChecks } from "./terms.ts";

const isolate = z.boolean().optional().describe("Work in a copy, and leave the result on a new branch.");

async function run(
  plan: Plan,
  { overrides, budget }: Terms,
  asked: { executor?: string | undefined; isolate?: boolean | undefined },
  context: ServerContext,
): Promise<CallToolResult> {
  const { model, verify, inPlace, executor = asked.executor } = overrides;
  // The inputs come from a model, which must not get round the user's --executor by naming a reviewer.
  const only = overrides.executor === undefined ? {} : { onlyExecutor: true };
  const options = {
    overrides: { executor, model, verify, inPlace, ...only },
    budget,
    isolate: asked.isolate,
  };
  const result = await withProgress(context, (host) => startRun(plan, options, host));
  return document(runDocument(result), result.status === "failed");
}

export function addDispatch(server: McpServer, terms: Terms): void {
  const { root, allow } = terms;
  const config = loadConfig(root);
  const executors = new Set([...AUTO_ORDER, ...Object.keys(config.executors)]);
  const inputSchema = z.strictObject({
    prompt: z.string().describe("The whole task. The worker sees nothing of your conversation."),
    write: z.array(z.string()).optional().describe("Globs that it may change. Without any, it is read-only."),
    checks: z
      .array(z.string())
      .optional()
      .describe(`Commands that must pass afterwards. ${describeChecks(terms, config)}`),
    test: z
      .string()
      .optional()
      .describe("The test command that proves its change, test by test. It is allowed as a check is."),
    prove: z.boolean().optional().describe("Some test must fail without its change to the code."),
    executor: z
      .string()
      .optional()
      .describe(`Who does it, unless the user has fixed that: ${[...executors].join(", ")}.`),
    retries: z.int().min(0).max(5).optional().describe("Repair turns after a rejection. By default, 2."),
    isolate,
  });
  const description =
    "Hands one self-contained job to another coding agent. Its answer is accepted only if its quotes match the files, its changes are in scope and the checks pass; only then do the files change. It can take minutes.";

  server.registerTool("dispatch", { description, inputSchema }, (input, context) => {
    const { prompt, write, checks = [], test, prove, retries } = input;
    const plan = planDispatch({ prompt, write, checks, test, prove, retries, allow }, { workspace: root });
    vetChecks(test === undefined ? checks : [...checks, test], terms, plan.config);
    return run(plan, terms, input, context);
  });
}

function describeWorkflow({ name, loaded }: NamedWorkflow): string[] {
  if ("errors" in loaded) return [];
  const { description = "", inputs } = loaded.workflow;
  const settable = Object.entries(inputs)
    .filter(([, { type }]) => type !== "command")
    .map(([input, { default: given }]) => (given === undefined ? input : `${input}?`));
  return [`- ${name}(${settable.join(", ")}) ${description.trim()}`];
}

export async function addRunWorkflow(server: McpServer, terms: Terms): Promise<void> {
  const { root } = terms;
  const inputSchema = z.strictObject({
    workflow: z.string().describe("Its name."),
    inputs: z.record(z.string(), z.unknown()).optional().describe("Its inputs, by name."),
    isolate,
  });
  const description = [
    "Runs a workflow to its end, or until it needs a person. It can take many minutes. The workflows and their inputs (? is optional):",
    ...(await namedWorkflows(root)).flatMap(describeWorkflow),
  ].join("\n");

  server.registerTool("run_workflow", { description, inputSchema }, async (input, context) => {
    const { workflow: name, inputs = {} } = input;
    // Never a path: a workflow that the client had just written could run any command.
    const named = workflowsIn(workflowFolders(root));
    const file = named.get(name);
    if (file === undefined) {
      throw new UsageError(
        `There is no workflow named ${JSON.stringify(name)}${suggest(name, named.keys())}`,
      );
    }

    const plan = await planWorkflow(file, inputs as Record<string, Json>, { workspace: root });
    const command = Object.keys(inputs).find((key) => plan.workflow.inputs[key]?.type === "command");
    if (command !== undefined) {
      throw new UsageError(
        `The input ${command} is a command, which only a person or the configuration can set.`,
      );
    }
    return run(plan, terms, input, context);
  });
}
