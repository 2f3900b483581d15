// Takes each call from the model's words to a recorded result: parse, authorise, record, act.
import type { JSONSchema7, LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import pLimit from "p-limit";
import * as z from "zod";
import type { WorkerEvent } from "../journal/events/worker-events.ts";
import { excerpt } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import { unlessAborted, withDeadline } from "./deadline.ts";
import { messageOf } from "./failure.ts";
import type { AgentHistory } from "./history.ts";
import { IllustratedResult } from "./images.ts";
import type { MiddlewareChain, Progress } from "./middleware.ts";
import { asObjectSchema } from "./object-schema.ts";
import { failed, type Tool, type ToolResult } from "./tool.ts";
import type { CallPart, CallResult } from "./transcript.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
const MOST_AT_ONCE = 8;
/** Holds even when the middleware that cuts long output is off. */
const LONGEST_RESULT = 400_000;

interface Surroundings {
  conversation: AgentHistory;
  middleware: MiddlewareChain;
  signal: AbortSignal;
  emit: (event: WorkerEvent) => void;
}

export function describeTool({ name, description, input }: Tool): LanguageModelV3FunctionTool {
  const schema =
    "jsonSchema" in input ? input.jsonSchema : z.toJSONSchema(input as z.ZodType, { io: "input" });
  const inputSchema = asObjectSchema({ ...schema, $schema: undefined } as JSONSchema7);
  // Left unsaid, OpenAI makes a schema strict, and so every optional field required.
  return { type: "function", name, description, inputSchema, strict: false };
}

export class Toolbox {
  /** The calls that were refused, each as a short phrase. */
  readonly denied: string[] = [];
  readonly #tools: Map<string, Tool>;
  readonly #around: Surroundings;

  constructor(tools: readonly Tool[], around: Surroundings) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#around = around;
  }

  /** Neighbouring concurrent calls run together. Any other waits for those before it and runs alone. */
  async run(calls: readonly CallPart[], progress: Progress): Promise<void> {
    const concurrent = (call?: CallPart): boolean => Boolean(call && this.#tools.get(call.name)?.concurrent);
    const batches: CallPart[][] = [];
    for (const [index, call] of calls.entries()) {
      if (concurrent(call) && concurrent(calls[index - 1])) batches.at(-1)?.push(call);
      else batches.push([call]);
    }

    const limit = pLimit(MOST_AT_ONCE);
    for (const batch of batches) {
      const outcomes = await Promise.allSettled(
        batch.map((call) => limit(() => this.#settle(call, progress))),
      );
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    }
  }

  async #settle(part: CallPart, progress: Progress): Promise<void> {
    const { conversation, middleware, signal, emit } = this.#around;
    const { id, name } = part;
    const finish = (status: CallResult["status"], text: string, images?: string[]): void => {
      conversation.record({
        type: "agent.returned",
        id,
        status,
        text: excerpt(text, LONGEST_RESULT).toWellFormed(),
        images,
      });
      emit({ type: "tool.finished", id, ok: status === "ok" });
    };
    signal.throwIfAborted();

    const parsed = this.#parse(part);
    const summary = oneLine(("tool" in parsed && parsed.tool.summary?.(parsed.input)) || part.input, 200);
    emit({ type: "tool.started", id, name, summary });
    if (!("tool" in parsed)) return finish("failed", parsed.text);

    const { tool, input } = parsed;
    const call = { id, name, input, ...tool.access?.(input) };
    const authorise = async (): Promise<string | undefined> =>
      (await middleware.refusal(call, progress)) ?? tool.refuse?.(input);
    const refusal = await unlessAborted(authorise(), signal);
    if (refusal !== undefined) {
      this.denied.push(`${name} ${summary}`);
      return finish("refused", `Refused: ${refusal}`);
    }

    signal.throwIfAborted();
    conversation.record({ type: "agent.calling", id });
    const result = await withDeadline(tool.timeoutMs ?? DEFAULT_TIMEOUT_MS, signal, async (deadline) =>
      asResult(await tool.run(input, { key: progress.key, cwd: progress.cwd, id, signal: deadline })),
    ).catch((error: unknown) => failed(messageOf(error)));
    const { ok, text } = await middleware.revise(call, result, progress);
    const hasImages = result instanceof IllustratedResult && result.images.length > 0;
    finish(ok ? "ok" : "failed", text, hasImages ? result.images : undefined);
  }

  #parse({ name, input: written }: CallPart): { tool: Tool; input: unknown } | ToolResult {
    const tool = this.#tools.get(name);
    if (!tool) {
      return failed(
        `There is no tool "${name}" in this job. You have: ${[...this.#tools.keys()].join(", ")}.`,
      );
    }
    let input: unknown;
    try {
      input = JSON.parse(written.trim() || "{}");
    } catch (error) {
      return failed(`The input is not valid JSON: ${messageOf(error)}`);
    }
    if ("jsonSchema" in tool.input) return { tool, input };
    const checked = (tool.input as z.ZodType).safeParse(input);
    return checked.success
      ? { tool, input: checked.data }
      : failed(`Wrong input:\n${z.prettifyError(checked.error)}`);
  }
}

function asResult(value: string | ToolResult | undefined): ToolResult {
  if (typeof value === "string") return { ok: true, text: value };
  return typeof value?.text === "string" ? value : failed("The tool returned neither text nor { ok, text }.");
}
