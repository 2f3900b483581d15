import type { Command } from "commander";
import { inputsOf } from "../../runtime/plan/assignments.ts";
import { withFleet } from "../fleet.ts";
import {
  budgetOf,
  collect,
  dryRunOption,
  flagsOf,
  overridesOf,
  type RunFlags,
  taskBudgetOption,
  wholeNumber,
  withFleetOptions,
  withRunOptions,
} from "../options.ts";

interface Flags extends RunFlags {
  parallel?: number;
  test?: string;
  workflow?: string;
  input?: string[];
  branch?: string;
  dryRun?: boolean;
}

export function backlogCommand(program: Command): void {
  const command = program
    .command("backlog")
    .description("work through a list of tasks, and land each as a proved commit on one branch")
    .argument("<source>", "a Markdown, YAML or JSON list, or a folder of tasks; - reads standard input")
    .option("--parallel <n>", "how many tasks work at once (default: 3)", wholeNumber(1, 64))
    .option("--test <command>", "the test command that proves each commit (default: the project's)")
    .option("--workflow <name>", "run this workflow for each task, in place of one job")
    .option("-i, --input <name=value>", "set an input of that workflow", collect)
    .option("--branch <name>", "the branch to land on (default: harness/RUN)")
    .addOption(taskBudgetOption())
    .option("--yes", "land work whose proof needs a look")
    .addOption(dryRunOption());

  withFleetOptions(withRunOptions(command, { inPlace: false })).action(async (source: string) => {
    const flags = flagsOf<Flags>(command);
    const { planBacklog } = await import("../../runtime/backlog/plan-backlog.ts");
    const { perform, printWarnings } = await import("../perform.ts");
    const plan = await planBacklog(source, {
      ...flags,
      inputs: inputsOf(flags.input ?? []),
    });
    printWarnings(plan.warnings);

    if (flags.dryRun) return (await import("../print-dry-run.ts")).printDryRun(plan, flags, plan.tasks);

    const { startRun } = await import("../../runtime/run/run.ts");
    const options = { overrides: overridesOf(flags), budget: budgetOf(flags) };
    await perform(flags, (host) => startRun(plan, options, withFleet(host)));
  });
}
