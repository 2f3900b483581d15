// How a turn ends: what was checked, or why it was not accepted.
import type { Ledger } from "../../journal/folds/ledger.ts";
import type { PhaseSummary } from "../../journal/folds/summary.ts";
import type { Line } from "../../journal/words/line.ts";
import { linesOf } from "../../journal/words/lines.ts";
import { describeTrust, trustTone } from "../../journal/words/trust-words.ts";
import { printable } from "../../text/text.ts";

export function verdictOf(turn: PhaseSummary, ledger: Ledger): Line[] {
  const { key, status, reason, trust, changed } = turn;
  const message = printable(turn.message ?? "");
  if (status === "interrupted") return [{ tone: "warning", text: "Stopped. The conversation is kept." }];
  if (status === "paused") return [{ tone: "warning", text: `Paused (${reason}). ${message}` }];

  const judged = ledger.phases.get(key)?.history.findLast((event) => event.type === "attempt.judged");
  if (status === "failed") {
    const kept = changed.length > 0 ? "Its changes are kept; /undo takes them back." : undefined;
    // The gate's reasons have been given, each on its line.
    const told = judged?.faults.some((fault) => turn.message?.startsWith(fault.message));
    return [{ tone: "bad", text: `Not accepted (${reason})${told ? "." : `: ${message}`}`, detail: kept }];
  }
  const claims = judged ? linesOf(judged, ledger) : [];
  return [...claims, { tone: trustTone(trust), text: describeTrust(trust) }];
}
