// What the page does to a conversation. How that stands comes from the run's updates.
import { useEffect, useState } from "preact/hooks";
import type { Undone } from "../../../runtime/run/undo.ts";
import type { ChatUpdate } from "../../actions.ts";
import type { TurnView } from "../../turn-view.ts";
import { addressOf, readAddress, replaceAddress } from "../address.ts";
import { request, requestLines } from "../api.ts";
import { type FollowedRun, useRun } from "../hooks.ts";
import { readDraft, useDraft, writeDraft } from "../use-draft.ts";

export interface Chat {
  /** Absent until the conversation has a journal, and that has been read. */
  run: FollowedRun | undefined;
  /** What is typed. It stays until the journal has it, so that no failure or reload loses a message. */
  text: string;
  setText(text: string): void;
  /** `text` is on its way. */
  isSending: boolean;
  /** Whether this page is waiting for an action to end. */
  isActing: boolean;
  /** The reply that is being written. */
  reply: string;
  error: string | undefined;
  send(): void;
  retry(turn: TurnView): void;
  undo(turn: TurnView): void;
  recover(): void;
  cancel(): void;
}

/** `reference` is a conversation's id or the start of one. Without it, the first message begins a conversation. */
export function useChat(reference: string | undefined): Chat {
  const [newId] = useState(() => crypto.randomUUID().slice(0, 8));
  const [hasBegun, setHasBegun] = useState(false);
  const followed = useRun(reference ?? (hasBegun ? newId : undefined));
  const id = followed.data?.view.run ?? reference ?? newId;
  const place = `chat/${reference !== undefined || hasBegun ? id : ""}`;
  const [text, setText] = useDraft(`${place}/text`);
  // A message that is sent again after a failure keeps its id, so it is never answered twice.
  const [sentId, setSentId] = useDraft(`${place}/id`);
  const [isActing, setIsActing] = useState(false);
  const [reply, setReply] = useState("");
  const [error, setError] = useState<string>();

  const hasArrived = followed.data?.turns.some(({ messageId }) => messageId === sentId) ?? false;
  useEffect(() => {
    if (hasArrived) for (const clear of [setText, setSentId]) clear("");
  }, [hasArrived]);

  function onUpdate(update: ChatUpdate): void {
    if (update.type === "text") setReply((earlier) => (update.first ? "" : earlier) + update.text);
    if (update.type !== "opened" || place !== "chat/") return;
    for (const part of ["text", "id"]) {
      writeDraft(`chat/${id}/${part}`, readDraft(`chat//${part}`));
      writeDraft(`chat//${part}`, "");
    }
    setHasBegun(true);
    const { section, id: shown } = readAddress();
    if (section === "chat" && !shown) replaceAddress(addressOf("chat", id));
  }

  function act(action: (path: string) => Promise<unknown>): void {
    setIsActing(true);
    setReply("");
    setError(undefined);
    void action(`/conversations/${id}`)
      .catch(({ message }: Error) => setError(message))
      .finally(() => setIsActing(false));
  }

  return {
    run: followed.data,
    text,
    setText(typed) {
      setText(typed);
      setSentId("");
    },
    isSending: isActing && sentId !== "",
    isActing,
    reply,
    error: followed.error ?? error,
    send() {
      const body = { id: sentId || crypto.randomUUID(), text };
      setSentId(body.id);
      act((path) => requestLines(`${path}/messages`, onUpdate, { body }));
    },
    retry: ({ key }) => act((path) => requestLines(`${path}/retry`, onUpdate, { body: { turn: key } })),
    undo: ({ key }) =>
      act(async (path) => {
        const undone = await request<Undone>(`${path}/undo`, { turn: key });
        if ("refused" in undone) setError(undone.refused);
      }),
    recover: () => act((path) => request(`${path}/recover`, {})),
    cancel: () =>
      void request(`/conversations/${id}/cancel`, {}).catch(({ message }: Error) => setError(message)),
  };
}
