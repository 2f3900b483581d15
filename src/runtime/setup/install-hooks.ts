// Adds `harness-agent hook` to a project's settings for claude or codex, and changes nothing else in them.
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import plugin from "../../../.claude-plugin/plugin.json" with { type: "json" };
import type { AgentCli } from "../../journal/events/hook-events.ts";
import { packageRoot } from "../../paths/package-root.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { formatCommand } from "../../text/format.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { turnOn } from "../hook/place.ts";
import {
  commandsOf,
  HOOK_EVENTS,
  type HookName,
  parseSettings,
  PROJECT_SETTINGS,
  readSettingsText,
  runsOurHook,
  scriptOf,
} from "./hook-settings.ts";

/** With a flag or another command beside it, it is the user's own entry. */
const CHECKS_QUOTES_ONLY = /^(node )?(\S*|'.*)harness-verify(\.js)?'? --stop-hook$/;

/** Whether the project's settings run the hook at both events. */
export function hasHooks(root: string, cli: AgentCli): boolean {
  const isIn = (file: string, event: HookName): boolean => {
    try {
      const settings = parseSettings(readSettingsText(join(root, file)));
      return commandsOf(settings, event).some(({ command }) => runsOurHook(command));
    } catch {
      return false;
    }
  };
  return HOOK_EVENTS.every((event) => PROJECT_SETTINGS[cli].some((file) => isIn(file, event)));
}

/** An older entry is replaced where it stands, because codex knows the hooks that it trusts by their places. */
function withHook(text: string, event: HookName, mayAdd: boolean): string {
  const command = formatCommand(["node", join(realpathSync(packageRoot()), "bin/harness-agent.js"), "hook"]);
  const hook = { ...plugin.hooks[event][0]?.hooks[0], command };
  const present = commandsOf(parseSettings(text), event);
  const ours = present.find((each) => runsOurHook(each.command));
  const hasMoved = ours && ours.command !== command && scriptOf(ours.command) !== undefined;
  const outdated = hasMoved ? ours : !ours && present.find((each) => CHECKS_QUOTES_ONLY.test(each.command));
  if (!outdated && (ours || !mayAdd)) return text;

  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const options = { formattingOptions: { insertSpaces: !indent.includes("\t"), tabSize: indent.length } };
  const edits = outdated
    ? modify(text, outdated.path, hook, options)
    : modify(text, ["hooks", event, -1], { hooks: [hook] }, options);
  return applyEdits(text, edits);
}

/** A full disk must not leave the user's settings cut short. A link stays a link, and the file keeps its mode. */
function replaceFile(path: string, text: string): void {
  if (!existsSync(path)) return writeAtomically(path, text, { mode: 0o644 });
  accessSync(path, constants.W_OK);
  writeAtomically(realpathSync(path), text, { mode: statSync(path).mode & 0o777 });
}

/** Says what was done. */
export function installHooks(root: string, cli: AgentCli): string {
  const [file] = PROJECT_SETTINGS[cli];
  const path = join(root, file);
  const mayAdd = !hasHooks(root, cli);
  let hasChanged: boolean;
  try {
    const before = readSettingsText(path);
    const after = HOOK_EVENTS.reduce((text, event) => withHook(text, event, mayAdd), before);
    hasChanged = after !== before;
    if (hasChanged) replaceFile(path, after);
  } catch (error) {
    throw new UsageError(`${file} is left as it is: ${reasonOf(error)}`);
  }
  turnOn(root);
  if (!hasChanged) return `${cli} already has the hooks.`;
  const trust =
    cli === "codex" ? " codex skips them until you trust the project, and both hooks under /hooks." : "";
  return `Added the hooks to ${file}. They name a path on this machine, so do not commit it.${trust}`;
}
