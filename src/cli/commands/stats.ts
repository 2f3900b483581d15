import { type Command, Option } from "commander";
import type { Dimension } from "../../journal/folds/stats.ts";
import { DIMENSIONS } from "../../journal/words/stats-words.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

export function statsCommand(program: Command): void {
  const command = program
    .command("stats")
    .description("compare executors and models: first-time acceptance, false claims, cost")
    .addOption(new Option("--by <what>", "show only this table").choices(DIMENSIONS).conflicts("json"))
    .option("--all", "count the runs of every workspace")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async () => {
    const flags = flagsOf<PlaceFlags & { all?: boolean; by?: Dimension }>(command);
    const { statsOf } = await import("../../journal/folds/stats.ts");
    const { stateFolder, workspaceRoot } = await import("../../paths/project.ts");
    const { printJson, printWarnings } = await import("../perform.ts");
    const stats = statsOf(stateFolder(), flags.all ? undefined : workspaceRoot(flags.workspace));
    printWarnings(stats.problems);

    if (flags.json) return printJson(stats);
    const { statsTables } = await import("../../tui/stats-tables.ts");
    const { paintFor } = await import("../../tui/paint.ts");
    process.stdout.write(statsTables(stats, flags.by ? [flags.by] : DIMENSIONS, paintFor(process.stdout)));
  });
}
