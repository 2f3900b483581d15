// The kinds of worker that are programs. To add one, write its adapter and give it a row here.
import type { Executor } from "../job/executor.ts";
import { claudeExecutor } from "./claude.ts";
import { codexExecutor } from "./codex.ts";
import { programExecutor } from "./program.ts";
import type { ExecutorSettings } from "./settings.ts";

export type ExecutorKind = "claude" | "codex" | "program";

interface Kind {
  /** Nothing if the settings do not say what to start. */
  create(settings: ExecutorSettings): Executor | undefined;
  /** The command that prints its version. An unknown program has none that is sure to be harmless. */
  versionCommand?(settings: ExecutorSettings): string[];
}

const cli = (name: string, create: Kind["create"]): Kind => ({
  create,
  versionCommand: ({ command = [name] }) => [...command, "--version"],
});

export const KINDS: Record<ExecutorKind, Kind> = {
  claude: cli("claude", claudeExecutor),
  codex: cli("codex", codexExecutor),
  program: { create: ({ command, ...rest }) => command && programExecutor({ ...rest, command }) },
};

/** The executors that need no configuration, by name. */
export const BUILT_IN_KINDS: ReadonlyMap<string, ExecutorKind> = new Map([
  ["claude", "claude"],
  ["codex", "codex"],
]);

export const kindOf = (name: string): ExecutorKind => BUILT_IN_KINDS.get(name) ?? "program";
