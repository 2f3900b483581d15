import { basename } from "node:path";
import { gemini } from "./gemini/profile.ts";
import { opencode } from "./opencode/profile.ts";
import type { AgentProfile } from "./profile.ts";

const KNOWN = [gemini, opencode];
const UNKNOWN: AgentProfile = { logIn: "Start it yourself, and log in." };

/** By the command and not the executor's name, so that `[npx, opencode-ai, acp]` is known under any name. */
export function profileOfCommand(command: readonly string[]): AgentProfile {
  const firstFlag = command.findIndex((word) => /^-(?!y$|-yes$)/.test(word));
  const names = command.slice(0, firstFlag < 0 ? undefined : firstFlag).map((word) => basename(word));
  return KNOWN.find(({ program }) => names.some((name) => program?.test(name))) ?? UNKNOWN;
}

/** For an agent that a wrapper script starts. */
export const profileOfAgent = (name: string | undefined): AgentProfile | undefined =>
  KNOWN.find(({ agentName }) => agentName === name);
