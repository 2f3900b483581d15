// A run as a timeline. It adds to the live progress what a live run shows in other ways: questions and endings.
import { excerpt } from "../../text/format.ts";
import { printable } from "../../text/text.ts";
import { type JournalEvent, levelOf } from "../events/events.ts";
import type { Ledger } from "../folds/ledger.ts";
import { line, type Line } from "./line.ts";
import { lastLines, linesOf } from "./lines.ts";
import { formatUsage, hasUsage } from "./usage.ts";

const LONGEST_TEXT = 2000;

export function logLines(event: JournalEvent, ledger: Ledger): Line[] {
  const isConversation = ledger.start.kind === "conversation";
  switch (event.type) {
    case "run.started":
      return isConversation ? [line("heading", `Conversation ${event.run}`)] : linesOf(event, ledger);
    case "message.received":
      return [line("heading", `${event.key}: message`, excerpt(event.text, LONGEST_TEXT))];
    case "attempt.stopped":
      return [line("bad", `Attempt ${event.attempt} gave no answer (${event.reason}): ${event.message}`)];
    case "pause.requested": {
      const waits = event.reason === "question" ? "asks" : "waits for approval";
      return [line("warning", `${event.key} ${waits}`, excerpt(event.text, LONGEST_TEXT))];
    }
    case "pause.answered":
      if (event.decision === "approve") return linesOf(event, ledger);
      return [
        line("plain", `${event.key} ${event.decision === "answer" ? "answered" : "sent back"}`, event.text),
      ];
    case "phase.settled":
      return linesOf(event, ledger).map((each) => {
        if (event.status === "failed") {
          return { ...each, detail: each.detail ?? printable(event.message ?? "") };
        }
        return isConversation ? line(each.tone, each.text, excerpt(event.output, LONGEST_TEXT)) : each;
      });
    case "run.settled": {
      const { status, reason, phase, message, usage } = event;
      if (isConversation && status === "accepted") return [];
      const cost = hasUsage(usage) ? `: ${formatUsage(usage, ledger.spend.knownUsd)}` : "";
      const text = `Run ${status}${phase ? ` at ${phase}` : ""}${reason ? ` (${reason})` : ""}${cost}`;
      return [line(status === "failed" ? "bad" : "heading", text, message)];
    }
    case "run.undone":
      return [line("heading", "Run undone")];
    default:
      return linesOf(event, ledger);
  }
}

/** Only rejections and failures, with every one of their causes. */
export function errorLines(event: JournalEvent, ledger: Ledger): Line[] {
  if (levelOf(event) !== "error") return [];
  if (event.type !== "attempt.judged") return logLines(event, ledger).filter(({ tone }) => tone === "bad");
  // A check's output came with its own event.
  return event.faults.map(({ reason, message, detail = "" }) =>
    line(
      "bad",
      `Attempt ${event.attempt} rejected (${reason}): ${message}`,
      reason === "checks" ? "" : lastLines(detail, 30),
    ),
  );
}
