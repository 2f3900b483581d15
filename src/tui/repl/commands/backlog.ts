import { planBacklog } from "../../../runtime/backlog/plan-backlog.ts";
import { inputsOf } from "../../../runtime/plan/assignments.ts";
import { startRun } from "../../../runtime/run/run.ts";
import { UsageError } from "../../../text/usage-error.ts";
import type { Command } from "./command.ts";
import { INPUTS, runOptions, watch } from "./runs.ts";

const MOST_PARALLEL = 64;

function parallelOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^[1-9]\d*$/.test(typed) && Number(typed) <= MOST_PARALLEL) return Number(typed);
  throw new UsageError(`--parallel takes a whole number from 1 to ${MOST_PARALLEL}.`);
}

export const backlogCommand: Command = {
  name: "backlog",
  usage: "SOURCE",
  summary: "land a list of tasks on one branch",
  grammar: {
    names: 1,
    options: ["--parallel", "--test", "--workflow", "--branch", ...INPUTS],
    switches: ["--yes"],
  },
  async run(repl, args, signal) {
    const {
      names: [source],
      options,
    } = args;
    if (source === undefined || source === "-") {
      throw new UsageError("Name a file or a folder of tasks, as in /backlog TODO.md.");
    }
    const workspace = repl.state.root;
    const plan = await planBacklog(source.replace(/^@/, ""), {
      cwd: workspace,
      workspace,
      parallel: parallelOf(options["--parallel"]?.at(-1)),
      test: options["--test"]?.at(-1),
      workflow: options["--workflow"]?.at(-1),
      branch: options["--branch"]?.at(-1),
      inputs: inputsOf([...(options["-i"] ?? []), ...(options["--input"] ?? [])]),
    });
    for (const warning of plan.warnings) repl.printer.say(warning);
    return watch(repl, signal, (host) => startRun(plan, runOptions(repl, args), host));
  },
};
