// The work that the page sets going. It runs in this process, and goes on when the browser leaves.
import pLimit, { type LimitFunction } from "p-limit";
import type { RunEntry } from "../journal/file/runs.ts";
import { createStreamMask } from "../journal/file/secrets.ts";
import {
  type ConversationOptions,
  ConversationRun,
  refuseWhenFull,
  type TurnResult,
} from "../runtime/chat/conversation.ts";
import type { Host } from "../runtime/plan/host.ts";
import { resumeRun } from "../runtime/run/resume.ts";
import type { Undone } from "../runtime/run/undo.ts";
import { UsageError } from "../text/usage-error.ts";
import type { Decision } from "../workflow/live/person.ts";

export interface ActionSettings {
  root: string;
  chat: Pick<ConversationOptions, "overrides" | "allow">;
  findFleet: Host["findFleet"];
  /** Interrupts all of the work, which can then be resumed. */
  signal: AbortSignal;
  /** Told of a failure that no request is left to report. */
  warn: (message: string) => void;
}

export type ChatUpdate =
  | { type: "opened" }
  /** A piece of the reply that is being written. The `first` of a reply replaces the reply before. */
  | { type: "text"; text: string; first: boolean }
  | ({ type: "done" } & Pick<TurnResult, "status" | "output" | "repeated">);

type Send = (update: ChatUpdate) => void;
type Work<T> = (conversation: ConversationRun, signal: AbortSignal) => Promise<T>;

export class Actions {
  readonly #settings: ActionSettings;
  readonly #running = new Set<Promise<unknown>>();
  readonly #chats = new Map<string, { queue: LimitFunction; stopper: AbortController }>();

  constructor(settings: ActionSettings) {
    this.#settings = settings;
  }

  /** Resumes a paused run, and returns as soon as its journal has the decision. */
  decide(entry: RunEntry, request: number, decision: Decision): Promise<void> {
    const { signal, findFleet, warn } = this.#settings;
    return new Promise((resolve, reject) => {
      let recorded = false;
      const onEvent: Host["onEvent"] = ({ type }) => {
        recorded ||= type === "pause.answered";
        if (recorded) resolve();
      };
      this.#track(resumeRun(entry, { decision, request }, { signal, findFleet, onEvent, warn })).then(
        () => resolve(),
        (error: Error) => (recorded ? warn(`Run ${entry.id}: ${error.message}`) : reject(error)),
      );
    });
  }

  say(session: string, { id, text }: { id: string; text: string }, send: Send): Promise<void> {
    return this.#takeTurn(session, send, (conversation, signal) =>
      conversation.send(text, { messageId: id, signal }),
    );
  }

  /** `seen` is the key of the turn that the page shows as the last. */
  retry(session: string, seen: string, send: Send): Promise<void> {
    return this.#takeTurn(session, send, (conversation, signal) => conversation.retry({ seen, signal }));
  }

  undo(session: string, seen: string): Promise<Undone> {
    return this.#inConversation(session, {}, (conversation) => conversation.undo(seen));
  }

  /** Opening a conversation closes a turn that was killed, and records what that had changed. */
  recover(session: string): Promise<void> {
    return this.#inConversation(session, {}, () => Promise.resolve());
  }

  /** Interrupts a conversation's turn, and those that wait behind it. */
  cancel(session: string): void {
    const chat = this.#chats.get(session);
    if (!chat || chat.queue.activeCount === 0) {
      throw new UsageError("This server has no turn to cancel. One that a terminal began is stopped there.");
    }
    chat.stopper.abort();
    chat.stopper = new AbortController();
  }

  async stopped(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  async #takeTurn(session: string, send: Send, take: Work<TurnResult>): Promise<void> {
    const { status, output, repeated } = await this.#inConversation(session, streaming(send), (...given) => {
      send({ type: "opened" });
      return take(...given);
    });
    send({ type: "done", status, output, repeated });
  }

  /** A conversation is open only for the length of one action, so that a terminal can take the next turn. */
  async #inConversation<T>(session: string, host: Host, work: Work<T>): Promise<T> {
    const chat = this.#chats.get(session) ?? { queue: pLimit(1), stopper: new AbortController() };
    this.#chats.set(session, chat);
    refuseWhenFull(chat.queue);
    const signal = AbortSignal.any([this.#settings.signal, chat.stopper.signal]);

    return this.#track(
      chat.queue(async () => {
        const { root, chat: options } = this.#settings;
        const conversation = await ConversationRun.open({ ...options, workspace: root, session }, host);
        return work(conversation, signal).finally(() => conversation.close());
      }),
    );
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }
}

/** The built-in agent's replies come in pieces, and those of other workers whole. */
function streaming(send: Send): Host {
  const isTurn = (key: string): boolean => !key.includes("/");
  let mask: ((piece: string) => string) | undefined;
  return {
    onText(key, piece) {
      if (!isTurn(key)) return;
      const first = mask === undefined;
      mask ??= createStreamMask(process.env);
      send({ type: "text", text: mask(piece), first });
    },
    onEvent(event) {
      if (event.type !== "worker.said" || !isTurn(event.key)) return;
      mask = undefined;
      send({ type: "text", text: event.text, first: true });
    },
  };
}
