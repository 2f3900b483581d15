import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count, formatList } from "../../text/format.ts";
import type { PhaseView } from "../run-view.ts";
import { useRun } from "./hooks.ts";
import { Answer, Facts, Problem, spent, Status, toneOf } from "./parts.tsx";
import { type Chat, useChat } from "./use-chat.ts";

function Turn({
  turn,
  draft,
  activity,
}: {
  turn: PhaseView;
  draft: string;
  activity: string | undefined;
}): VNode {
  const { said, status, reason, verified, output, message, executor, attempts, changed, usage } = turn;
  const running = status === "running";
  const facts = attempts.at(-1)?.claims.filter((claim) => claim.status === "PASS").length;
  const notes = [
    executor,
    facts && count(facts, "true claim"),
    changed.length > 0 && `changed ${formatList(changed, 3)}`,
    spent(usage),
  ];
  return (
    <>
      <p class="said text">{said}</p>
      <article class="card">
        {/* The result block is for the gate. */}
        <Answer text={running ? (draft.split("<HK_RESULT>")[0] ?? "") : output} />
        <Problem text={message} tone={toneOf(status)} />
        <footer>
          <Status status={status} reason={reason} verified={verified} />{" "}
          <Facts items={running ? [activity] : notes} />
        </footer>
      </article>
    </>
  );
}

function Composer({ chat, busy }: { chat: Chat; busy: boolean }): VNode {
  const [text, setText] = useState("");
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (busy || text.trim() === "") return;
    setText("");
    if (!(await chat.send(text))) setText((typed) => typed || text);
  }
  return (
    <form class="composer" onSubmit={(event) => void submit(event)}>
      <textarea
        rows={2}
        aria-label="Message"
        placeholder="Ask, or give a task. Shift+Enter starts a new line."
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.shiftKey && !event.isComposing && void submit(event)
        }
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

export function ChatPage({ existing }: { existing: string | undefined }): VNode {
  const chat = useChat(existing);
  const { data, error } = useRun(chat.id);
  const turns = data?.view.phases.filter(({ said }) => said !== undefined) ?? [];
  const last = turns.at(-1);
  const activity = data?.log.findLast(
    ({ tone, key }) => tone !== "heading" && last && key?.startsWith(last.key),
  )?.text;
  useEffect(() => scrollTo({ top: document.body.scrollHeight }), [turns.length, last?.status]);

  return (
    <div class="chat">
      <header>
        <h1>Conversation</h1>
        {data && (
          <Facts
            items={[
              <code>{chat.id}</code>,
              spent(data.view.usage, data.view.knownUsd),
              <a href={`#/runs/${chat.id}`}>Claims, changes and log</a>,
            ]}
          />
        )}
      </header>
      {!chat.id && (
        <p class="dim">
          The agent may change any file of the workspace. Its claims are checked, as at the terminal.
        </p>
      )}
      {turns.map((turn) => (
        <Turn key={turn.key} turn={turn} draft={chat.draft ?? ""} activity={activity} />
      ))}
      <Problem text={chat.error ?? error} />
      <Composer chat={chat} busy={chat.draft !== undefined || last?.status === "running"} />
    </div>
  );
}
