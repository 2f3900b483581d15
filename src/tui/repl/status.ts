// The line beneath the input: a fold over the conversation's journal.
import type { JournalEvent } from "../../journal/events/events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { oneLine } from "../../text/text.ts";
import { spendText } from "../live/spend.ts";

const LEAST_NAME_WIDTH = 16;

export class Status {
  /** Who takes the next turn, once that is known. */
  next: { name: string; model?: string | undefined } | undefined;
  /** Whether the executors have been asked yet. */
  looked = false;
  /** Only our own agent reports it. */
  context: { used: number; window: number } | undefined;
  #ledger: Ledger | undefined;

  add(event: JournalEvent, ledger: Ledger): void {
    this.#ledger = ledger;
    if (!("key" in event) || event.key.includes("/")) return;
    if (event.type === "agent.replied" || event.type === "agent.compacted") this.context = event.context;
    else if (event.type === "attempt.started" && event.executor !== "agent") this.context = undefined;
    // A CLI's model is its own choice, until it says which.
    else if (event.type === "worker.started" && event.model && this.next) this.next.model = event.model;
  }

  forget(): void {
    this.context = undefined;
    this.#ledger = undefined;
  }

  get who(): string {
    if (!this.looked) return "";
    return this.next ? oneLine([this.next.name, this.next.model].filter(Boolean).join(" · ")) : "no executor";
  }

  /** The share of the context gives way when the executor's name would have no room. */
  figures(columns: number): string {
    const share = this.context && `context ${Math.round((100 * this.context.used) / this.context.window)}%`;
    const spend = this.#ledger ? spendText(this.#ledger) : "";
    const both = [share, spend].filter(Boolean).join(" · ");
    return both.length + LEAST_NAME_WIDTH <= columns ? both : spend;
  }
}
