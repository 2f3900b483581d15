import type { Command } from "commander";
import type { NamedWorkflow } from "../../runtime/config/workflows.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

const HEADINGS = { project: "This project's", user: "Yours", shipped: "Shipped" };

function summary({ name, loaded }: NamedWorkflow): string {
  if ("errors" in loaded) return `(has errors: see harness-agent validate ${name})`;
  return loaded.workflow.description?.trim().split("\n")[0] ?? "";
}

function table(workflows: NamedWorkflow[]): string {
  const width = Math.max(...workflows.map(({ name }) => name.length));
  const sections = Object.entries(HEADINGS).flatMap(([source, heading]) => {
    const rows = workflows
      .filter((workflow) => workflow.source === source)
      .map((workflow) => `  ${workflow.name.padEnd(width)}  ${summary(workflow)}`.trimEnd());
    return rows.length > 0 ? [`${heading}\n${rows.join("\n")}\n`] : [];
  });
  return sections.join("\n");
}

export function listCommand(program: Command): void {
  const command = program
    .command("list")
    .description("list the workflows that can be run by name")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async () => {
    const flags = flagsOf<PlaceFlags>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { namedWorkflows } = await import("../../runtime/config/workflows.ts");
    const { printable } = await import("../../text/text.ts");
    const { printJson, printWarnings } = await import("../perform.ts");
    const named = await namedWorkflows(workspaceRoot(flags.workspace));

    if (flags.json) {
      const workflows = named.map(({ loaded, ...place }) => {
        const workflow = "workflow" in loaded ? loaded.workflow : undefined;
        const { description = null, inputs = {} } = workflow ?? {};
        return { ...place, valid: workflow !== undefined, description, inputs };
      });
      printJson({ workflows });
    } else if (named.length === 0) printWarnings(["No workflows. Put yours in .harness-kit/workflows/."]);
    else process.stdout.write(printable(table(named)));
  });
}
