import type { McpServer } from "../../agent/knowledge/mcp-server.ts";
import type { Turn } from "../../job/executor.ts";
import type { ResumeToken } from "../../journal/events/worker-events.ts";
import type { Variables } from "../../process/environment.ts";
import { collectSecrets, type Secrets } from "../secrets.ts";
import { type ExecutorSettings, serversOf } from "../settings.ts";
import { permissionArguments } from "./permissions.ts";
import { denialsInCopy, memoryFolder } from "./user-settings.ts";

/** Partial messages show that a long answer is still coming, and what it has used so far. */
const STREAMING = ["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];
/** The prompt comes as JSON on standard input, and so do our answers to claude's requests for permission. */
const ANSWERING = ["--input-format", "stream-json", "--permission-prompt-tool", "stdio"];

/** What `--setting-sources` does not leave out. */
const HERMETIC = { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1", ENABLE_CLAUDEAI_MCP_SERVERS: "false" };

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];

/** `alwaysLoad` offers a server's tools from the start, so that the model need not search for them. */
function mcpEntry(server: McpServer, secrets: Secrets): object {
  const expanded = (variable: string): string => `\${${variable}}`;
  if ("url" in server) {
    return {
      type: "http",
      url: server.url,
      headers: secrets.hide(server.headers, expanded),
      alwaysLoad: true,
    };
  }
  const [command, ...args] = server.command;
  return { command, args, env: secrets.hide(server.env, expanded), alwaysLoad: true };
}

/** The arguments that decide which settings claude reads, and with them how it logs in. */
export function settingsArguments(settings: ExecutorSettings, ofJob: unknown): string[] {
  return [
    ...(settings.hermetic ? ["--setting-sources", ""] : []),
    ...option("--settings", typeof ofJob === "string" ? ofJob : JSON.stringify(ofJob)),
  ];
}

/** claude would stop a command after two minutes. It may take as long as the job, unless the user says otherwise. */
function commandTimeouts({ deadline }: Turn): Variables {
  const jobMs = deadline ? Math.ceil(deadline.endsAt - deadline.startedAt) : Infinity;
  const ms = String(Math.min(jobMs, LONGEST_TIMER_MS));
  const { BASH_MAX_TIMEOUT_MS = ms, BASH_DEFAULT_TIMEOUT_MS = BASH_MAX_TIMEOUT_MS } = process.env;
  return { BASH_DEFAULT_TIMEOUT_MS, BASH_MAX_TIMEOUT_MS };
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
  const copy = settings.hermetic ? undefined : turn.copy;
  const memory = copy && memoryFolder(copy, turn.cwd);
  const args = [
    ...(settings.args ?? []),
    ...STREAMING,
    ...ANSWERING,
    ...permissionArguments(
      turn.permissions,
      Object.keys(mcpServers),
      copy ? denialsInCopy(copy, turn.cwd) : [],
    ),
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
      ...commandTimeouts(turn),
      ...(settings.hermetic && HERMETIC),
      // claude reads the memory there but does not write it, so work that is rejected leaves none.
      ...(memory && { CLAUDE_COWORK_MEMORY_PATH_OVERRIDE: memory }),
    },
  };
}
