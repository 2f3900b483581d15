import type { EventOf } from "../events/events.ts";
import type { Ledger } from "./ledger.ts";

export type Request = Pick<EventOf<"pause.requested">, "key" | "seq" | "reason" | "text">;

/** The question of the job that ended the run by being blocked. The run has failed, and an answer takes it up again. */
export function blockedQuestion({ ending, phases }: Ledger): Request | undefined {
  const phase = ending?.reason === "blocked" ? phases.get(ending.phase ?? "") : undefined;
  const settled =
    phase?.kind === "job" ? phase.history.findLast((event) => event.type === "phase.settled") : undefined;
  return settled && { key: settled.key, seq: settled.seq, reason: "question", text: settled.message ?? "" };
}
