import { ContextWindow } from "../../agent/context/window.ts";
import { TurnFailure } from "../../agent/failure.ts";
import { openHistory } from "../../agent/history.ts";
import { openModel } from "../../agent/models/model.ts";
import { chooseModel } from "../../agent/models/providers.ts";
import type { AgentOptions, Compaction, CompactRequest } from "./options.ts";

const STALL_MS = 600_000;

export async function compactConversation(
  options: AgentOptions,
  request: CompactRequest,
): Promise<Compaction> {
  const { id, key, signal, emit } = request;
  const choice = chooseModel(options, request.model);
  if (choice instanceof TurnFailure) return { ok: false, message: choice.message };
  try {
    const model = await openModel(choice, { signal, emit, stallMs: STALL_MS });
    const context = new ContextWindow(model, openHistory(options.journal, key, id), {}, 0);
    return { ok: true, compacted: await context.compact("handoff") };
  } catch (error) {
    if (signal.aborted) return { ok: false, message: "The compaction was stopped." };
    if (error instanceof TurnFailure) return { ok: false, message: error.message };
    throw error;
  }
}
