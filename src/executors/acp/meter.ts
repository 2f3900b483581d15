import type { Usage } from "../../journal/events/worker-events.ts";
import { addUsd } from "../../journal/folds/spend.ts";
import type { EndOfTurn } from "./messages.ts";
import type { Tokens } from "./profile.ts";

const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0 };

/** What one turn has used. The protocol has no settled count of tokens, so what it gives is a lower bound. */
export class Meter {
  /** The running totals that the agent last reported in this conversation. */
  #before: Usage;
  #total: Usage;
  #costIsKnown = false;
  #atLeast = NO_TOKENS;

  constructor(before: Usage = { ...NO_TOKENS, usd: null }) {
    this.#before = this.#total = before;
  }

  /** The cost adds up over a conversation. An agent says 0 for a model whose price it does not know. */
  cost(usd: number): void {
    if (usd === 0) return;
    // If it has fallen, the agent has lost the earlier figure.
    if (usd < (this.#before.usd ?? 0)) this.#before = { ...this.#before, usd: null };
    this.#total = { ...this.#total, usd };
    this.#costIsKnown = true;
  }

  end({ usage, _meta: ofTurn }: EndOfTurn, isLastRequest: boolean): void {
    if (!usage || isLastRequest) {
      this.#atLeast = usage ?? ofTurn ?? NO_TOKENS;
      return;
    }
    // It may be a running total, so only its growth is certain to be this turn's.
    const growth = (key: keyof Tokens): number => Math.max(0, usage[key] - this.#before[key]);
    this.#atLeast = { inputTokens: growth("inputTokens"), outputTokens: growth("outputTokens") };
    this.#total = { ...this.#total, ...usage };
  }

  /** `counted` is the count of the agent's profile, where it has one. It is whole unless a router was asked too. */
  used(counted: Tokens | undefined, isRouted: boolean): Usage {
    const usd = this.#costIsKnown ? addUsd(this.#total.usd ?? 0, -(this.#before.usd ?? 0)) : null;
    return counted && !isRouted ? { ...counted, usd } : { ...(counted ?? this.#atLeast), usd, partial: true };
  }

  /** For the next turn to start from. */
  get spent(): Usage {
    return this.#total;
  }
}
