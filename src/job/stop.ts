import { startTimer } from "../process/timer.ts";
import { formatDuration } from "../text/format.ts";

/** Why work was stopped from outside. It travels as the reason of an abort signal. */
export type Stop =
  | { status: "interrupted" }
  | { status: "paused"; reason: "budget" | "limit"; message: string; resetsAt?: string | undefined }
  | { status: "failed"; reason: "timeout"; message: string };

const stops = new WeakSet<Stop>();

export function abortWith(controller: AbortController, stop: Stop): void {
  stops.add(stop);
  controller.abort(stop);
}

/** A signal that the caller aborted for reasons of its own means an interruption. */
export function stopOf(signal: AbortSignal): Stop {
  const reason = signal.reason as Stop;
  return stops.has(reason) ? reason : { status: "interrupted" };
}

/** Runs `work` with a signal that also aborts, with `stop`, after `ms`. */
export async function withDeadline<T>(
  signal: AbortSignal,
  deadline: { ms: number; stop: Stop } | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (!deadline) return work(signal);
  const controller = new AbortController();
  const expire = (): void => abortWith(controller, deadline.stop);
  const cancel = startTimer(deadline.ms, expire);
  if (deadline.ms <= 0) expire();
  try {
    return await work(AbortSignal.any([signal, controller.signal]));
  } finally {
    cancel();
  }
}

export function timeLimit(what: string, ms: number | undefined): { ms: number; stop: Stop } | undefined {
  if (ms === undefined) return undefined;
  return {
    ms,
    stop: {
      status: "failed",
      reason: "timeout",
      message: `${what} ran past its timeout of ${formatDuration(ms)}.`,
    },
  };
}
