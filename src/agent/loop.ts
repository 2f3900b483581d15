import type { WorkerEvent } from "../journal/events/worker-events.ts";
import { tokensInReply } from "./context/size.ts";
import type { ContextWindow } from "./context/window.ts";
import { TurnFailure } from "./failure.ts";
import type { AgentHistory } from "./history.ts";
import { trimImages } from "./images.ts";
import type { MiddlewareChain } from "./middleware.ts";
import type { Completion, Model, ModelRequest } from "./models/model.ts";
import type { Toolbox } from "./toolbox.ts";
import { callsOf, textOf } from "./transcript.ts";

export interface Agent {
  key: string;
  cwd: string;
  maxSteps: number;
  model: Model;
  /** The same for every step, since providers cache and sign a conversation by its prefix. */
  request: Omit<ModelRequest, "entries">;
  conversation: AgentHistory;
  context: ContextWindow;
  middleware: MiddlewareChain;
  toolbox: Toolbox;
  emit: (event: WorkerEvent) => void;
}

const UNUSABLE = {
  truncated: "Your reply reached the output limit and was discarded. Write less at a time.",
  empty: "Your reply was empty. Call a tool or give your final answer.",
};
const MOST_UNUSABLE_IN_A_ROW = 3;

/** Runs the conversation until the model answers, and returns the answer. */
export async function runLoop(agent: Agent): Promise<string> {
  const { conversation, context, middleware, toolbox } = agent;
  const tell = (notes: string[]): void => {
    if (notes.length > 0) conversation.record({ type: "agent.told", kind: "note", text: notes.join("\n") });
  };
  let unusable = 0;

  for (let step = 1; step <= agent.maxSteps; step++) {
    const progress = { key: agent.key, cwd: agent.cwd, step };
    trimImages(conversation);
    await context.makeRoom();
    tell(await middleware.notes((member) => member.beforeModel?.(progress)));

    const { parts, provider, truncated, tokens } = await ask(agent);
    const text = textOf(parts);
    const calls = callsOf(parts);
    if (truncated || (!text && calls.length === 0)) {
      const fault = truncated ? "truncated" : "empty";
      const notice = `The model's reply was ${fault}`;
      if (++unusable === MOST_UNUSABLE_IN_A_ROW) {
        throw new TurnFailure("worker", `${notice}, ${unusable} times in a row.`);
      }
      agent.emit({ type: "worker.notice", text: `${notice}. Asking again.` });
      tell([UNUSABLE[fault]]);
      continue;
    }
    unusable = 0;

    const used = tokens || context.used + tokensInReply(parts);
    conversation.record({ type: "agent.replied", parts, provider, context: { used, window: context.size } });
    if (text) agent.emit({ type: "worker.said", text });

    const reply = { text, calls: calls.map(({ name }) => name) };
    const notes = await middleware.notes((member) => member.afterModel?.(reply, progress));
    await toolbox.run(calls, progress);
    tell(notes);
    if (calls.length === 0 && notes.length === 0 && !(await context.resetIfWrappingUp(text))) return text;
  }
  throw new TurnFailure(
    "worker",
    `The model gave no answer in ${agent.maxSteps} calls. Raise maxTurns or --max-iterations.`,
  );
}

/** Asks the model, mending the conversation if the provider will not take it. */
async function ask({ model, request, conversation, context, emit }: Agent): Promise<Completion> {
  let unsigned = false;
  for (;;) {
    const reply = await model.ask({ ...request, entries: conversation.transcript.entries });
    if (!("remedy" in reply)) return reply;

    if (reply.remedy === "shorten") {
      await context.overflowed(reply.message);
    } else if (reply.remedy === "trim") {
      emit({ type: "worker.notice", text: `${reply.message} (trying again without images)` });
      conversation.record({ type: "agent.trimmed", keep: 0 });
    } else {
      if (unsigned) throw new TurnFailure("worker", reply.message);
      unsigned = true;
      emit({ type: "worker.notice", text: `${reply.message} (trying again without earlier reasoning)` });
      conversation.record({ type: "agent.unsigned" });
    }
  }
}
