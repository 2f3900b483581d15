import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import type { ReplyPart } from "../../journal/events/agent-events.ts";
import type { Usage, WorkerEvent } from "../../journal/events/worker-events.ts";
import { Outage, TurnFailure } from "../failure.ts";
import { type Entry, imagesIn } from "../transcript.ts";
import { connect } from "./connect.ts";
import { diagnose } from "./errors.ts";
import { promptOf } from "./messages.ts";
import { usageOf, windowOf } from "./prices.ts";
import type { ModelChoice } from "./providers.ts";
import { type Streamed, streamReply } from "./stream.ts";

export interface ModelRequest {
  system: string;
  entries: readonly Entry[];
  /** The run's folder, which holds the entries' images. */
  folder?: string | undefined;
  tools?: LanguageModelV3FunctionTool[] | undefined;
  onText?: ((delta: string) => void) | undefined;
}

export interface Completion {
  parts: ReplyPart[];
  provider: ReplyPart["provider"];
  /** Whether it ended at the limit of its output, and so is unfinished. */
  truncated: boolean;
  /** The request and the reply together; 0 if the provider did not count. */
  tokens: number;
}

/** The provider will not take the conversation as it stands. */
interface Rejection {
  remedy: "shorten" | "unsign" | "trim";
  message: string;
}

export interface Model {
  window: number;
  /** Retries what may pass, and throws a `TurnFailure` for what will not. Reports the usage so far. */
  ask(request: ModelRequest): Promise<Completion | Rejection>;
}

export interface ModelLimits {
  signal: AbortSignal;
  stallMs: number;
  maxUsd?: number | undefined;
  emit: (event: WorkerEvent) => void;
}

const RETRIES = 4;
const FIRST_WAIT_MS = 500;
/** A longer wait is a usage limit: the run pauses or falls back, and does not sit idle. */
const LONGEST_WAIT_MS = 60_000;
const YEAR_MS = 365 * 24 * 3_600_000;

export async function openModel(choice: ModelChoice, limits: ModelLimits): Promise<Model> {
  const { signal, stallMs, maxUsd = Infinity, emit } = limits;
  const { model, options } = await connect(choice);
  const window = windowOf(choice);
  let spent: Usage = { inputTokens: 0, outputTokens: 0, usd: null };
  let maxOutputTokens = options?.maxOutputTokens;

  function complete({ parts, finish }: Streamed): Completion | Rejection {
    const { inputTokens, outputTokens, usd } = usageOf(finish, choice);
    spent = {
      inputTokens: spent.inputTokens + inputTokens,
      outputTokens: spent.outputTokens + outputTokens,
      usd: usd === null ? spent.usd : (spent.usd ?? 0) + usd,
    };
    emit({ type: "worker.usage", usage: spent });

    const { unified: ending, raw } = finish.finishReason;
    if (raw === "model_context_window_exceeded") {
      return { remedy: "shorten", message: "The reply ran out of room." };
    }
    if (ending === "content-filter") throw new TurnFailure("worker", `${choice.provider} refused to answer.`);
    const { openaiCompatible } = finish.providerMetadata ?? {};
    const provider = openaiCompatible && { openaiCompatible };
    return {
      parts,
      provider,
      truncated: ending === "length",
      tokens: inputTokens && inputTokens + outputTokens,
    };
  }

  async function ask({
    system,
    entries,
    folder,
    tools,
    onText,
  }: ModelRequest): Promise<Completion | Rejection> {
    if ((spent.usd ?? 0) >= maxUsd) throw new TurnFailure("budget", "The budget is spent.");
    const request = { ...options, prompt: promptOf(system, entries, folder), tools };

    for (let retries = 0; ; retries++) {
      const outcome = await streamReply(
        model,
        { ...request, maxOutputTokens },
        { signal, stallMs, onText },
      ).catch((error: unknown) => {
        if (signal.aborted || error instanceof TurnFailure) throw error;
        return diagnose(error, choice, imagesIn(entries) > 0);
      });
      if ("parts" in outcome) return complete(outcome);

      const { remedy, reason, message, retryAfterMs, affordable } = outcome;
      // Half, so that the next requests fit too as the balance falls.
      if (affordable) maxOutputTokens = Math.floor(affordable / 2);
      if (remedy !== "retry" && remedy !== "none") return { remedy, message };
      const wait = retryAfterMs ?? FIRST_WAIT_MS * 2 ** retries * (1 - Math.random() / 4);
      if (wait > LONGEST_WAIT_MS) {
        throw new TurnFailure("limit", message, new Date(Date.now() + Math.min(wait, YEAR_MS)).toISOString());
      }
      if (remedy === "retry" && reason === "worker" && retries === RETRIES) throw new Outage(message);
      if (remedy === "none" || retries === RETRIES) throw new TurnFailure(reason, message);
      emit({ type: "worker.notice", text: `${message} (trying again in ${(wait / 1000).toFixed(1)} s)` });
      await sleep(wait, undefined, { signal });
    }
  }

  return { window, ask };
}
