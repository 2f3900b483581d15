import { stateFolder } from "../../paths/project.ts";
import { projectCommand } from "../../proof/project-commands.ts";
import type { RunSettings } from "../../workflow/run/frame.ts";
import { likelyClis } from "./clis.ts";
import type { Config } from "./config.ts";

/** What the phases of a run in the workspace `root` take from the configuration. */
export function configuredSettings(
  config: Config,
  root: string,
  runFolder: string,
): Omit<RunSettings, "overrides" | "protect"> {
  return {
    executor: config.executor,
    vendors: () => likelyClis(config, root),
    inputs: config.inputs,
    tests: { defaults: config.tests, findCommand: () => projectCommand("test", root) },
    folders: { run: runFolder, state: stateFolder() },
  };
}
