import type { Usage } from "../../journal/events/worker-events.ts";
import type { ResultEvent, Tokens } from "./events.ts";

const inputOf = (tokens: Tokens): number =>
  (tokens.input_tokens ?? 0) +
  (tokens.cache_read_input_tokens ?? 0) +
  (tokens.cache_creation_input_tokens ?? 0);

/** What one launch of claude has used. Tokens are known as each message streams, and the cost at the end. */
export class Meter {
  readonly #before: Usage;
  #message = { id: "", input: 0, output: 0 };
  readonly #streamed = { input: 0, output: 0 };
  readonly #reported = { input: 0, output: 0 };
  #totalUsd: number | null = null;

  constructor(before: Usage = { inputTokens: 0, outputTokens: 0, usd: null }) {
    this.#before = before;
  }

  /** A message's figures come several times, and only grow. Without an id they are the latest message's. */
  message(tokens: Tokens, id = this.#message.id): void {
    const last = id === this.#message.id ? this.#message : { id, input: 0, output: 0 };
    const input = Math.max(last.input, inputOf(tokens));
    const output = Math.max(last.output, tokens.output_tokens ?? 0);
    this.#streamed.input += input - last.input;
    this.#streamed.output += output - last.output;
    this.#message = { id, input, output };
  }

  result({ usage = {}, total_cost_usd }: ResultEvent): void {
    this.#reported.input += inputOf(usage);
    this.#reported.output += usage.output_tokens ?? 0;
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
