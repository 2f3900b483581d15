// Our own loop as an executor. The loop and the SDKs load only when a turn runs.
import { TurnFailure } from "../agent/failure.ts";
import { chooseModel, type ModelSettings } from "../agent/models/providers.ts";
import type { Executor } from "../job/executor.ts";
import type { AgentOptions, Compaction, CompactRequest } from "./agent/options.ts";

export interface AgentExecutor extends Executor {
  /** Replaces a conversation with a hand-off, between turns. The sizes are in its `agent.compacted` event. */
  compact(request: CompactRequest): Promise<Compaction>;
}

/** What a dry run shows in place of a command line. */
export function describeAgent(settings: ModelSettings, model: string | undefined): string[] {
  const choice = chooseModel(settings, model);
  const name = choice instanceof TurnFailure ? (model ?? settings.model) : `${choice.provider}/${choice.id}`;
  return name === undefined ? ["agent"] : ["agent", "--model", name];
}

export function agentExecutor(options: AgentOptions): AgentExecutor {
  const approved = new Set<string>();

  return {
    async unpriced(model) {
      const { hasPrice } = await import("../agent/models/prices.ts");
      const choice = chooseModel(options, model);
      return !(choice instanceof TurnFailure || hasPrice(choice));
    },
    unavailable({ model }) {
      const choice = chooseModel(options, model);
      if (!(choice instanceof TurnFailure)) return Promise.resolve(undefined);
      return Promise.resolve({ ok: false, reason: choice.reason, message: choice.message });
    },
    canWrite: ({ write, commands }) =>
      write.length > 0 || commands.length > 0 || options.approve !== undefined,
    describe: ({ model }) => describeAgent(options, model),
    async run(turn) {
      const { runTurn } = await import("./agent/turn.ts");
      return runTurn(options, turn, approved);
    },
    async compact(request) {
      const { compactConversation } = await import("./agent/compact.ts");
      return compactConversation(options, request);
    },
  };
}
