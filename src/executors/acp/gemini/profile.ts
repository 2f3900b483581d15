// Google's Gemini CLI, as `gemini --acp`.
import { join } from "node:path";
import type { Turn } from "../../../job/executor.ts";
import { packageRoot } from "../../../paths/package-root.ts";
import { noAnswer } from "../../failure.ts";
import type { AgentProfile, Ask, Preparation } from "../profile.ts";
import { remember } from "../put-back.ts";
import { countTokens, protectRecord } from "./record.ts";
import { hasChosenLogin, mayBeLoggedIn, userSettingsFile, usersPolicies } from "./settings.ts";

const KEY_LOGIN = "gemini-api-key";
const LOG_IN = "Run `gemini` and log in, or set a valid GEMINI_API_KEY.";

export const gemini: AgentProfile = {
  program: /^gemini(-cli)?(@.*|\.js)?$/,
  agentName: "gemini-cli",
  npmPackage: "@google/gemini-cli",
  logIn: LOG_IN,
  unpriced: true,
  replaysLate: true,
  refusal: (cwd) => (mayBeLoggedIn(cwd) ? undefined : noAnswer("auth", `gemini is not logged in. ${LOG_IN}`)),
  escape: (value) => value.replaceAll("$", "\\$"),
  args,
  prepare: (turn) => Promise.resolve(prepare(turn)),
};

/** These make it ask before each edit and command, whatever mode and `tools.allowed` its settings have. */
function args({ cwd, mcp, permissions }: Turn): string[] {
  const ours = ["gemini-no-subagents.toml", ...(permissions.network ? [] : ["gemini-no-web.toml"])];
  const policies = [...usersPolicies(cwd), ...ours.map((file) => join(packageRoot(), "policies", file))];
  return [
    "--approval-mode=default",
    "--allowed-tools=activate_skill",
    // Without a name it would start every server in its settings.
    `--allowed-mcp-server-names=${mcp.join(",") || "no-server"}`,
    ...policies.map((path) => `--policy=${path}`),
  ];
}

function prepare({ cwd, followUp }: Turn): Preparation {
  let id = followUp?.conversation.id;
  if (id !== undefined) protectRecord(id);
  let tokens: Preparation["tokens"];
  return {
    // In a folder that it does not trust, such as a job's copy, it drops GEMINI.md and MCP servers in silence.
    env: { GEMINI_CLI_TRUST_WORKSPACE: process.env.GEMINI_CLI_TRUST_WORKSPACE ?? "true" },
    async beforeLoad(ask) {
      if (!hasChosenLogin(cwd) && !process.env.GOOGLE_GEMINI_BASE_URL) await useKey(ask);
    },
    opened(sessionId) {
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
