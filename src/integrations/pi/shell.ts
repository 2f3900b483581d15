import { MARKS_VARIABLE } from "../../process/environment.ts";
import { quoted } from "../../text/quote.ts";
import type { ToolCall } from "./api.ts";

/**
 * Marks a command of the model's as the harness marks any worker. `harness-agent resume --approve` then refuses
 * it, and what it leaves running can be found.
 */
export function markShell({ toolName, input }: ToolCall, mark: string, cwd?: string): void {
  if (toolName !== "bash") return;
  const marks = [process.env[MARKS_VARIABLE], mark].filter(Boolean).join(",");
  const enter = cwd === undefined ? "" : `; cd ${quoted(cwd)} || exit`;
  input.command = `export ${MARKS_VARIABLE}=${quoted(marks)}${enter}\n${String(input.command)}`;
}
