// A conversation's turns, as its journal has them.
import type { Job } from "../../job/job.ts";
import { progressAfter } from "../../job/progress.ts";
import type { Journal } from "../../journal/file/journal.ts";
import type { Ledger, PhaseRecord } from "../../journal/folds/ledger.ts";
import { excerpt } from "../../text/format.ts";

const RECALLED_TURNS = 20;
const RECALLED_LENGTH = 2000;

const began = ({ history }: PhaseRecord): number => history[0]?.seq ?? 0;

const wasUndone = ({ history }: PhaseRecord): boolean =>
  history.some((event) => event.type === "files.changing" && event.cause === "undo");

const changedFiles = ({ outcome, before, history }: PhaseRecord): boolean =>
  outcome?.after
    ? outcome.changed.length > 0
    : history.some((event) => event.type === "phase.stopped" && event.tree !== before);

export class Turns {
  /** What the person said, by message id, in order. */
  readonly messages = new Map<string, { key: string; text: string }>();
  readonly #ledger: Ledger;
  /** The `seq` at which the whole conversation was last undone. */
  #undoneAt = 0;

  constructor(journal: Journal, ledger: Ledger) {
    this.#ledger = ledger;
    journal.follow((event) => {
      if (event.type === "message.received") this.messages.set(event.id, event);
      if (event.type === "run.undone") this.#undoneAt = event.seq;
    });
  }

  get nextKey(): string {
    return `turn#${this.messages.size + 1}`;
  }

  get latest(): PhaseRecord | undefined {
    return this.#ledger.phases.get(`turn#${this.messages.size}`);
  }

  /** Where the latest turn whose changes are still in the files began. */
  latestChange(): { key: string; tree: string; seq: number } | undefined {
    const turn = this.#all().findLast(
      (each) => began(each) > this.#undoneAt && changedFiles(each) && !wasUndone(each),
    );
    return turn && { key: turn.key, tree: turn.before, seq: began(turn) };
  }

  /** The worker's own conversation, if the latest turn that reached a worker left one. */
  earlier(except?: string): NonNullable<Job["chat"]>["earlier"] {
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
    return [...this.messages.values()].flatMap(({ key }) => this.#ledger.phases.get(key) ?? []);
  }
}
