// What claude and codex tell a hook on standard input, and what it may answer.
import type { AgentCli } from "../../journal/events/hook-events.ts";
import { tryParse } from "../../text/try-parse.ts";
import { UsageError } from "../../text/usage-error.ts";
import { isRecord } from "../../verify/claims.ts";

interface Common {
  cli: AgentCli;
  session: string;
  cwd: string;
  /** The same for every event of one turn, a message that is typed during it included. */
  turn: string | undefined;
  model: string | undefined;
}

export interface PromptEvent extends Common {
  name: "UserPromptSubmit";
  prompt: string;
  /** The file in which the program keeps the conversation. */
  transcript: string | undefined;
}

export interface StopEvent extends Common {
  name: "Stop";
  answer: string;
  /** Whether any hook has held this turn back already. */
  again: boolean;
  background: { id: string; type: string }[];
}

export type HookEvent = PromptEvent | StopEvent;

/** The first goes to the model, and the second to the user alone. */
export type HookReply = { decision: "block"; reason: string } | { systemMessage: string };

const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/**
 * Nothing for an event of another kind, or of a subagent, whose work is part of the turn that started it. It does
 * without zod, which takes longer to load than most events take to handle.
 */
export function readEvent(json: string): HookEvent | undefined {
  const input = tryParse(json);
  const refuse = (cause: string): never => {
    throw new UsageError(`hook expects an event of claude or codex on standard input. ${cause}`);
  };
  if (!isRecord(input)) return refuse("It is no JSON object.");
  const required = (field: string): string => text(input[field]) || refuse(`It has no ${field}.`);
  const name = required("hook_event_name");
  if (input.agent_id) return undefined;

  const common: Common = {
    cli: input.turn_id ? "codex" : "claude",
    session: required("session_id"),
    cwd: required("cwd"),
    turn: text(input.turn_id ?? input.prompt_id),
    model: text(input.model),
  };
  if (name === "UserPromptSubmit") {
    return { ...common, name, prompt: text(input.prompt) ?? "", transcript: text(input.transcript_path) };
  }
  if (name !== "Stop") return undefined;
  const tasks: unknown[] = Array.isArray(input.background_tasks) ? input.background_tasks : [];
  return {
    ...common,
    name,
    answer: text(input.last_assistant_message) ?? "",
    again: input.stop_hook_active === true,
    background: tasks
      .filter(isRecord)
      .map(({ id, type }) => ({ id: text(id) ?? "", type: text(type) ?? "" })),
  };
}
