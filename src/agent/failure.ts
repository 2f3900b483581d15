export type FailureReason = "worker" | "auth" | "timeout" | "limit" | "budget";

/** Ends a turn from any depth of the loop. The executor hands it to the gate as a value. */
export class TurnFailure extends Error {
  readonly reason: FailureReason;
  /** When a limit lifts, in ISO 8601. */
  readonly resetsAt: string | undefined;

  constructor(reason: FailureReason, message: string, resetsAt?: string) {
    super(message);
    this.reason = reason;
    this.resetsAt = resetsAt;
  }
}

/** The model's provider was down or out of reach, at every try. */
export class Outage extends TurnFailure {
  constructor(message: string) {
    super("worker", message);
  }
}

/** Providers and users' code throw strings and plain objects as well as errors. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  return "message" in error && typeof error.message === "string" ? error.message : JSON.stringify(error);
}
