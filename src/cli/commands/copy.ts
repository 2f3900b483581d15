import type { Command } from "commander";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

export function copyCommand(program: Command): void {
  const command = program
    .command("copy")
    .description("copy a shipped workflow into .harness-kit/workflows, to change it")
    .argument("<workflow>", "its name")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async (name: string) => {
    const flags = flagsOf<PlaceFlags>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { copyWorkflow } = await import("../../runtime/setup/copy-workflow.ts");
    const { printJson } = await import("../perform.ts");
    const copied = copyWorkflow(workspaceRoot(flags.workspace), name);
    if (flags.json) printJson({ copied });
    else process.stdout.write(`${copied.join("\n")}\n`);
  });
}
