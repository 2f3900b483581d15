import type { JournalEvent } from "../events/events.ts";
import type { Usage } from "../events/worker-events.ts";

const BEGINS_A_WAIT = new Set(["pause.requested", "run.settled"]);
const ENDS_A_WAIT = new Set(["run.recovering", "run.resumed", "pause.answered", "message.received"]);

/** Without the noise that sums of binary fractions gather. */
export const addUsd = (a: number, b: number): number => Math.round((a + b) * 1e10) / 1e10;

/** What a run has used, over all its executors and resumes. */
export class Spend {
  inputTokens = 0;
  outputTokens = 0;
  /** The costs that were reported. */
  knownUsd = 0;
  /** Time spent working: not between resumes, nor waiting for a person. */
  elapsedMs = 0;

  /** The latest figure of each key's current turn. */
  readonly #turns = new Map<string, Usage>();
  #turnCount = 0;
  #pricedTurns = 0;
  #partialTurns = 0;
  /** The time of the last event, unless a wait began with it. */
  #workingSince: number | undefined;
  /** In a conversation, the turn that answers the latest message. */
  #replyKey: string | undefined;

  add(event: JournalEvent): void {
    const at = Date.parse(event.ts);
    if (!ENDS_A_WAIT.has(event.type)) this.elapsedMs += Math.max(0, at - (this.#workingSince ?? at));
    if (event.type === "message.received") this.#replyKey = event.key;
    const replied =
      (event.type === "phase.settled" || event.type === "phase.stopped") && event.key === this.#replyKey;
    this.#workingSince = replied || BEGINS_A_WAIT.has(event.type) ? undefined : at;

    if (event.type === "attempt.started") {
      this.#turns.delete(event.key);
      this.#turnCount += 1;
    } else if (event.type === "worker.usage") {
      const earlier = this.#turns.get(event.key);
      if (earlier) this.#count(earlier, -1);
      this.#count(event.usage, 1);
      this.#turns.set(event.key, event.usage);
    }
  }

  /** The total cost is known only when that of every turn is. */
  get usage(): Usage {
    const known = this.#turnCount > 0 && this.#pricedTurns >= this.#turnCount;
    return {
      inputTokens: this.inputTokens,
      outputTokens: this.outputTokens,
      usd: known ? this.knownUsd : null,
      ...(this.#partialTurns > 0 && { partial: true }),
    };
  }

  #count(usage: Usage, sign: 1 | -1): void {
    this.inputTokens += sign * usage.inputTokens;
    this.outputTokens += sign * usage.outputTokens;
    if (usage.partial) this.#partialTurns += sign;
    if (usage.usd === null) return;
    this.knownUsd = addUsd(this.knownUsd, sign * usage.usd);
    this.#pricedTurns += sign;
  }
}
