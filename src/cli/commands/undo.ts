import type { Command } from "commander";
import { formatList } from "../../text/format.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

export function undoCommand(program: Command): void {
  const command = program
    .command("undo")
    .description("take back a run's changes, keeping your own edits")
    .argument("[run]", "an id or its start (default: the workspace's latest)")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async (run: string | undefined) => {
    const flags = flagsOf<PlaceFlags>(command);
    const { findRun } = await import("../../runtime/records/find-run.ts");
    const { undoRun } = await import("../../runtime/undo/undo-run.ts");
    const { plainProgress } = await import("../../tui/plain.ts");
    const { printJson, printWarnings } = await import("../perform.ts");
    const entry = findRun(run, flags.workspace);
    const result = await undoRun(entry, { onEvent: plainProgress(process.stderr, {}) });

    if ("refused" in result) {
      process.exitCode = 1;
      if (flags.json) {
        printJson({ run: entry.id, status: "failed", reason: "conflict", message: result.refused });
      }
      return printWarnings([result.refused]);
    }
    if (result.commits > 0) {
      printWarnings(["The run's commits stay in your history; only the files were put back."]);
    }
    if (result.shared.length > 0) {
      printWarnings([
        `What may be another conversation's work stays, in ${formatList(result.shared)}. To see a turn's changes: harness-agent diff ${entry.id} turn#N`,
      ]);
    }
    if (flags.json) printJson({ run: entry.id, status: "undone", changed: result.paths });
    else {
      process.stdout.write(
        result.paths.length > 0
          ? `Run ${entry.id} is undone.\n`
          : `Run ${entry.id} left no change to undo.\n`,
      );
    }
  });
}
