import type { Command } from "commander";
import { UsageError } from "../../text/usage-error.ts";
import type { Loaded } from "../../workflow/load/load.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

async function loadAll(
  references: string[],
  workspace?: string,
): Promise<{ name: string; loaded: Loaded }[]> {
  const { workspaceRoot } = await import("../../paths/project.ts");
  const { loadOptions, namedWorkflows } = await import("../../runtime/config/workflows.ts");
  const root = workspaceRoot(workspace);
  if (references.length === 0) return namedWorkflows(root);

  const { loadConfig } = await import("../../runtime/config/config.ts");
  const { loadWorkflow } = await import("../../workflow/load/load.ts");
  const options = loadOptions(root, loadConfig(root));
  return Promise.all(references.map(async (name) => ({ name, loaded: await loadWorkflow(name, options) })));
}

export function validateCommand(program: Command): void {
  const command = program
    .command("validate")
    .description("check workflows and the configuration, and run nothing")
    .argument("[workflow...]", "paths or names (default: all that `list` shows)")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async (references: string[]) => {
    const flags = flagsOf<PlaceFlags>(command);
    const workflows = (await loadAll(references, flags.workspace)).map(({ name, loaded }) => ({
      workflow: name,
      valid: "workflow" in loaded,
      errors: "errors" in loaded ? loaded.errors : [],
      warnings: "warnings" in loaded ? loaded.warnings : [],
    }));
    if (workflows.length === 0) {
      throw new UsageError("There are no named workflows here. Give the path of one.");
    }
    if (workflows.some(({ valid }) => !valid)) process.exitCode = 2;

    const { printJson, printWarnings } = await import("../perform.ts");
    if (flags.json) return printJson({ workflows });
    const { count } = await import("../../text/format.ts");
    const { printable } = await import("../../text/text.ts");
    const { formatDiagnostic } = await import("../../workflow/load/diagnostic.ts");
    for (const { workflow, valid, errors, warnings } of workflows) {
      printWarnings([...errors, ...warnings].map((diagnostic) => formatDiagnostic(diagnostic)));
      process.stdout.write(
        printable(`${workflow} ${valid ? "is valid" : `has ${count(errors.length, "error")}`}.\n`),
      );
    }
  });
}
