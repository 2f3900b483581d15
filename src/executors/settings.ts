import type { McpServer } from "../agent/knowledge/mcp-server.ts";
import type { Turn } from "../job/executor.ts";

/** How long a CLI has to say whether it is logged in. On a busy machine its start alone takes seconds. */
export const LOGIN_CHECK_MS = 30_000;

/** An entry of the configuration's `executors`, and the servers that a job's `mcp` can name. */
export interface ExecutorSettings {
  /** The program and its first arguments. */
  command?: readonly string[] | undefined;
  /** The same, for an agent that speaks the Agent Client Protocol. */
  acp?: readonly string[] | undefined;
  args?: readonly string[] | undefined;
  /** The worker gets the job alone: no instructions, skills, settings, hooks or servers of the user or the project. */
  hermetic?: boolean | undefined;
  mcp?: Readonly<Record<string, McpServer>> | undefined;
}

/** The servers that this turn may use. Validation has already refused a name that is not configured. */
export const serversOf = (turn: Turn, settings: ExecutorSettings): [name: string, server: McpServer][] =>
  Object.entries(settings.mcp ?? {}).filter(([name]) => turn.mcp.includes(name));
