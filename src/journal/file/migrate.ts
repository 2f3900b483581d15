// Events of release 0.1.0 said some things in their sentences alone. This reads them once, as a journal is opened.
import { citedPlace } from "../../verify/report/feedback.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";

const UNPRICED =
  " reports no price, so the budget in dollars cannot hold it. A budget in tokens or time can.";

/** Adds the fields that today's events have, in place. */
export function migrate(event: JournalEvent): JournalEvent {
  if (event.type === "attempt.judged") linkFaultsToClaims(event);
  if (event.type === "notice" && event.code === undefined && event.text.endsWith(UNPRICED)) {
    Object.assign(event, { code: "UNPRICED", executor: event.text.slice(0, -UNPRICED.length) });
  }
  return event;
}

function linkFaultsToClaims({ claims, faults }: EventOf<"attempt.judged">): void {
  const unlinked = faults.filter(({ reason, code }) => reason === "facts" && code === undefined);
  // The faults of false claims stand in the order of those claims.
  let next = 0;
  claims.forEach(({ fact, status, code }, claim) => {
    const fault = unlinked[next];
    if (status === "PASS" || !fault?.message.startsWith(`${citedPlace(fact)} ${code}:`)) return;
    Object.assign(fault, { code, claim });
    next += 1;
  });
}
