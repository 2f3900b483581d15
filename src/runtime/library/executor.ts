// A worker as a library user writes one: a function, with none of the engine's seams.
import * as z from "zod";
import { unlessAborted } from "../../agent/deadline.ts";
import { messageOf } from "../../agent/failure.ts";
import { inBrief, noAnswer } from "../../executors/failure.ts";
import type * as engine from "../../job/executor.ts";

/** One exchange with a worker. */
export interface Turn {
  /** The phase's key. */
  key: string;
  /** From 1. */
  attempt: number;
  /** The folder to work in, which is a copy of the workspace unless the job is in place. */
  cwd: string;
  /** The brief. On a repair it also holds the last answer and what was wrong with it. */
  prompt: string;
  /** Globs that it may change. The gate enforces them afterwards. */
  write: readonly string[];
  model?: string | undefined;
  system?: string | undefined;
  /** Aborts on a timeout, a spent budget or an interruption. Stop changing files when it does. */
  signal: AbortSignal;
}

export interface Answer {
  /** The final answer, with its result block. */
  text: string;
  /** What this turn used, for budgets and receipts. */
  usage?: { inputTokens: number; outputTokens: number; usd?: number | null | undefined } | undefined;
}

/** An error that it throws fails the job with the reason `worker`. */
export type Executor = (turn: Turn) => string | Answer | Promise<string | Answer>;

/** How long a function has to return once it is told to stop. It cannot be killed, so it is then left behind. */
const GRACE_MS = 5000;

const amount = z.number().min(0);
const answerSchema = z.object({
  text: z.string(),
  usage: z
    .object({ inputTokens: amount, outputTokens: amount, usd: amount.nullable().default(null) })
    .optional(),
});

export function functionExecutor(name: string, work: Executor): engine.Executor {
  return {
    unavailable: () => Promise.resolve(undefined),
    canWrite: () => true,
    describe: () => [name],
    async run({ key, attempt, cwd, prompt, permissions, model, system, signal, emit }) {
      const turn = { key, attempt, cwd, prompt, write: [...permissions.write], model, system, signal };
      let given: unknown;
      try {
        given = await unlessAborted(Promise.resolve(work(turn)), signal, GRACE_MS);
      } catch (error) {
        return noAnswer("worker", `${name} failed: ${inBrief(messageOf(error))}`);
      }

      const { data, error } = answerSchema.safeParse(typeof given === "string" ? { text: given } : given);
      if (error) {
        return noAnswer(
          "worker",
          `${name} must return text or { text, usage }: ${inBrief(z.prettifyError(error))}`,
        );
      }
      if (data.usage) emit({ type: "worker.usage", usage: data.usage });
      return { ok: true, text: data.text, denied: [] };
    },
  };
}
