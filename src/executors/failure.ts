import type { NoAnswer } from "../job/executor.ts";
import type { Exit } from "../process/run.ts";
import { formatDuration } from "../text/format.ts";
import { oneLine } from "../text/text.ts";

const LONGEST = 400;

/** A worker's words as one line of bounded length. */
export const inBrief = (text: string): string => oneLine(text, LONGEST);

export const noAnswer = (reason: NoAnswer["reason"], message: string): NoAnswer => ({
  ok: false,
  reason,
  message,
});

export const stalled = (name: string, stallMs: number): NoAnswer =>
  noAnswer(
    "timeout",
    `${name} was silent for ${formatDuration(stallMs)} and was stopped. If it needs longer, raise stallTimeout.`,
  );

/** The last line that announces an error, since a stack trace may follow it; otherwise the last few lines. */
function causeIn(output: string): string {
  const lines = output.trim().slice(-20_000).split("\n");
  const error = lines.findLast((line) => /^\w*error:/i.test(line));
  const end = lines.slice(-5).join(" ");
  return inBrief(error ?? (end.length > LONGEST ? `…${end.slice(1 - LONGEST)}` : end));
}

/** A worker that ended without an answer, with the last thing that it said. */
export function ended(name: string, exit: Exit, said = exit.stderr): NoAnswer {
  if (exit.aborted) return noAnswer("worker", `${name} was stopped before it answered.`);
  const how = exit.code === null ? `was killed by ${exit.signal}` : `exited with code ${exit.code}`;
  const detail = causeIn(said);
  return noAnswer("worker", detail ? `${name} ${how}: ${detail}` : `${name} ${how} without an answer.`);
}

/** Nothing unless the program could not be started at all. */
export function notInstalled(name: string, npmPackage: string, exit: Exit): NoAnswer | undefined {
  if (exit.code !== 126 && exit.code !== 127) return undefined;
  const cure = `Install it with \`npm install -g ${npmPackage}\`, or choose another executor.`;
  return noAnswer("worker", `${name} cannot be started (${inBrief(exit.stderr)}). ${cure}`);
}
