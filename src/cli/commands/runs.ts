import type { Command } from "commander";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

export function runsCommand(program: Command): void {
  const command = program
    .command("runs")
    .description("list the workspace's runs, newest first")
    .option("--all", "those of every workspace")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async () => {
    const flags = flagsOf<PlaceFlags & { all?: boolean }>(command);
    const { listRuns } = await import("../../journal/file/runs.ts");
    const { describeRun } = await import("../../journal/folds/describe-run.ts");
    const { stateFolder, workspaceRoot } = await import("../../paths/project.ts");
    const { printJson, printWarnings } = await import("../perform.ts");
    const { runs, problems } = listRuns(
      stateFolder(),
      flags.all ? undefined : workspaceRoot(flags.workspace),
    );
    printWarnings(problems.map(({ message }) => message));

    if (flags.json) return printJson(runs.map(describeRun));
    const { runsTable } = await import("../../tui/runs-table.ts");
    if (runs.length === 0) printWarnings(["No runs yet."]);
    else process.stdout.write(runsTable(runs.map(describeRun), flags.all));
  });
}
