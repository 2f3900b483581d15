import { type Command, Option } from "commander";
import { UsageError } from "../../text/usage-error.ts";
import { flagsOf, type PlaceFlags, workspaceOption } from "../options.ts";

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("print a run's receipt: what was proved, what is still open, quotes, changes and cost")
    .argument("[run]", "an id or its start (default: the workspace's latest)")
    .option(
      "--commit <rev>",
      "of the run that made this commit, and whether it holds the files that were checked",
    )
    .addOption(
      new Option("--format <format>", "markdown fits a pull request; harness-verify checks json").choices([
        "text",
        "markdown",
        "json",
      ]),
    )
    .addOption(new Option("--json", "short for --format json").conflicts("format"))
    .addOption(workspaceOption());

  command.action(async (run: string | undefined) => {
    const { workspace, json, format, commit } = flagsOf<PlaceFlags & { format?: string; commit?: string }>(
      command,
    );
    if (run !== undefined && commit !== undefined) throw new UsageError("Give a run or --commit, not both.");
    const { findRun } = await import("../../runtime/records/find-run.ts");
    const { receiptOf } = await import("../../runtime/records/receipt.ts");
    const { findCommit } = await import("../../runtime/records/commit-receipt.ts");
    const { receiptOfTask } = await import("../../runtime/records/task-receipt.ts");
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { entry, ...ofCommit } =
      commit === undefined
        ? { entry: findRun(run, workspace) }
        : await findCommit(commit, workspaceRoot(workspace));
    const whole = { ...(await receiptOf(entry)), ...ofCommit };
    const receipt = receiptOfTask(whole, whole.commit?.task);

    if (json || format === "json") {
      const { printJson } = await import("../perform.ts");
      printJson(receipt);
    } else if (format === "markdown" && entry.start.onto && commit === undefined) {
      const { backlogMarkdown } = await import("../../tui/backlog-markdown.ts");
      process.stdout.write(backlogMarkdown(receipt));
    } else if (format === "markdown") {
      const { receiptMarkdown } = await import("../../tui/receipt-markdown.ts");
      process.stdout.write(receiptMarkdown(receipt));
    } else {
      const { receiptText } = await import("../../tui/receipt-text.ts");
      const { paintFor } = await import("../../tui/paint.ts");
      process.stdout.write(receiptText(receipt, paintFor(process.stdout)));
    }
  });
}
