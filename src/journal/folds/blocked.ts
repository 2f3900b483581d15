import type { EventOf } from "../events/events.ts";
import type { Ledger } from "./ledger.ts";

export type Request = Pick<EventOf<"pause.requested">, "key" | "seq" | "reason" | "text">;

/** The question of the job at which a run or a task stopped, if it was blocked. An answer takes the job up again. */
export function blockedQuestion({ phases, ending }: Ledger, key = ending?.phase): Request | undefined {
  const phase = phases.get(key ?? "");
  if (phase?.outcome?.reason !== "blocked") return undefined;
  const settled =
    phase.kind === "job" ? phase.history.findLast((event) => event.type === "phase.settled") : undefined;
  return settled && { key: settled.key, seq: settled.seq, reason: "question", text: settled.message ?? "" };
}
