// The vendors' CLIs, as the configuration leaves them.
import { BUILT_IN_CLIS, builtInCli } from "../../executors/kinds.ts";
import { missingProgram } from "../../executors/missing-program.ts";
import type { Config } from "./config.ts";

/** The names that still stand for one: a configured `command` makes `gemini` a plain program. */
export const builtInClis = ({ executors }: Config): string[] =>
  [...BUILT_IN_CLIS.keys()].filter((name) => builtInCli(name, executors[name]));

/** Those worth naming to the user: claude and codex, and any other that is installed. It starts nothing. */
export const likelyClis = (config: Config, cwd: string): string[] =>
  builtInClis(config).filter((name) => {
    const settings = config.executors[name] ?? {};
    const program = builtInCli(name, settings)?.program(settings) ?? [];
    return name === "claude" || name === "codex" || !missingProgram(program, cwd);
  });
