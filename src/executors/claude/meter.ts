import type { Usage } from "../../journal/events/worker-events.ts";
import type { ResultEvent, Tokens } from "./events.ts";

const inputOf = (tokens: Tokens): number =>
  (tokens.input_tokens ?? 0) +
  (tokens.cache_read_input_tokens ?? 0) +
  (tokens.cache_creation_input_tokens ?? 0);

/** What one launch of claude has used. Tokens are known as each message streams, and the cost at the end. */
export class Meter {
  readonly #before: Usage;
  readonly #messages = new Map<string, { input: number; output: number }>();
  #streaming = "";
  readonly #streamed = { input: 0, output: 0 };
  readonly #reported = { input: 0, output: 0 };
  #totalUsd: number | null = null;

  constructor(before: Usage = { inputTokens: 0, outputTokens: 0, usd: null }) {
    this.#before = before;
  }

  startStream(id: string, tokens: Tokens): void {
    this.#streaming = id;
    this.message(tokens);
  }

  /** A message's figures come several times, and only grow. Without an id they are those of the one that streams. */
  message(tokens: Tokens, id = this.#streaming): void {
    const last = this.#messages.get(id) ?? { input: 0, output: 0 };
    const input = Math.max(last.input, inputOf(tokens));
    const output = Math.max(last.output, tokens.output_tokens ?? 0);
    this.#streamed.input += input - last.input;
    this.#streamed.output += output - last.output;
    this.#messages.set(id, { input, output });
  }

  result({ usage = {}, modelUsage, total_cost_usd }: ResultEvent): void {
    const withSubagents = { input: -this.#before.inputTokens, output: -this.#before.outputTokens };
    for (const model of Object.values(modelUsage)) {
      withSubagents.input += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
      withSubagents.output += model.outputTokens;
    }
    this.#reported.input = Math.max(this.#reported.input + inputOf(usage), withSubagents.input);
    this.#reported.output = Math.max(
      this.#reported.output + (usage.output_tokens ?? 0),
      withSubagents.output,
    );
    this.#totalUsd = total_cost_usd ?? null;
  }

  /** A result leaves out the message that was cut short by a limit, so the larger count is the true one. */
  get used(): Usage {
    const total = this.#totalUsd;
    const before = this.#before.usd ?? 0;
    return {
      inputTokens: Math.max(this.#streamed.input, this.#reported.input),
      outputTokens: Math.max(this.#streamed.output, this.#reported.output),
      // The cost adds up over resumes. If it has fallen, claude has lost the earlier figure.
      usd: total === null || total < before ? total : Number((total - before).toFixed(10)),
    };
  }

  /** The conversation's running total, for the next launch to start from. */
  get spent(): Usage {
    const { inputTokens, outputTokens } = this.used;
    return {
      inputTokens: this.#before.inputTokens + inputTokens,
      outputTokens: this.#before.outputTokens + outputTokens,
      usd: this.#totalUsd ?? this.#before.usd,
    };
  }
}
