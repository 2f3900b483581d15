import { type Command, Option } from "commander";
import type { Decision } from "../../workflow/live/person.ts";
import { withFleet } from "../fleet.ts";
import {
  budgetOf,
  flagsOf,
  overridesOf,
  type RunFlags,
  taskBudgetOption,
  withFleetOptions,
  withRunOptions,
} from "../options.ts";

interface Flags extends RunFlags {
  approve?: boolean;
  reject?: string;
  answer?: string;
  from?: string;
  task?: string;
}

function decisionOf({ approve, reject, answer }: Flags): Decision | undefined {
  if (approve) return { decision: "approve", text: "" };
  if (reject !== undefined) return { decision: "reject", text: reject };
  return answer === undefined ? undefined : { decision: "answer", text: answer };
}

export function resumeCommand(program: Command): void {
  const command = program
    .command("resume")
    .description("go on with a run that was paused, interrupted or failed")
    .argument("[run]", "an id or its start (default: the workspace's latest)")
    .addOption(
      new Option("--approve", "approve what it is waiting for").conflicts(["reject", "answer", "from"]),
    )
    .addOption(new Option("--reject <text>", "send it back with this comment").conflicts(["answer", "from"]))
    .addOption(new Option("--answer <text>", "answer its question").conflicts("from"))
    .addOption(new Option("--task <id>", "the task that this is for; alone, try it again").conflicts("from"))
    .addOption(taskBudgetOption())
    .option("--from <phase>", "run this phase and all later ones again")
    .option("--yes", "approve every humanConfirm pause, and every proof that needs a look");

  withFleetOptions(withRunOptions(command)).action(async (run: string | undefined) => {
    const flags = flagsOf<Flags>(command);
    const { findRun, NO_CONVERSATION } = await import("../../runtime/records/find-run.ts");
    const { resumeRun } = await import("../../runtime/run/resume.ts");
    const { perform } = await import("../perform.ts");
    const entry = findRun(run, flags.workspace, NO_CONVERSATION);
    const options = {
      overrides: overridesOf(flags),
      budget: budgetOf(flags),
      task: flags.task,
      from: flags.from,
      decision: decisionOf(flags),
    };
    await perform(flags, (host) => resumeRun(entry, options, withFleet(host)));
  });
}
