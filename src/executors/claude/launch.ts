import type { McpServer } from "../../agent/knowledge/mcp-server.ts";
import type { Turn } from "../../job/executor.ts";
import type { ResumeToken } from "../../journal/events/worker-events.ts";
import type { Variables } from "../../process/environment.ts";
import { collectSecrets, type Secrets } from "../secrets.ts";
import { type ExecutorSettings, serversOf } from "../settings.ts";
import { permissionArguments } from "./permissions.ts";

/** Partial messages show that a long answer is still coming, and what it has used so far. */
const STREAMING = ["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];

const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];

function mcpEntry(server: McpServer, secrets: Secrets): object {
  const expanded = (variable: string): string => `\${${variable}}`;
  if ("url" in server) {
    return { type: "http", url: server.url, headers: secrets.hide(server.headers, expanded) };
  }
  const [command, ...args] = server.command;
  return { command, args, env: secrets.hide(server.env, expanded) };
}

/** The arguments that decide which settings claude reads, and with them how it logs in. */
export function settingsArguments(settings: ExecutorSettings, ofJob: unknown): string[] {
  return [
    ...(settings.hermetic ? ["--setting-sources", ""] : []),
    ...option("--settings", typeof ofJob === "string" ? ofJob : JSON.stringify(ofJob)),
  ];
}

/** A resumed claude forgets its permissions, so every launch states them all. */
export function claudeLaunch(
  turn: Turn,
  settings: ExecutorSettings,
  resume: ResumeToken | undefined,
): { command: string[]; env: Variables } {
  const secrets = collectSecrets();
  const servers = serversOf(turn, settings);
  const mcpServers = Object.fromEntries(servers.map(([name, server]) => [name, mcpEntry(server, secrets)]));
  const args = [
    ...(settings.args ?? []),
    ...STREAMING,
    ...permissionArguments(turn.permissions, Object.keys(mcpServers)),
    "--strict-mcp-config",
    ...(servers.length > 0 ? ["--mcp-config", JSON.stringify({ mcpServers })] : []),
    ...settingsArguments(settings, turn.settings.claude),
    ...option("--model", turn.model),
    ...option("--append-system-prompt", turn.system),
    ...option("--max-turns", turn.maxTurns),
    ...option("--max-budget-usd", turn.maxUsd),
    ...option("--resume", resume?.id),
  ];
  return {
    command: [...(settings.command ?? ["claude"]), ...args],
    env: {
      ...secrets.variables,
      // Enough to ride out a short outage. Its default takes three minutes to give up.
      CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? "6",
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      // Otherwise an `@path` in the text of a prompt is replaced by that file.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    },
  };
}
