// The kinds of worker that are programs. To add one, write its adapter and give it a row here.
import type { Executor } from "../job/executor.ts";
import { acpExecutor } from "./acp.ts";
import { claudeExecutor } from "./claude.ts";
import { codexExecutor } from "./codex.ts";
import { programExecutor } from "./program.ts";
import type { ExecutorSettings } from "./settings.ts";

/** A vendor's CLI, which needs no configuration. */
export interface BuiltInCli {
  create(settings: ExecutorSettings): Executor;
  /** The command that starts it, without the arguments of a job. */
  program(settings: ExecutorSettings): readonly string[];
  /** The version that the tests drive. */
  tested: string;
  /** Whether a configured `command` makes the name a plain program's. Otherwise it says where the CLI is. */
  yieldsToCommand: boolean;
}

const cli = (name: string, create: BuiltInCli["create"], tested: string): BuiltInCli => ({
  create,
  program: ({ command = [name] }) => command,
  tested,
  yieldsToCommand: false,
});

const acpCli = (name: string, argument: string, tested: string): BuiltInCli => ({
  create: ({ acp = [name, argument], ...rest }) => acpExecutor(name, { ...rest, acp }),
  program: ({ acp = [name] }) => acp.filter((word) => word !== argument),
  tested,
  yieldsToCommand: true,
});

export const BUILT_IN_CLIS: ReadonlyMap<string, BuiltInCli> = new Map([
  ["claude", cli("claude", claudeExecutor, "2.1.358")],
  ["codex", cli("codex", codexExecutor, "0.177.3")],
  ["gemini", acpCli("gemini", "--acp", "0.61.0")],
  ["opencode", acpCli("opencode", "acp", "1.18.33")],
]);

/** Nothing if the name is not built in, or if its settings have given it to another kind of worker. */
export function builtInCli(name: string, { command, acp }: ExecutorSettings = {}): BuiltInCli | undefined {
  const builtIn = BUILT_IN_CLIS.get(name);
  return (builtIn?.yieldsToCommand ? command : acp) ? undefined : builtIn;
}

/** Nothing if the settings do not say what to start. */
export function createExecutor(name: string, settings: ExecutorSettings): Executor | undefined {
  const { command, acp } = settings;
  const builtIn = builtInCli(name, settings);
  if (builtIn) return builtIn.create(settings);
  if (acp) return acpExecutor(name, { ...settings, acp });
  return command && programExecutor({ ...settings, command });
}
