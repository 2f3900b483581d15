// One turn: the message, the worker's answer, and apart from that what the harness checked.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { trustDetail } from "../../../journal/words/trust-words.ts";
import { formatList } from "../../../text/format.ts";
import type { PhaseView } from "../../run-view.ts";
import type { TurnView } from "../../turn-view.ts";
import { addressOf } from "../address.ts";
import { ChangeViewer } from "../change/viewer.tsx";
import { Markdown } from "../markdown.tsx";
import { Facts, Problem, spent, Status, toneOf, TrustBadge } from "../parts.tsx";
import { shownPath, withoutCodes } from "../plain-text.ts";
import { Proof } from "../proof.tsx";
import { WorkersWords } from "../texts.tsx";
import { Quotes, Withdrawn } from "./quotes.tsx";
import type { Chat } from "./use-chat.ts";

interface Props {
  run: string;
  turn: TurnView;
  /** Absent for the moment between a message and the start of its turn. */
  phase: PhaseView | undefined;
  chat: Chat;
  /** The latest line of the log. */
  activity: string | undefined;
}

function Change({ run, turn, phase }: { run: string; turn: TurnView; phase: PhaseView }): VNode {
  const [isOpen, setIsOpen] = useState(false);
  const proof = phase.attempts.at(-1)?.proof;
  return (
    <>
      <details class="folded" onToggle={(event) => setIsOpen(event.currentTarget.open)}>
        <summary>
          {turn.isUndone ? "Had changed" : "Changed"} {formatList(phase.changed.map(shownPath), 3)}
        </summary>
        {isOpen && <ChangeViewer run={run} phase={turn.key} version={phase.after} />}
      </details>
      {proof && !turn.isUndone && <Proof proof={proof} />}
    </>
  );
}

function Checked({ run, turn, phase }: { run: string; turn: TurnView; phase: PhaseView }): VNode {
  const { trust, changed, attempts } = phase;
  return (
    <div class="checked">
      <Quotes quotes={attempts.at(-1)?.claims ?? []} />
      {changed.length > 0 && <Change run={run} turn={turn} phase={phase} />}
      {trust && trust.level !== "none" && !turn.isUndone && (
        <p class="trust">
          {changed.length > 0 && <span class="dim">The change: </span>}
          <TrustBadge trust={trust} /> <span class="dim">{trustDetail(trust)}</span>
        </p>
      )}
    </div>
  );
}

function Actions({ turn, chat }: Pick<Props, "turn" | "chat">): VNode {
  const action = (label: string, act: () => void): VNode => (
    <button type="button" class="action small" disabled={chat.isActing} onClick={act}>
      {label}
    </button>
  );
  return (
    <span class="actions">
      {turn.needsRecovery && action("Find its changes", () => chat.recover())}
      {turn.canUndo && action("Undo", () => chat.undo(turn))}
      {turn.canRetry && action("Retry", () => chat.retry(turn))}
    </span>
  );
}

export function Turn({ run, turn, phase, chat, activity }: Props): VNode {
  const isRunning = phase?.status === "running";
  // The result block is for the gate.
  const answer = isRunning ? chat.reply.split("<HK_RESULT>")[0] : phase?.output;
  const facts = isRunning
    ? [activity && withoutCodes(activity)]
    : [phase && spent(phase.usage), <a href={addressOf("runs", run, { phase: turn.key })}>Details</a>];
  return (
    <>
      <p class="said text">{turn.said}</p>
      <article class="card" aria-label={turn.key} aria-busy={isRunning}>
        {answer && (
          <WorkersWords title={`${phase?.executor ?? "The worker"} says`}>
            <Markdown text={answer} />
          </WorkersWords>
        )}
        {phase && !isRunning && <Withdrawn attempts={phase.attempts} />}
        {phase && !isRunning && <Checked run={run} turn={turn} phase={phase} />}
        {phase?.message && <Problem text={withoutCodes(phase.message)} tone={toneOf(phase.status)} />}
        {turn.notices.map((text) => (
          <p key={text} class="text dim">
            {withoutCodes(text)}
          </p>
        ))}
        <footer>
          {phase && <Status status={phase.status} reason={phase.reason} />}
          {turn.isUndone && <Status status="undone" />}
          <Facts items={facts} />
          <Actions turn={turn} chat={chat} />
        </footer>
      </article>
    </>
  );
}
