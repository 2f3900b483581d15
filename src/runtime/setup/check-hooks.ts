// For `doctor`: whether claude and codex would run our hooks in a project.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";
import plugin from "../../../.claude-plugin/plugin.json" with { type: "json" };
import { codexHome } from "../../executors/codex/account.ts";
import { listHooks } from "../../executors/codex/hooks.ts";
import { type AgentCli, agentCliSchema } from "../../journal/events/hook-events.ts";
import { reasonOf } from "../../text/usage-error.ts";
import {
  commandsOf,
  HOOK_EVENTS,
  parseSettings,
  PROJECT_SETTINGS,
  readSettingsText,
  runsOurHook,
  scriptOf,
  type Settings,
} from "./hook-settings.ts";

export type HookState =
  | { isActive: true; message: string }
  | { isActive: false; message: string; fix: string };

const INSTALL = "Run `harness-agent init --stop-hook`.";

const inactive = (message: string, fix: string): HookState => ({ isActive: false, message, fix });

/** Those that win come first. */
function settingsFiles(root: string, cli: AgentCli): string[] {
  const claudeHome = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  const users = cli === "claude" ? join(claudeHome, "settings.json") : join(codexHome(root), "hooks.json");
  return [...PROJECT_SETTINGS[cli].map((file) => join(root, file)), users];
}

async function stateOf(root: string, cli: AgentCli): Promise<HookState> {
  const layers: Settings[] = [];
  for (const file of settingsFiles(root, cli)) {
    try {
      layers.push(parseSettings(readSettingsText(file)));
    } catch (error) {
      return inactive(`${file} cannot be read: ${reasonOf(error)}`, "Correct that.");
    }
  }
  const byEvent = HOOK_EVENTS.map((event) =>
    layers.flatMap((layer) => commandsOf(layer, event).map(({ command }) => command)).filter(runsOurHook),
  );
  const plugins = layers.flatMap(({ enabledPlugins = {} }) => Object.entries(enabledPlugins));
  const hasPlugin = plugins.find(([name]) => name.startsWith(`${plugin.name}@`))?.[1] === true;
  if (!hasPlugin && byEvent.some((commands) => commands.length === 0)) {
    const unless = cli === "claude" ? ", unless it is started with the plugin" : "";
    return inactive(`Its turns are not proved${unless}.`, INSTALL);
  }
  const gone = byEvent
    .flat()
    .map(scriptOf)
    .find((script) => script !== undefined && !existsSync(script));
  if (gone) return inactive(`The hooks name ${gone}, which is gone.`, INSTALL);
  if (cli === "codex") return trustOfCodex(root);
  return layers.find(({ disableAllHooks }) => disableAllHooks !== undefined)?.disableAllHooks
    ? inactive("Its settings have disableAllHooks.", "Remove that.")
    : { isActive: true, message: `active${hasPlugin ? ", through the plugin" : ""}` };
}

async function trustOfCodex(root: string): Promise<HookState> {
  const ours = (await listHooks(root))?.filter(({ command = "" }) => runsOurHook(command));
  if (!ours) return inactive("codex did not say whether it trusts the hooks.", "Look under /hooks in codex.");
  if (ours.length === 0) {
    return inactive("codex does not load the project's hooks.", "Start codex here, and trust the project.");
  }
  const running = ours.filter(
    ({ enabled, trustStatus }) => enabled && ["trusted", "managed"].includes(trustStatus),
  );
  return new Set(running.map(({ eventName }) => eventName)).size >= HOOK_EVENTS.length
    ? { isActive: true, message: "active and trusted" }
    : inactive("The hooks are not trusted, or are switched off.", "Trust both under /hooks in codex.");
}

/** For each of the two that is on PATH. */
export function hookStates(root: string): Promise<(HookState & { cli: AgentCli })[]> {
  const present = agentCliSchema.options.filter((cli) => which.sync(cli, { nothrow: true }));
  return Promise.all(present.map(async (cli) => ({ cli, ...(await stateOf(root, cli)) })));
}
