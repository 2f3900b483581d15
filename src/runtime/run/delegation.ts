// The tools with which our own agent hands work out. All of it goes through the interpreter and the gate.
import { setImmediate as nextTick } from "node:timers/promises";
import * as z from "zod";
import { defineTool, failed, type Tool, type ToolResult } from "../../agent/tool.ts";
import type { Turn } from "../../job/executor.ts";
import { briefProof } from "../../journal/words/proof-words.ts";
import { excerpt } from "../../text/format.ts";
import { workflowsIn } from "../../workflow/load/sources.ts";
import type { GroupPhase, JobPhase, Json, UsePhase } from "../../workflow/model.ts";
import { within } from "../../workspace/scope.ts";
import { workflowFolders } from "../config/config.ts";
import type { Host } from "../plan/host.ts";
import { dispatchPhase, planWorkflow } from "../plan/plan.ts";
import { depthOf, nextKey, runNested } from "./nested.ts";
import type { WiredRun } from "./wired-run.ts";

/** A job may hand work out, and so may those that it hands it to. Theirs may not. */
const DEEPEST = 2;
const AT_ONCE = 4;
const LONGEST_OUTPUT = 20_000;

const dispatchInput = z.object({
  prompt: z.string().min(1).describe("The whole task. The worker sees nothing of this conversation."),
  executor: z
    .string()
    .optional()
    .describe("Who does it. `agent` is a fresh context of your own, and the default."),
  write: z
    .array(z.string())
    .optional()
    .describe("Globs that it may change, within your own scope. Without them it is read-only."),
  checks: z
    .array(z.string().min(1))
    .optional()
    .describe("Commands that must pass afterwards. Only those that you may run yourself."),
  test: z
    .string()
    .min(1)
    .optional()
    .describe("The test command that proves its change. Only one that you may run."),
  prove: z.boolean().optional().describe("With `test`: some test must fail without its change to the code."),
  contextFiles: z.array(z.string()).optional().describe("Files to show it."),
});
type DispatchInput = z.infer<typeof dispatchInput>;

/** None once the jobs are nested as deep as they may be. */
export function delegationTools(run: WiredRun, turn: Turn, approve: Host["approve"]): Tool[] {
  if (depthOf(turn.key) >= DEEPEST) return [];
  const workflows = [...workflowsIn(workflowFolders(run.workspace.root)).keys()];
  return [
    dispatchTool(run, turn, approve),
    ...(workflows.length > 0 ? [workflowTool(run, turn, workflows)] : []),
  ];
}

/** What the agent learns of a phase: the gate's verdict, and nothing of an answer that failed it. */
function report({ ledger }: WiredRun, key: string, otherwise: string | undefined): ToolResult {
  const { outcome, lane } = ledger.phases.get(key) ?? {};
  const item = ledger.items.get(lane ?? "");
  if (outcome?.status === "failed") return failed(`Rejected (${outcome.reason}): ${outcome.message}`);
  if (item?.conflicts) {
    return failed(
      `Rejected (conflict): its changes conflict with another job's in ${item.conflicts.join(", ")}. Dispatch it again.`,
    );
  }
  if (!outcome || (lane === key && item?.merged === undefined)) {
    return failed(`Not finished: ${otherwise ?? "it was stopped."}`);
  }

  const settled = ledger
    .within(key)
    .flatMap((phase) =>
      phase.outcome?.attempts && phase.outcome.status === "accepted" ? phase.outcome : [],
    );
  const { output = "", data, facts, verified, proof } = settled.at(-1) ?? {};
  const result = {
    status: "accepted",
    verified,
    output: excerpt(output, LONGEST_OUTPUT),
    data: data ?? undefined,
    facts,
    proof: proof && briefProof(proof),
    changed: outcome.changed,
  };
  return { ok: true, text: JSON.stringify(result) };
}

