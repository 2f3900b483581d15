import { formatDuration } from "../text/format.ts";
import type { Exit } from "./run.ts";

/** How a program ended, to follow its name in a sentence. */
export function describeExit(exit: Exit, timeoutMs?: number): string {
  if (exit.timedOut) return `was stopped after ${formatDuration(timeoutMs ?? 0)}`;
  if (exit.code === null) return `was killed by ${exit.signal ?? "a signal"}`;
  return exit.code === 126 || exit.code === 127
    ? `could not be run (exit ${exit.code})`
    : `exited with ${exit.code}`;
}
