import type { Command } from "commander";
import { collect, flagsOf, overridesOf, type RunFlags, withWorkOptions } from "../options.ts";

export function mcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve verification, jobs and workflows to an MCP client, over standard input and output")
    .option("--allow <prefix>", "a command that a dispatched job may run or be checked by", collect);

  withWorkOptions(command).action(async () => {
    const flags = flagsOf<RunFlags & { allow?: string[] }>(command);
    const { serveMcp } = await import("../../integrations/mcp/server.ts");
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { interruption } = await import("../perform.ts");
    const { workspace, budget, allow = [] } = flags;
    serveMcp(
      { root: workspaceRoot(workspace), overrides: overridesOf(flags), budget, allow },
      interruption(),
    );
  });
}
