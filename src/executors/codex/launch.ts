import { tmpdir } from "node:os";
import type { McpServer } from "../../agent/knowledge/mcp-server.ts";
import type { Turn } from "../../job/executor.ts";
import type { ResumeToken } from "../../journal/events/worker-events.ts";
import { MARKS_VARIABLE, type Variables } from "../../process/environment.ts";
import { quoted } from "../../text/quote.ts";
import { collectSecrets, type Secrets } from "../secrets.ts";
import { type ExecutorSettings, serversOf } from "../settings.ts";
import { trustInCopy } from "./config.ts";
import { hermeticHome } from "./hermetic-home.ts";
import { sandboxProfile } from "./sandbox.ts";

const READING = "Read files with `nl -ba FILE`, so that the line numbers you cite are exact.";
const SANDBOXED =
  "Your commands run in a sandbox. A test that opens a socket, pipes a child process or writes a cache may " +
  "fail there with EPERM or a read-only file system. That is no fault in the code, so do not change the code " +
  "for it: the checks are run again outside the sandbox, and you will be shown any that fail.";

/** An inline TOML value. A JSON string is a TOML string, once DEL and broken surrogates are dealt with. */
function toml(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.toWellFormed()).replaceAll("\x7F", "\\u007F");
  }
  if (Array.isArray(value)) return `[${value.map(toml).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${toml(key)}=${toml(item)}`)
    .join(",")}}`;
}

const setting = (key: string, value: unknown): string[] => ["-c", `${key}=${toml(value)}`];

function mcpEntry(server: McpServer, secrets: Secrets): object {
  const policy = { enabled: true, required: true, default_tools_approval_mode: "approve" };
  if ("url" in server) return { url: server.url, env_http_headers: secrets.hide(server.headers), ...policy };
  // codex forwards a variable only under its own name, so a shell renames each one.
  const hidden = Object.entries(secrets.hide(server.env));
  const exports = hidden.map(([name, variable]) => `export ${quoted(name)}="$${variable}"; `);
  const [command, ...args] =
    hidden.length > 0
      ? ["/bin/sh", "-c", `${exports.join("")}exec "$@"`, "sh", ...server.command]
      : server.command;
  return { command, args, env_vars: [MARKS_VARIABLE, ...hidden.map(([, variable]) => variable)], ...policy };
}

/** What codex would still find in the project, or outside its own home folder. */
const HERMETIC = [
  "--ignore-user-config",
  "--ignore-rules",
  ...setting("features.hooks", false),
  ...setting("project_doc_max_bytes", 0),
  ...setting("skills.include_instructions", false),
];

/**
 * A thread's first message. Our instructions go here because codex has one `developer_instructions` for all its
 * layers of configuration, so setting that would drop the user's own.
 */
export const openingMessage = ({ system, permissions }: Turn, prompt: string): string =>
  [system, READING, permissions.commands.length > 0 && SANDBOXED, prompt].filter(Boolean).join("\n\n");

/** A resumed codex forgets its permissions, so every launch states them all. */
export function codexLaunch(
  turn: Turn,
  settings: ExecutorSettings,
  resume: ResumeToken | undefined,
): { command: string[]; env: Variables } {
  const { permissions } = turn;
  const secrets = collectSecrets();
  const trust = turn.copy && !settings.hermetic ? trustInCopy(turn.copy, settings) : {};
  const args = [
    "exec",
    "--json",
    "--skip-git-repo-check",
    // As a setting, which a codex that lacks the feature ignores; `--disable` would be an error there.
    ...setting("features.unbounded_connection_retries", false),
    ...setting("approval_policy", "never"),
    ...(Object.keys(trust).length > 0 ? setting("projects", trust) : []),
    ...setting("default_permissions", "harness-kit"),
    ...setting("permissions.harness-kit", sandboxProfile(permissions, turn.cwd)),
    ...(permissions.network ? [] : setting("web_search", "disabled")),
    ...serversOf(turn, settings).flatMap(([name, server]) =>
      setting(`mcp_servers.${name.replace(/[^\w-]/g, "_")}`, mcpEntry(server, secrets)),
    ),
    ...(settings.hermetic ? HERMETIC : []),
    ...(turn.model === undefined ? [] : [`--model=${turn.model}`]),
    ...(settings.args ?? []),
    ...(resume ? ["resume", resume.id] : []),
    "-",
  ];
  // The sandbox's `:tmpdir` is nothing unless the variable is set.
  const env = {
    ...secrets.variables,
    TMPDIR: tmpdir(),
    ...(settings.hermetic && { CODEX_HOME: hermeticHome(turn.cwd) }),
  };
  return { command: [...(settings.command ?? ["codex"]), ...args], env };
}
