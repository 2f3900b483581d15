// What the chat knows of a turn beyond its phase: what became of it, and what can be done with it.
import type { RunState } from "../journal/file/runs.ts";
import type { Ledger } from "../journal/folds/ledger.ts";
import type { Turns } from "../runtime/chat/turns.ts";

export interface TurnView {
  key: string;
  messageId: string;
  said: string;
  /** What the harness told the user during it, such as why it was not proved. */
  notices: string[];
  isUndone: boolean;
  canUndo: boolean;
  canRetry: boolean;
  /** It was killed. What it changed is not known until the conversation has been opened again. */
  needsRecovery: boolean;
}

export function turnViews(ledger: Ledger, turns: Turns, status: RunState): TurnView[] {
  const isFree = status !== "running" && !ledger.start.cli;
  const undoable = turns.latestChange()?.key;
  return [...turns.messages.values()].map(({ key, id, text }) => {
    const phase = ledger.phases.get(key);
    const isLast = key === turns.lastMessage?.key;
    const needsRecovery = isFree && isLast && phase !== undefined && !phase.outcome && !phase.stop;
    const notices = (phase?.history ?? []).flatMap((event) => (event.type === "notice" ? event.text : []));
    return {
      key,
      messageId: id,
      said: text,
      notices: [...new Set(notices)],
      isUndone: phase !== undefined && turns.isUndone(phase),
      canUndo: isFree && key === undoable,
      canRetry: isFree && isLast,
      needsRecovery,
    };
  });
}
