// Google's Gemini CLI, as `gemini --acp`.
import { join, relative } from "node:path";
import type { Turn } from "../../../job/executor.ts";
import { packageRoot } from "../../../paths/package-root.ts";
import { noAnswer } from "../../failure.ts";
import { Breach } from "../cut-short.ts";
import type { AgentProfile, Ask, Preparation } from "../profile.ts";
import { remember } from "../put-back.ts";
import { countTokens, protectRecord } from "./record.ts";
import { hasChosenLogin, isDistrusted, mayBeLoggedIn, userSettingsFile, usersPolicies } from "./settings.ts";

const KEY_LOGIN = "gemini-api-key";
const LOG_IN = "Run `gemini` and log in, or set a valid GEMINI_API_KEY.";
const NO_SERVERS =
  "starts no MCP server in a folder that you do not trust. Trust it with /permissions in gemini, or take `mcp` out of the job.";

export const gemini: AgentProfile = {
  program: /^gemini(-cli)?(@.*|\.js)?$/,
  agentName: "gemini-cli",
  npmPackage: "@google/gemini-cli",
  logIn: LOG_IN,
  unpriced: true,
  replaysLate: true,
  routes: (model) => model === undefined || model.startsWith("auto"),
  refusal: (cwd) => (mayBeLoggedIn(cwd) ? undefined : noAnswer("auth", `gemini is not logged in. ${LOG_IN}`)),
  // The title does not always name the server: for a tool with a `command` argument, it is that argument.
  serverOption: "proceed_always_server",
  escape: (value) => value.replaceAll("$", "\\$"),
  args,
  prepare: (turn) => Promise.resolve(prepare(turn)),
};

/**
 * In a folder that it does not trust it drops GEMINI.md and MCP servers in silence, and it knows nothing of a
 * job's copy. So we have it trust the folder, unless the user has told it not to trust the project.
 */
function trusts({ cwd, copy }: Turn): boolean {
  const said = process.env.GEMINI_CLI_TRUST_WORKSPACE;
  if (said === "true" || said === "false") return said === "true";
  return !isDistrusted(copy ? join(copy.original, relative(copy.top, cwd)) : cwd);
}

/** These make it ask before each edit and command, whatever mode and `tools.allowed` its settings have. */
function args(turn: Turn): string[] {
  const { cwd, mcp, permissions } = turn;
  const ours = ["gemini-no-subagents.toml", ...(permissions.network ? [] : ["gemini-no-web.toml"])];
  const policies = [
    ...usersPolicies(trusts(turn) ? cwd : undefined),
    ...ours.map((file) => join(packageRoot(), "policies", file)),
  ];
  return [
    "--approval-mode=default",
    "--allowed-tools=activate_skill",
    // Without a name it would start every server in its settings.
    `--allowed-mcp-server-names=${mcp.join(",") || "no-server"}`,
    ...policies.map((path) => `--policy=${path}`),
  ];
}

function prepare(turn: Turn): Preparation {
  const { cwd, followUp, mcp } = turn;
  const isTrusted = trusts(turn);
  let id = followUp?.conversation.id;
  if (id !== undefined) protectRecord(id);
  let tokens: Preparation["tokens"];
  return {
    env: { GEMINI_CLI_TRUST_WORKSPACE: String(isTrusted) },
    async beforeLoad(ask) {
      if (!hasChosenLogin(isTrusted ? cwd : undefined) && !process.env.GOOGLE_GEMINI_BASE_URL) {
        await useKey(ask);
      }
    },
    opened(sessionId) {
      if (!isTrusted && mcp.length > 0) throw new Breach(NO_SERVERS);
      id = sessionId;
      tokens = countTokens(sessionId);
    },
    tokens: () => tokens?.(),
    cleanUp() {
      if (id !== undefined) protectRecord(id);
    },
  };
}

/** A key alone lets it begin a conversation, but not load one. It saves this choice, which is the user's to make. */
async function useKey(ask: Ask): Promise<void> {
  const putBack = remember(userSettingsFile(), KEY_LOGIN);
  await ask("authenticate", { methodId: KEY_LOGIN }).finally(putBack);
}
