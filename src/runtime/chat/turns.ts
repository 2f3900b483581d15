// A conversation's turns, as its journal has them.
import type { ChatTerms } from "../../job/job.ts";
import { progressAfter } from "../../job/progress.ts";
import type { EventOf, JournalEvent } from "../../journal/events/events.ts";
import type { Ledger, PhaseRecord } from "../../journal/folds/ledger.ts";
import { excerpt } from "../../text/format.ts";

const RECALLED_TURNS = 20;
const RECALLED_LENGTH = 2000;

export type Message = Pick<EventOf<"message.received">, "id" | "key" | "text">;

const began = ({ history }: PhaseRecord): number => history[0]?.seq ?? 0;

function changedFiles({ outcome, stop, before, history }: PhaseRecord): boolean {
  const changed = stop?.changed ?? (outcome?.after ? outcome.changed : undefined);
  return changed
    ? changed.length > 0
    : history.some((event) => event.type === "phase.stopped" && event.tree !== before);
}

/** A fold: `add` takes each event, after `ledger` has. */
export class Turns {
  /** What the person said, by the turn's key, in order. */
  readonly messages = new Map<string, Message>();
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  add(event: JournalEvent): void {
    if (event.type === "message.received") this.messages.set(event.key, event);
  }

  get nextKey(): string {
    return `turn#${this.messages.size + 1}`;
  }

  get lastMessage(): Message | undefined {
    return this.messages.get(`turn#${this.messages.size}`);
  }

  get latest(): PhaseRecord | undefined {
    return this.#ledger.phases.get(`turn#${this.messages.size}`);
  }

  withId(id: string): Message | undefined {
    return [...this.messages.values()].find((message) => message.id === id);
  }

  /** Whether it changed files, and that has been taken back. */
  isUndone(turn: PhaseRecord): boolean {
    return changedFiles(turn) && this.#ledger.hasSeenUndo(turn);
  }

  /** Whether it was cut short, and the files are still those that it was working on. */
  canGoOn(turn: PhaseRecord): boolean {
    return !turn.outcome && !this.#ledger.hasSeenUndo(turn);
  }

  /** Where the latest turn whose changes are still in the files began. */
  latestChange(): { key: string; tree: string; seq: number } | undefined {
    const turn = this.#all().findLast((each) => changedFiles(each) && !this.isUndone(each));
    return turn && { key: turn.key, tree: turn.before, seq: began(turn) };
  }

  /** The worker's own conversation, if the latest turn that reached a worker left one. */
  earlier(except?: string): ChatTerms["earlier"] {
    const turn = this.#all().findLast(
      ({ key, history }) => key !== except && history.some(({ type }) => type === "attempt.started"),
    );
    return progressAfter("", turn?.history ?? []).conversation;
  }

  recap(except: string): string {
    return [...this.messages.values()]
      .filter(({ key }) => key !== except)
      .slice(-RECALLED_TURNS)
      .map(({ key, text }) => {
        const answer = this.#ledger.phases.get(key)?.outcome?.output || "(none)";
        return `User: ${excerpt(text, RECALLED_LENGTH)}\n\nAnswer: ${excerpt(answer, RECALLED_LENGTH)}`;
      })
      .join("\n\n");
  }

  #all(): PhaseRecord[] {
    return [...this.messages.keys()].flatMap((key) => this.#ledger.phases.get(key) ?? []);
  }
}
