import type { Command } from "commander";
import { inputsOf } from "../../runtime/plan/assignments.ts";
import { UsageError } from "../../text/usage-error.ts";
import { withFleet } from "../fleet.ts";
import {
  budgetOf,
  collect,
  dryRunOption,
  flagsOf,
  overridesOf,
  type RunFlags,
  taskBudgetOption,
  withFleetOptions,
  withRunOptions,
} from "../options.ts";

interface Flags extends RunFlags {
  input?: string[];
  isolate?: boolean;
  dryRun?: boolean;
  stubs?: string;
}

export function runCommand(program: Command): void {
  const command = program
    .command("run")
    .description("run a workflow")
    .argument("<workflow>", "a path, or the name of a project, user or shipped workflow")
    .argument("[task]", "short for -i task=TASK; - reads standard input")
    .option("-i, --input <name=value>", "set an input", collect)
    .addOption(dryRunOption())
    .option("--stubs <file>", "results for the dry run to assume, by phase")
    .option("--isolate", "work in a copy, and leave the result on a new branch")
    .addOption(taskBudgetOption())
    .option("--yes", "approve every humanConfirm pause, and every proof that needs a look");

  withFleetOptions(withRunOptions(command)).action(async (workflow: string, task: string | undefined) => {
    const flags = flagsOf<Flags>(command);
    if (flags.stubs !== undefined && !flags.dryRun) throw new UsageError("--stubs goes with --dry-run.");
    const { textArgument } = await import("../text-argument.ts");
    const inputs = inputsOf([
      ...(flags.input ?? []),
      ...(task === undefined ? [] : [`task=${await textArgument(task)}`]),
    ]);
    const { planWorkflow } = await import("../../runtime/plan/plan.ts");
    const { perform, printWarnings } = await import("../perform.ts");
    const plan = await planWorkflow(workflow, inputs, flags);
    printWarnings(plan.warnings);

    if (flags.dryRun) return (await import("../print-dry-run.ts")).printDryRun(plan, flags);

    const { startRun } = await import("../../runtime/run/run.ts");
    const { resumeRun } = await import("../../runtime/run/resume.ts");
    const { unfinishedRun } = await import("../../runtime/run/unfinished.ts");
    const options = { ...flags, overrides: overridesOf(flags), budget: budgetOf(flags) };
    const earlier = await unfinishedRun(plan, flags.isolate ?? false);
    await perform(flags, (host) =>
      earlier ? resumeRun(earlier, options, withFleet(host)) : startRun(plan, options, withFleet(host)),
    );
  });
}
