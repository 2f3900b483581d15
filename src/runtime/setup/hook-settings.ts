// Our hooks, as the settings of claude and codex hold them.
import { existsSync, readFileSync } from "node:fs";
import * as z from "zod";
import type { AgentCli } from "../../journal/events/hook-events.ts";
import { decodeText } from "../../text/text.ts";

export const HOOK_EVENTS = ["UserPromptSubmit", "Stop"] as const;
export type HookName = (typeof HOOK_EVENTS)[number];

/** Where each reads a project's hooks. The first is written: for claude the personal one, as the command has a path. */
export const PROJECT_SETTINGS = {
  claude: [".claude/settings.local.json", ".claude/settings.json"],
  codex: [".codex/hooks.json"],
} as const satisfies Record<AgentCli, string[]>;

const groups = z.array(z.object({ hooks: z.array(z.object({ command: z.string().optional() })).optional() }));
const settingsSchema = z.object({
  hooks: z.object({ UserPromptSubmit: groups, Stop: groups }).partial().optional(),
  disableAllHooks: z.unknown().optional(),
  enabledPlugins: z.record(z.string(), z.unknown()).optional().catch(undefined),
});
export type Settings = z.output<typeof settingsSchema>;

/** A file that is missing or blank has no settings. */
export function readSettingsText(path: string): string {
  const text = existsSync(path) ? decodeText(readFileSync(path)) : "";
  return text.trim() === "" ? "{}\n" : text;
}

export function parseSettings(text: string): Settings {
  const { data, error } = settingsSchema.safeParse(JSON.parse(text));
  if (error) throw new Error(z.prettifyError(error).replace(/\s+/g, " "));
  return data;
}

/** Each command of an event, with its place in the file. */
export const commandsOf = (
  { hooks }: Settings,
  event: HookName,
): { command: string; path: (string | number)[] }[] =>
  (hooks?.[event] ?? []).flatMap((group, outer) =>
    (group.hooks ?? []).map(({ command = "" }, inner) => ({
      command,
      path: ["hooks", event, outer, "hooks", inner],
    })),
  );

export const runsOurHook = (command: string): boolean => /harness-agent\S* hook$/.test(command.trim());

/** The script that a command names, if it has the form that `init` writes. */
export function scriptOf(command: string): string | undefined {
  const [, bare, inQuotes] = /^node (?:(\/\S+)|'((?:[^']|'\\'')+)') hook$/.exec(command) ?? [];
  return bare ?? inQuotes?.replaceAll(`'\\''`, "'");
}
