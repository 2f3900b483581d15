// The workflows that a workspace can run by name.
import { dirname } from "node:path";
import { type Loaded, type LoadOptions, loadWorkflow } from "../../workflow/load/load.ts";
import { workflowsIn } from "../../workflow/load/sources.ts";
import { mcpNames } from "./browser.ts";
import { type Config, loadConfig, workflowFolders } from "./config.ts";

/** In the order of `workflowFolders`. */
const SOURCES = ["project", "user", "shipped"] as const;

export interface NamedWorkflow {
  name: string;
  file: string;
  source: (typeof SOURCES)[number];
  loaded: Loaded;
}

/** `executors` are those that a program adds to the configured ones. */
export function loadOptions(root: string, config: Config, executors: readonly string[] = []): LoadOptions {
  return {
    cwd: process.cwd(),
    workspace: root,
    folders: workflowFolders(root),
    executors: [...Object.keys(config.executors), ...executors],
    mcp: mcpNames(config),
    inputs: Object.keys(config.inputs),
  };
}

/** What each name means here, valid or not: the project's workflows, then the user's, then the shipped ones. */
export async function namedWorkflows(root: string): Promise<NamedWorkflow[]> {
  const options = loadOptions(root, loadConfig(root));
  const named: NamedWorkflow[] = [];
  for (const [name, file] of workflowsIn(options.folders)) {
    const source = SOURCES[options.folders.indexOf(dirname(file))] ?? "shipped";
    named.push({ name, file, source, loaded: await loadWorkflow(file, options) });
  }
  return named;
}
