import type { NoAnswer, Turn } from "../../job/executor.ts";
import type { Variables } from "../../process/environment.ts";

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

/** Sends the agent a request, and gives its result. */
export type Ask = (method: string, params: object) => Promise<unknown>;

/** What is known of one agent beyond the protocol. An agent that we do not know needs none of it. */
export interface AgentProfile {
  /** Matches the file name of its program or package. */
  program?: RegExp;
  /** What it calls itself in the protocol. */
  agentName?: string;
  npmPackage?: string;
  /** A sentence that says how to log in. */
  logIn: string;
  /** It never reports a cost. */
  unpriced?: boolean;
  /** The tokens in its reply are those of its last request to the model, and never a running total. */
  reportsLastRequest?: boolean;
  /** It goes on replaying a conversation after it has answered `session/load`. */
  replaysLate?: boolean;
  /** Whether it asks a model which model to use. The tokens of that are in no count that it gives. */
  routes?(model: string | undefined): boolean;
  /** Why it cannot work, where its settings show that. It starts nothing. */
  refusal?(cwd: string, model: string | undefined): NoAnswer | undefined;
  /** The id of an option that it offers only for an MCP tool. For an agent that starts no servers but the job's. */
  serverOption?: string;
  args?(turn: Turn): string[];
  /** Keeps it from expanding anything in the value of an MCP server's variable or header. */
  escape?: (value: string) => string;
  /** Called before each launch. */
  prepare?(turn: Turn): Promise<Preparation>;
}

/** What one launch of an agent needs. */
export interface Preparation {
  env?: Variables;
  /** The model that it must use, where the job names none. */
  model?: string | undefined;
  /** Called before a conversation is reopened. */
  beforeLoad?(ask: Ask): Promise<void>;
  /** Called once its conversation is open, before the prompt. */
  opened?(sessionId: string): void;
  /** All that it has used since then, where that can be told without the protocol. */
  tokens?(): Tokens | undefined;
  /** Called once it has gone. `edited` has the absolute paths that it was given leave to change. */
  cleanUp?(edited: ReadonlySet<string>): void;
}