function dispatchTool(run: WiredRun, turn: Turn, approve: Host["approve"]): Tool {
  const { write, commands, network } = turn.permissions;

  /** The model's words are inputs, so that none is read as a template. */
  function jobPhase(
    name: string,
    { executor = "agent", checks, test, prove, ...job }: DispatchInput,
  ): { phase: JobPhase; inputs: Json } {
    const read = (field: string): string => `{{ inputs["${name}"].${field} }}`;
    const phase = dispatchPhase(name, read("prompt"), {
      write: job.write?.length ? [read("write")] : [],
      checks,
      test,
      prove,
      allow: [...commands],
    });
    return {
      phase: {
        ...phase,
        // The findings go to the agent that asked, whose own work is judged in its turn.
        tests: phase.tests && { ...phase.tests, onLook: "accept" },
        network,
        executor: [read("executor")],
        contextFiles: [read("contextFiles")],
        model: executor === "agent" ? turn.model : undefined,
      },
      inputs: { prompt: job.prompt, executor, write: job.write ?? [], contextFiles: job.contextFiles ?? [] },
    };
  }

  /** Several jobs run as a parallel group, so that their work is merged. */
  async function runBatch(batch: DispatchInput[]): Promise<ToolResult[]> {
    const name = nextKey(run, turn.key);
    const jobs = batch.map((input, index) => jobPhase(batch.length > 1 ? `job-${index + 1}` : name, input));
    const phases = jobs.map(({ phase }) => phase);
    const group: GroupPhase = {
      kind: "group",
      name,
      phases,
      parallel: AT_ONCE,
      continueOnFailure: false,
      humanConfirm: false,
    };
    const inputs = Object.fromEntries(jobs.map((job) => [job.phase.name, job.inputs]));
    const problem = await runNested(run, turn, batch.length > 1 ? [group] : phases, { inputs });
    const prefix = batch.length > 1 ? `${turn.key}/${name}/` : `${turn.key}/`;
    return phases.map((phase) => report(run, prefix + phase.name, problem));
  }

  let gathering: { inputs: DispatchInput[]; results: Promise<ToolResult[]> } | undefined;
  let running: Promise<unknown> = Promise.resolve();

  return defineTool({
    name: "dispatch",
    description: `Hands one self-contained job to a worker, and returns only what the harness has verified of it. Rejected work is undone. Calls in one reply run at once, so give them separate files. Executors: ${run.executors.names().join(", ")}.`,
    input: dispatchInput,
    concurrent: true,
    timeoutMs: Infinity,
    summary: ({ executor = "agent", prompt }) => `${executor}: ${prompt}`,
    async refuse(input) {
      const wider = within(input.write ?? [], write);
      if (wider.length > 0) {
        return `${wider.join(", ")} is outside your own scope (${write.join(", ") || "read-only"}), and a job can only narrow it.`;
      }
      if ((input.prove && input.test === undefined) || (input.test !== undefined && !input.write?.length)) {
        return "`prove` needs `test`, and `test` needs `write`.";
      }
      const { whyNotAllowed } = await import("../../agent/tools/allow.ts");
      for (const check of [input.checks ?? [], input.test ?? []].flat()) {
        const reason = whyNotAllowed(check, commands, "sh");
        if (reason !== undefined && ((await approve?.(check, turn)) ?? "no") === "no") {
          return `a check must be a command that you may run: ${reason}.`;
        }
      }
      return undefined;
    },
    async run(input) {
      if (!gathering) {
        const inputs: DispatchInput[] = [];
        const results = running
          .then(() => nextTick())
          .then(() => {
            gathering = undefined;
            return runBatch(inputs);
          });
        running = results.catch(() => {});
        gathering = { inputs, results };
      }
      const { inputs, results } = gathering;
      const index = inputs.push(input) - 1;
      return (await results)[index] ?? failed("The job was lost.");
    },
  });
}

function workflowTool(run: WiredRun, turn: Turn, names: string[]): Tool {
  return defineTool({
    name: "run_workflow",
    description: `Runs one of the project's workflows, within your own scope, commands and network access, and returns its verified result. Most take the input "task". Workflows: ${names.join(", ")}.`,
    input: z.object({ workflow: z.enum(names), inputs: z.record(z.string(), z.unknown()).optional() }),
    timeoutMs: Infinity,
    summary: ({ workflow }) => workflow,
    async run({ workflow: name, inputs = {} }) {
      const plan = await planWorkflow(name, inputs as Record<string, Json>, {
        workspace: run.workspace.root,
        executors: run.executors.names(),
      });
      const { workflow, protect } = plan;
      const command = Object.keys(inputs).find((input) => workflow.inputs[input]?.type === "command");
      if (command !== undefined) {
        return failed(`The input ${command} is a command, which only a person or the configuration can set.`);
      }

      const given = Object.fromEntries(
        Object.keys(inputs).map((input) => [input, `{{ inputs["${input}"] }}`]),
      );
      const phase: UsePhase = {
        kind: "use",
        name: nextKey(run, turn.key),
        workflow,
        with: given,
        continueOnFailure: false,
        humanConfirm: false,
      };
      const problem = await runNested(run.with(workflow), turn, [phase], { inputs: plan.inputs, protect });
      return report(run, `${turn.key}/${phase.name}`, problem);
    },
  });
}
