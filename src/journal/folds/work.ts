// What each phase did, and what was checked of it, read from that phase's own events.
import { citedPlace } from "../../verify/report/feedback.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";
import type { OpenPoint } from "../events/trust.ts";
import type { Ledger, PhaseRecord } from "./ledger.ts";

export interface PhaseWork {
  phase: PhaseRecord;
  /** The `seq` at which it began. */
  began: number;
  /** The files that it changed, and left changed. */
  changed: readonly string[];
  /** It was cut short, and has left changes that are not known file by file. */
  isHalfDone: boolean;
  /** A job whose answer stands. */
  isAcceptedJob: boolean;
  quotes: number;
  falseClaims: OpenPoint[];
  /** Those of its checks that passed. */
  checks: EventOf<"check.finished">[];
  /** The last proof by each command. */
  proofs: EventOf<"proof.finished">[];
  /** Of `proofs`, those made after it had ended. They compare the user's edits, and replace no other proof. */
  rechecks: EventOf<"proof.finished">[];
}

export const isGroup = ({ kind }: PhaseRecord): boolean => kind === "group" || kind === "use";

export function workOf(ledger: Ledger, phase: PhaseRecord): PhaseWork {
  const { kind, outcome, stop, history } = phase;
  const made = isGroup(phase) ? [] : ((stop ?? outcome)?.changed ?? []);
  const isUndone = made.length > 0 && ledger.hasSeenUndo(phase);
  const changed = isUndone ? [] : made;
  const isAcceptedJob = kind === "job" && outcome?.status === "accepted" && !isUndone;
  const hasFailed = outcome?.status === "failed";
  // What was checked of an attempt that was sent back, or of work that was taken out again, counts for nothing.
  const counts = kind === "job" ? isAcceptedJob || (hasFailed && changed.length > 0) : !hasFailed;
  const events = counts ? lastAttempt(history) : [];
  const proofs = events.filter((event) => event.type === "proof.finished");
  const ended = (outcome && history.findLast(({ type }) => type === "phase.settled")?.seq) ?? Infinity;
  const rechecks = lastOfEach(proofs.filter(({ seq }) => seq > ended));
  const stopped = history.findLast((event) => event.type === "phase.stopped");
  return {
    phase,
    began: history[0]?.seq ?? 0,
    changed,
    isHalfDone: !outcome && !stop && stopped !== undefined && stopped.tree !== phase.before,
    isAcceptedJob,
    ...claimsOf(phase, events),
    checks: events.filter((event) => event.type === "check.finished").filter(({ ok }) => ok),
    proofs: [...lastOfEach(proofs.filter(({ seq }) => seq < ended)), ...rechecks],
    rechecks,
  };
}

const lastOfEach = (proofs: PhaseWork["proofs"]): PhaseWork["proofs"] => [
  ...new Map(proofs.map((event) => [event.proof.command, event])).values(),
];

/** A job's events since its worker last had the files. For any other phase, all of them. */
function lastAttempt(history: readonly JournalEvent[]): JournalEvent[] {
  const last = history.findLastIndex(({ type }) => type === "attempt.started" || type === "attempt.answered");
  return history.slice(Math.max(last, 0));
}

function claimsOf(
  { key, outcome }: PhaseRecord,
  events: readonly JournalEvent[],
): Pick<PhaseWork, "quotes" | "falseClaims"> {
  const claims = events.findLast((event) => event.type === "attempt.judged")?.claims ?? [];
  const relocates = outcome?.facts.some(({ corrected }) => corrected) ?? false;
  const falseClaims = claims
    .filter(({ status, correction }) => status === "FAIL" && !(relocates && correction))
    .map(({ fact, code = "", error = "" }): OpenPoint => ({
      kind: "claim",
      phase: key,
      place: citedPlace(fact),
      code,
      message: error,
    }));
  const absences = claims.filter(({ status, fact }) => status === "PASS" && !("file" in Object(fact)));
  return { quotes: claims.length > 0 ? (outcome?.facts.length ?? 0) + absences.length : 0, falseClaims };
}
