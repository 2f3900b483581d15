import { homedir } from "node:os";
import { resolve } from "node:path";
import { keyVariables } from "../../agent/models/providers.ts";
import { codexKeyVariables } from "../../executors/codex/config.ts";
import type { SandboxSettings } from "../../workspace/copies/confinement.ts";
import { stateFolder } from "../../paths/project.ts";
import { whyNoSandbox } from "../../process/sandbox.ts";
import type { Config } from "./config.ts";

/** Those of providers that the built-in agent does not speak to, and that other workers do. */
const OTHER_KEYS = [
  "GEMINI_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
  "OPENCODE_API_KEY",
  "MISTRAL_API_KEY",
  "GROQ_API_KEY",
  "XAI_API_KEY",
  "AZURE_OPENAI_API_KEY",
  "ANTHROPIC_FOUNDRY_API_KEY",
  // A gateway's key is often given as a header.
  "ANTHROPIC_CUSTOM_HEADERS",
  "AWS_BEARER_TOKEN_BEDROCK",
];

/** How the jobs of a run in the workspace `root` are confined. */
export function sandboxSettings(config: Config, root: string, runFolder: string): SandboxSettings {
  const { enabled, write, env, network = true } = config.sandbox;
  const keys = new Set([...keyVariables(config), ...codexKeyVariables(root), ...OTHER_KEYS]);
  return {
    enabled,
    network,
    write: write.map((path) => resolve(root, path.replace(/^~(?=\/|$)/, homedir))),
    withheld: [...keys].filter((name) => !env.includes(name)),
    folders: { state: stateFolder(), run: runFolder },
  };
}

/** Why the tests will not run in a sandbox, if they will not. */
export const whyUnconfined = async ({ enabled }: { enabled: boolean }): Promise<string | undefined> =>
  enabled ? whyNoSandbox() : "The configuration switches it off.";
