import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { addressOf } from "../address.ts";
import { Facts, Problem, spent } from "../parts.tsx";
import { Turn } from "./turn.tsx";
import { type Chat, useChat } from "./use-chat.ts";
import { useFollowing } from "./use-following.ts";

function Composer({ chat, busy, onSend }: { chat: Chat; busy: boolean; onSend: () => void }): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    if (busy || chat.text.trim() === "") return;
    chat.send();
    onSend();
  }
  return (
    <form class="composer" onSubmit={submit}>
      <Problem text={chat.error} />
      <textarea
        rows={2}
        aria-label="Message"
        placeholder="Ask, or give a task. Shift+Enter starts a new line."
        value={chat.text}
        readOnly={chat.isSending}
        onInput={(event) => chat.setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      {busy && (
        <button type="button" class="action" onClick={() => chat.cancel()}>
          Cancel
        </button>
      )}
      <button type="submit" class="action primary" disabled={busy}>
        Send
      </button>
    </form>
  );
}

export function ChatPage({ reference }: { reference: string | undefined }): VNode {
  const chat = useChat(reference);
  const { follow, stay } = useFollowing();
  const { view, turns = [], log = [] } = chat.run ?? {};
  useEffect(() => {
    if (view && view.kind !== "conversation") location.replace(addressOf("runs", view.run));
  }, [view?.kind]);
  if (reference !== undefined && !view) return <Problem text={chat.error} />;

  const phases = new Map(view?.phases.map((phase) => [phase.key, phase]));
  const last = turns.at(-1);
  const activity = log.findLast(
    ({ tone, key }) => tone !== "heading" && key?.split("/")[0] === last?.key,
  )?.text;
  return (
    // What the reader unfolds must not scroll away.
    <div class="chat" onClick={({ target }) => (target as Element).closest("details") && stay()}>
      <header>
        <h1>{turns[0]?.said ?? "New conversation"}</h1>
        {view && (
          <Facts
            items={[
              <code>{view.run}</code>,
              spent(view.usage, view.knownUsd),
              <a href={addressOf("runs", view.run)}>Phases, changes and log</a>,
            ]}
          />
        )}
      </header>
      {!view && (
        <p class="dim">
          The agent may change any file of the workspace. Its quotes are checked against the files, and a
          change is proved by the project's tests.
        </p>
      )}
      {view &&
        turns.map((turn) => (
          <Turn
            key={turn.key}
            run={view.run}
            turn={turn}
            phase={phases.get(turn.key)}
            chat={chat}
            activity={activity}
          />
        ))}
      {view?.cli ? (
        <>
          <Problem text={chat.error} />
          <p class="dim">This conversation is held in {view.cli}. Go on with it there.</p>
        </>
      ) : (
        <Composer
          chat={chat}
          busy={chat.isActing || phases.get(last?.key ?? "")?.status === "running"}
          onSend={follow}
        />
      )}
    </div>
  );
}
