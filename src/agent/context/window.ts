import { TurnFailure } from "../failure.ts";
import type { AgentHistory } from "../history.ts";
import type { Model } from "../models/model.ts";
import type { ContextSettings } from "../settings.ts";
import { checklist } from "../tools/todo.ts";
import { compacted, type Entry, pinned } from "../transcript.ts";
import { tokensIn, tokensUsed } from "./size.ts";
import { type Digest, summarise } from "./summarise.ts";

/** A builder's work is on the disk. An evaluator's is what it has read, so it compacts later and keeps more. */
const ROLES = {
  builder: { compactAt: 0.7, keep: 0.15 },
  evaluator: { compactAt: 0.85, keep: 0.35 },
};

const OPENINGS: Record<Digest, string> = {
  summary: "Earlier steps were replaced by this summary to make room. Read a file again before you quote it.",
  handoff:
    "You have a fresh context, with room to finish the task. This hand-off covers the work so far. " +
    "Read a file again before you quote it.",
};

const WRAPPING_UP =
  /\b(I am|I'm|we are|we're) (\w+ )?(running (out of|low on)|(close to|near|nearing|approaching|at) (my|the)) (context|token)|\b(my|remaining) (context|token budget)( window)? is (\w+ )?(full|limited|running|low)|\bdue to (context|token) (limit|constraint)/i;

/** Below this share of the window, such words are about something else. */
const WRAP_UP_SHARE = 0.4;
const WORKING_SHARE = 0.2;
/** A compaction that bought fewer steps than this was not enough. */
const FEWEST_STEPS_BOUGHT = 2;

/** The index from which the entries fit in `tokens`. */
function cutFor(entries: readonly Entry[], tokens: number): number {
  return entries.findLastIndex((entry) => (tokens -= tokensIn([entry])) < 0) + 1;
}

/** Keeps one turn's conversation inside the model's window. */
export class ContextWindow {
  size: number;
  readonly #model: Model;
  readonly #conversation: AgentHistory;
  readonly #policy: { compactAt: number; keep: number };
  readonly #overhead: number;
  #stepsSinceCompaction = Infinity;
  #wrappedUp = false;

  /** `overhead` is the tokens of the system prompt and the tools. */
  constructor(model: Model, conversation: AgentHistory, settings: ContextSettings, overhead: number) {
    const role = ROLES[settings.role ?? "builder"];
    const compactAt = settings.compactAt ?? role.compactAt;
    this.size = settings.window ?? model.window;
    this.#model = model;
    this.#conversation = conversation;
    this.#policy = { compactAt, keep: Math.min(settings.keep ?? role.keep, compactAt / 2) };
    this.#overhead = overhead;
  }

  get used(): number {
    return tokensUsed(this.#conversation.transcript, this.#overhead);
  }

  /** A task that nearly fills its share is still left room to work in, or every step would end in a hand-off. */
  get #threshold(): number {
    const fixed = this.#overhead + tokensIn([...pinned(this.#conversation.transcript.entries)]);
    return this.size * Math.max(this.#policy.compactAt, Math.min(fixed / this.size + WORKING_SHARE, 0.95));
  }

  /** Call before each step. */
  async makeRoom(): Promise<void> {
    this.#stepsSinceCompaction++;
    if (this.used < this.#threshold) return;
    await this.compact(this.#stepsSinceCompaction < FEWEST_STEPS_BOUGHT ? "handoff" : "summary");
  }

  /** The provider refused the request as too long, so the window is smaller than we took it to be. */
  async overflowed(message: string): Promise<void> {
    this.size = Math.min(this.size, this.used);
    if (await this.compact(this.#stepsSinceCompaction === 0 ? "handoff" : "summary")) return;
    throw new TurnFailure("worker", `The task alone does not fit in the model's context. ${message}`);
  }

  /** Once a turn, gives a fresh context to a model that is stopping for want of room. Says whether it did. */
  async resetIfWrappingUp(answer: string): Promise<boolean> {
    if (this.#wrappedUp || this.used < this.size * WRAP_UP_SHARE || !WRAPPING_UP.test(answer)) return false;
    this.#wrappedUp = true;
    return this.compact("handoff");
  }

  /** Returns false when there is nothing left to replace. A summary that would free too little becomes a hand-off. */
  async compact(kind: Digest): Promise<boolean> {
    const { entries, todos } = this.#conversation.transcript;
    const pins = pinned(entries);
    const replaces = kind === "handoff" ? entries.length : cutFor(entries, this.size * this.#policy.keep);
    const replaced = entries.slice(0, replaces);
    const sizeWith = (text: string): number => this.#overhead + tokensIn(compacted(entries, replaces, text));

    const frees = replaced.some((entry) => !pins.has(entry) && entry.kind !== "summary");
    const enough = frees && sizeWith("") < this.#threshold;
    if (kind === "summary" && !enough) return this.compact("handoff");
    if (!frees) return false;

    const notes = await summarise(this.#model, replaced, kind, this.size);
    const plan = todos.length > 0 ? [`Your to-do list:\n${checklist(todos)}`] : [];
    const text = [OPENINGS[kind], notes, ...plan].join("\n\n");
    const context = { used: sizeWith(text), window: this.size };
    this.#conversation.record({ type: "agent.compacted", kind, replaces, text, context });
    this.#stepsSinceCompaction = 0;
    return true;
  }
}
