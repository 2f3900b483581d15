// What each phase did, and what was checked of it, read from that phase's own events.
import { citedPlace } from "../../verify/report/feedback.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";
import type { OpenPoint } from "../events/trust.ts";
import type { PhaseRecord } from "./ledger.ts";

export interface PhaseWork {
  phase: PhaseRecord;
  /** The `seq` at which it began. */
  began: number;
  /** The files that it changed, and left changed. */
  changed: readonly string[];
  /** A job whose answer stands. */
  isAcceptedJob: boolean;
  quotes: number;
  falseClaims: OpenPoint[];
  /** Those of its checks that passed. */
  checks: EventOf<"check.finished">[];
  /** The last proof by each command. */
  proofs: EventOf<"proof.finished">[];
}

export const isGroup = ({ kind }: PhaseRecord): boolean => kind === "group" || kind === "use";

export function workOf(phase: PhaseRecord): PhaseWork {
  const { kind, outcome, history } = phase;
  const changed = isGroup(phase) ? [] : changedBy(phase);
  const isAcceptedJob = kind === "job" && outcome?.status === "accepted";
  const hasFailed = outcome?.status === "failed";
  // What was checked of an attempt that was sent back, or of work that was taken out again, counts for nothing.
  const counts = kind === "job" ? isAcceptedJob || (hasFailed && changed.length > 0) : !hasFailed;
  const events = counts ? lastAttempt(history) : [];
  const proofs = events.filter((event) => event.type === "proof.finished");
  return {
    phase,
    began: history[0]?.seq ?? 0,
    changed,
    isAcceptedJob,
    ...claimsOf(phase, events),
    checks: events.filter((event) => event.type === "check.finished").filter(({ ok }) => ok),
    proofs: [...new Map(proofs.map((event) => [event.proof.command, event])).values()],
  };
}

const changedBy = ({ outcome, stop, history }: PhaseRecord): readonly string[] =>
  history.some((event) => event.type === "files.changing" && event.cause === "undo")
    ? []
    : ((stop ?? outcome)?.changed ?? []);

/** A job's events since its last answer. For any other phase, those since it last began. */
function lastAttempt(history: readonly JournalEvent[]): JournalEvent[] {
  const answered = history.findLastIndex(({ type }) => type === "attempt.answered");
  return history.slice(Math.max(answered, 0));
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
