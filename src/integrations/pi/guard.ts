// Holds PI's own tools to a job's permissions. It saves the model a repair turn; the gate judges the disk anyway.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { realPathInside } from "../../agent/paths.ts";
import { whyNotAllowed } from "../../agent/tools/allow.ts";
import type { Turn } from "../../job/executor.ts";
import { createScope } from "../../workspace/scope.ts";
import type { ToolCall } from "./api.ts";

/** PI leaves these off by default, and a job with no shell could not find a file without them. */
export const SEARCH_TOOLS = ["grep", "find", "ls"];
const WRITING_TOOLS = ["edit", "write"];

/** PI drops a leading `@` and expands `~`. */
const placeOf = (cwd: string, path: unknown): string =>
  resolve(cwd, typeof path === "string" ? path.replace(/^@/, "").replace(/^~(?=\/|$)/, homedir) : ".");

/** Why the job may not make this call, or nothing. */
export function refusalOf({ toolName, input }: ToolCall, { cwd, permissions }: Turn): string | undefined {
  const { write, commands } = permissions;
  if (toolName === "bash") {
    const reason = whyNotAllowed(String(input.command), commands);
    return reason && `Refused: ${reason}. You may run: ${commands.join(", ") || "no command"}.`;
  }
  if (!WRITING_TOOLS.includes(toolName)) return undefined;
  const inner = realPathInside(cwd, placeOf(cwd, input.path));
  if (inner !== undefined && createScope(write).allows(inner)) return undefined;
  return `Refused: ${inner ?? String(input.path)} is outside your scope. You may change: ${write.join(", ") || "nothing"}.`;
}

/** Makes a file tool work in the job's folder, which is not PI's when the job has a copy. */
export function aimAt(cwd: string, { toolName, input }: ToolCall): void {
  if (["read", ...WRITING_TOOLS, ...SEARCH_TOOLS].includes(toolName)) input.path = placeOf(cwd, input.path);
}
