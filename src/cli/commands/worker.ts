import type { Command } from "commander";
import { flagsOf, type RunFlags, wholeNumber, withRemoteOptions, workspaceOption } from "../options.ts";

export function workerCommand(program: Command): void {
  const command = program
    .command("worker")
    .description("do the jobs that runs on other machines send through Temporal")
    .option("--concurrency <n>", "jobs at a time", wholeNumber(1, 1000), 1)
    .addOption(workspaceOption());

  withRemoteOptions(command).action(async () => {
    const { workspace, ...flags } = flagsOf<RunFlags & { concurrency: number }>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { runWorker } = await import("../../integrations/temporal/worker.ts");
    const { interruption, printWarnings } = await import("../perform.ts");
    const say = (text: string): void => printWarnings([text]);
    await runWorker({ ...flags, root: workspaceRoot(workspace), drain: interruption(), say });
  });
}
