import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { trustDetail } from "../../journal/words/trust-words.ts";
import type { Wait } from "../../runtime/records/waiting.ts";
import { formatUsd } from "../../text/format.ts";
import type { InboxRow } from "../inbox/row.ts";
import { addressOf } from "./address.ts";
import { request } from "./api.ts";
import { Facts, localTime, Problem, Status, TrustBadge } from "./parts.tsx";

const LABELS = { approval: "Approval", question: "Question", look: "To read", pause: "Paused" };
const MOST_WAITS = 5;
const MOST_REASONS = 2;

function Reason({ run, wait: { kind, name, task, reasons } }: { run: string; wait: Wait }): VNode {
  const more = reasons.length - MOST_REASONS;
  return (
    <li>
      <strong class="warning">{LABELS[kind]}</strong>
      <div>
        {name && (task ? <a href={addressOf("runs", run, { task })}>{name}</a> : <span>{name}</span>)}
        {kind === "approval" && reasons.length === 0 && <span class="dim"> waits for your approval.</span>}
        {reasons.slice(0, MOST_REASONS).map((reason, index) => (
          <p key={index} class={name ? "dim" : undefined}>
            {reason}
          </p>
        ))}
        {more > 0 && <p class="dim">and {more} more</p>}
      </div>
    </li>
  );
}

/** `onChange` is called once the row has been marked as read. */
export function Row({ row, onChange }: { row: InboxRow; onChange: () => void }): VNode {
  const { run, kind, title, workflow, status, reason, trust, usage, updated, note, waits, unread } = row;
  const [error, setError] = useState<string>();
  const isChat = kind === "conversation";
  // A badge that is about a change says so, since a turn or a task beside that change may have failed.
  const isChange = trust !== null && trust.files.changed > 0;
  const markAsRead = (): void =>
    void request(`/runs/${run}/read`, { unread }).then(onChange, ({ message }: Error) => setError(message));
  return (
    <li>
      <a class="opens" href={addressOf(isChat ? "chat" : "runs", run)}>
        <span class="title">{title}</span>{" "}
        <Facts
          items={[
            <code>{run}</code>,
            workflow !== title && workflow,
            localTime(updated),
            typeof usage?.usd === "number" && formatUsd(usage.usd),
          ]}
        />
      </a>
      <span class="badges">
        <Status status={status} reason={reason} /> {trust && !isChange && <TrustBadge trust={trust} />}
      </span>
      {note && <p class="note dim">{isChat ? `The last turn: ${note}` : note}</p>}
      {isChange && (
        <p class="note dim">
          The change: <TrustBadge trust={trust} /> {trustDetail(trust)}
        </p>
      )}
      {waits.length > 0 && (
        <ul class="waits">
          {waits.slice(0, MOST_WAITS).map((wait) => (
            <Reason key={wait.task ?? wait.kind} run={run} wait={wait} />
          ))}
          {waits.length > MOST_WAITS && <li class="dim">and {waits.length - MOST_WAITS} more</li>}
        </ul>
      )}
      {unread && (
        <button type="button" class="action small" onClick={markAsRead}>
          Mark as read
        </button>
      )}
      <Problem text={error} />
    </li>
  );
}
