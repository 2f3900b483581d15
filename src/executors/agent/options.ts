import type { AgentJournal } from "../../agent/history.ts";
import type { McpServer } from "../../agent/knowledge/mcp-server.ts";
import type { MiddlewareSource } from "../../agent/middleware.ts";
import type { ModelSettings } from "../../agent/models/providers.ts";
import type { Tool } from "../../agent/tool.ts";
import type { Turn } from "../../job/executor.ts";

export interface AgentOptions extends ModelSettings {
  journal: AgentJournal;
  /** The user's own checkout. Skills, memory and middleware modules are read there, even from a copy. */
  workspace: string;
  mcp?: Readonly<Record<string, McpServer>> | undefined;
  /** More tools for a turn. One that changes files needs a job with `write`. */
  tools?: ((turn: Turn) => readonly Tool[]) | undefined;
  middleware?: readonly MiddlewareSource[] | undefined;
  /** Asks a person about a shell command that is not allowed. `always` covers that exact command in this run. */
  approve?: ((command: string, turn: Turn) => Promise<"once" | "always" | "no">) | undefined;
  /** A draft that is not journaled: `worker.said` confirms it, and `worker.notice` withdraws it. */
  onText?: ((key: string, delta: string) => void) | undefined;
  /** Leaves out `verify_facts`. */
  bare?: boolean | undefined;
}

export interface CompactRequest extends Pick<Turn, "key" | "model" | "signal" | "emit"> {
  /** The conversation's id. */
  id: string;
}

export type Compaction = { ok: true; compacted: boolean } | { ok: false; message: string };
