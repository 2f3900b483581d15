// What claude and codex tell a hook on standard input, and what it may answer.
import * as z from "zod";
import type { AgentCli } from "../../journal/events/hook-events.ts";
import { tryParse } from "../../text/try-parse.ts";
import { UsageError } from "../../text/usage-error.ts";

const optionalText = z.string().nullish();

const inputSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  cwd: z.string(),
  transcript_path: optionalText,
  prompt_id: optionalText,
  turn_id: optionalText,
  agent_id: optionalText,
  model: optionalText.catch(undefined),
  prompt: optionalText,
  last_assistant_message: optionalText,
  stop_hook_active: z.boolean().nullish(),
  background_tasks: z.array(z.object({ id: optionalText, type: optionalText })).nullish(),
});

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

/** Nothing for an event of another kind, or of a subagent, whose work is part of the turn that started it. */
export function readEvent(json: string): HookEvent | undefined {
  const { data, error } = inputSchema.safeParse(tryParse(json));
  if (error) {
    const fields = error.issues.flatMap(({ path }) => path[0]?.toString() ?? []);
    const cause = fields.length > 0 ? `Missing or wrong: ${fields.join(", ")}.` : "It is no JSON object.";
    throw new UsageError(`hook expects an event of claude or codex on standard input. ${cause}`);
  }
  if (data.agent_id) return undefined;

  const { hook_event_name: name } = data;
  const common: Common = {
    cli: data.turn_id ? "codex" : "claude",
    session: data.session_id,
    cwd: data.cwd,
    turn: data.turn_id ?? data.prompt_id ?? undefined,
    model: data.model ?? undefined,
  };
  if (name === "UserPromptSubmit") {
    return { ...common, name, prompt: data.prompt ?? "", transcript: data.transcript_path ?? undefined };
  }
  if (name !== "Stop") return undefined;
  return {
    ...common,
    name,
    answer: data.last_assistant_message ?? "",
    again: data.stop_hook_active === true,
    background: (data.background_tasks ?? []).map(({ id, type }) => ({ id: id ?? "", type: type ?? "" })),
  };
}
