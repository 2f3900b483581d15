// One streamed request, gathered into a reply.
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import type { ReplyPart } from "../../journal/events/agent-events.ts";
import { startTimer } from "../../process/timer.ts";
import { TurnFailure } from "../failure.ts";

export type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;

export interface Streamed {
  parts: ReplyPart[];
  finish: Finish;
}

interface Watch {
  signal: AbortSignal;
  stallMs: number;
  onText?: ((delta: string) => void) | undefined;
}

/** DeepSeek ends a stream in good order with the second of these when it runs short of capacity. */
const CUT_REASONS = new Set([undefined, "insufficient_system_resource"]);

const wasCut = ({ finishReason: { unified, raw } }: Finish): boolean =>
  unified === "error" || (unified === "other" && CUT_REASONS.has(raw));

/** Throws unless the provider said that the reply was over. */
export async function streamReply(
  model: LanguageModelV3,
  request: LanguageModelV3CallOptions,
  { signal, stallMs, onText }: Watch,
): Promise<Streamed> {
  const stopper = new AbortController();
  const stop = (): void => stopper.abort(signal.reason);
  const stalled = (): void =>
    stopper.abort(new TurnFailure("timeout", `The model sent nothing for ${stallMs / 1000} s.`));
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);
  let cancelStall = startTimer(stallMs, stalled);

  try {
    const { stream } = await model.doStream({ ...request, abortSignal: stopper.signal });
    const parts = new Map<string, ReplyPart>();
    let finish: Finish | undefined;
    for await (const event of stream) {
      cancelStall();
      cancelStall = startTimer(stallMs, stalled);
      if (event.type === "error") throw event.error;
      if (event.type === "finish") finish = event;
      if (event.type === "text-delta") onText?.(event.delta);
      gather(parts, event);
    }
    if (!finish || wasCut(finish)) throw new Error("the stream ended before the reply did");
    // Anthropic rejects a blank text block, though it sometimes sends one.
    return { parts: [...parts.values()].filter((part) => part.type !== "text" || part.text.trim()), finish };
  } catch (error) {
    throw stopper.signal.aborted ? stopper.signal.reason : error;
  } finally {
    cancelStall();
    signal.removeEventListener("abort", stop);
    stopper.abort();
  }
}

function gather(parts: Map<string, ReplyPart>, event: LanguageModelV3StreamPart): void {
  switch (event.type) {
    case "tool-call": {
      const { toolCallId: id, toolName: name, input, providerMetadata: provider } = event;
      parts.set(`call ${id}`, { type: "call", id, name, input, provider });
      break;
    }
    case "text-start":
    case "text-delta":
    case "text-end":
    case "reasoning-start":
    case "reasoning-delta":
    case "reasoning-end": {
      const type = event.type.startsWith("text") ? "text" : "reasoning";
      const part: ReplyPart = parts.get(`${type} ${event.id}`) ?? { type, text: "" };
      if ("delta" in event && part.type !== "call") part.text += event.delta;
      part.provider = event.providerMetadata ?? part.provider;
      parts.set(`${type} ${event.id}`, part);
      break;
    }
    default:
  }
}
