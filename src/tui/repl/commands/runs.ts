// The commands that start runs. Each has a journal of its own, as it would at the command line.
import type { RunSummary } from "../../../journal/folds/summary.ts";
import { namedWorkflows } from "../../../runtime/config/workflows.ts";
import { inputsOf } from "../../../runtime/plan/assignments.ts";
import type { Host } from "../../../runtime/plan/host.ts";
import { type Plan, planDispatch, planWorkflow } from "../../../runtime/plan/plan.ts";
import { rehearse } from "../../../runtime/run/dry-run.ts";
import { overlaid } from "../../../runtime/config/overlaid.ts";
import { type RunOptions, startRun } from "../../../runtime/run/run.ts";
import { oneLine, printable } from "../../../text/text.ts";
import { UsageError } from "../../../text/usage-error.ts";
import { formatDryRun } from "../../../workflow/plan/format.ts";
import { closingText, failureText, resultText } from "../../closing.ts";
import type { Arguments } from "../arguments.ts";
import type { Repl, Result } from "../repl.ts";
import type { Command } from "./command.ts";

const CHOICES = ["--executor", "--model"];
export const INPUTS = ["-i", "--input", ...CHOICES];
/** The start of a next step that the REPL can take. It has no pipes, and its `/resume` takes no budget. */
const OWN_COMMAND = /harness-agent (?=(?:resume|diff|undo) (?!.*(?:--(?:task-)?budget|\|)))/g;

export function runOptions({ state }: Repl, { options }: Arguments): RunOptions {
  const { overrides = {}, budget } = state.runOptions;
  const [executor, model] = CHOICES.map((name) => options[name]?.at(-1));
  const kept = executor === undefined ? overrides : { ...overrides, model: undefined };
  return {
    overrides: overlaid(kept, { executor, model, yes: options["--yes"] && true }),
    budget,
    isolate: options["--isolate"] && true,
  };
}

/** Shows a run from its start to its summary, whose next steps are given as commands of the REPL. */
export async function watch(
  repl: Repl,
  signal: AbortSignal,
  work: (host: Host) => Promise<RunSummary>,
): Promise<Result> {
  const { host, ledger: reported } = repl.runHost(signal);
  const summary = await work({ ...host, warn: (message) => repl.printer.say(message) });
  const ledger = reported();
  if (!ledger) repl.printer.say(`Run ${summary.run} was accepted already.`);
  else {
    repl.state.keep(ledger);
    const result = summary.status === "accepted" ? resultText(summary) : failureText(summary, true);
    if (!ledger.start.onto) repl.transcript.say(result);
    const { paint, width } = repl.surface;
    repl.surface.print(closingText(summary, ledger, paint, width()).replace(OWN_COMMAND, "/"));
  }
  return summary.status;
}

async function planOf(repl: Repl, { names: [name], text, options }: Arguments): Promise<Plan> {
  if (name === undefined) throw new UsageError("Name a workflow. /workflows lists them.");
  const assignments = [
    ...(options["-i"] ?? []),
    ...(options["--input"] ?? []),
    ...(text ? [`task=${text}`] : []),
  ];
  const plan = await planWorkflow(name, inputsOf(assignments), { workspace: repl.state.root });
  for (const warning of plan.warnings) repl.printer.say(warning);
  return plan;
}

export const runCommands: Command[] = [
  {
    name: "run",
    usage: "WORKFLOW [TASK]",
    summary: "run a workflow; -i NAME=VALUE sets an input",
    grammar: { names: 1, options: INPUTS, switches: ["--isolate", "--yes"] },
    takesText: true,
    async run(repl, args, signal) {
      const plan = await planOf(repl, args);
      return watch(repl, signal, (host) => startRun(plan, runOptions(repl, args), host));
    },
  },
  {
    name: "dry-run",
    usage: "WORKFLOW [TASK]",
    summary: "show what a workflow would do",
    grammar: { names: 1, options: [...INPUTS, "--stubs"] },
    takesText: true,
    async run(repl, args) {
      const stubs = args.options["--stubs"]?.at(-1);
      const result = await rehearse(await planOf(repl, args), { ...runOptions(repl, args), stubs });
      repl.printer.show(printable(formatDryRun(result)));
      return result.status === "failed" ? "failed" : "accepted";
    },
  },
  {
    name: "dispatch",
    usage: "PROMPT",
    summary: "one verified job; --write GLOB, --check COMMAND",
    grammar: { options: ["--write", "--check", "--allow", "--retries", ...CHOICES], switches: ["--isolate"] },
    takesText: true,
    run(repl, args, signal) {
      const { "--write": write, "--check": checks, "--allow": allow, "--retries": counts } = args.options;
      const retries = counts?.at(-1);
      if (retries !== undefined && !/^(1?\d|20)$/.test(retries)) {
        throw new UsageError("--retries takes a whole number from 0 to 20.");
      }
      const job = { prompt: args.text, write, checks, allow, retries: retries ? Number(retries) : undefined };
      const plan = planDispatch(job, { workspace: repl.state.root });
      return watch(repl, signal, (host) => startRun(plan, runOptions(repl, args), host));
    },
  },
  {
    name: "workflows",
    summary: "list the workflows",
    async run(repl) {
      const workflows = await namedWorkflows(repl.state.root);
      repl.printer.define(
        workflows.map(({ name, loaded }) => [
          oneLine(name),
          "errors" in loaded
            ? `(has errors: /dry-run ${name} shows them)`
            : (loaded.workflow.description ?? ""),
        ]),
      );
    },
  },
];
