import { type Command, Option } from "commander";
import { flagsOf, type PlaceFlags, workspaceOption } from "../options.ts";

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("print a run's receipt: claims, checks, changes, approvals and cost")
    .argument("[run]", "an id or its start (default: the workspace's latest)")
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
    const { workspace, json, format } = flagsOf<PlaceFlags & { format?: string }>(command);
    const { findRun } = await import("../../runtime/records/find-run.ts");
    const { receiptOf } = await import("../../runtime/records/receipt.ts");
    const entry = findRun(run, workspace);
    const receipt = await receiptOf(entry);

    if (json || format === "json") {
      const { printJson } = await import("../perform.ts");
      printJson(receipt);
    } else if (format === "markdown" && entry.start.onto) {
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
