import { once } from "node:events";
import type { Command } from "commander";
import { withFleet } from "../fleet.ts";
import { collect, flagsOf, wholeNumber, workspaceOption } from "../options.ts";

interface Flags {
  workspace?: string;
  port?: number;
  executor?: string;
  model?: string;
  allow?: string[];
}

export function webCommand(program: Command): void {
  const command = program
    .command("web")
    .description("serve a local page of the workspace's runs, stats, approvals and conversations")
    .option("--port <n>", "on 127.0.0.1 (default: any that is free)", wholeNumber(0, 65_535))
    .option("--executor <name>", "who answers in conversations")
    .option("--model <id>", "the model for conversations")
    .option("--allow <prefix>", "a command that a conversation's worker may run", collect)
    .addOption(workspaceOption());

  command.action(async () => {
    const { workspace, port = 0, executor, model, allow } = flagsOf<Flags>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { startWeb } = await import("../../web/server.ts");
    const { interruption, printWarnings } = await import("../perform.ts");
    const signal = interruption();
    const chat = { overrides: { executor, model }, allow };
    const warn = (message: string): void => printWarnings([message]);
    const { findFleet } = withFleet({});
    const web = await startWeb({ root: workspaceRoot(workspace), port, chat, findFleet, signal, warn });

    process.stdout.write(`${web.url}\n`);
    warn("Whoever has this address can approve runs and talk to your agent. Ctrl-C stops the server.");
    if (!signal.aborted) await once(signal, "abort");
    await web.close();
  });
}
