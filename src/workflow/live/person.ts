import type { EventOf } from "../../journal/events/events.ts";
import type { StoredFact } from "../../journal/events/outcome.ts";

export type Decision = Pick<EventOf<"pause.answered">, "decision" | "text">;

export interface PauseRequest {
  key: string;
  reason: "approval" | "question";
  /** The question, or the output to approve. */
  text: string;
  diff: string;
  facts: StoredFact[];
}

/** Puts a request to a person. It gives nothing when they leave it for later, or when `signal` aborts. */
export type Person = (request: PauseRequest, signal: AbortSignal) => Promise<Decision | undefined>;
