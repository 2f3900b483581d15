// Each turn of each worker, with what it cost and what the gate made of it. Receipts and stats share this fold.
import * as z from "zod";
import type { EventOf, JournalEvent } from "../events/events.ts";
import { claimSchema, faultSchema } from "../events/job-events.ts";
import { snapshotSchema } from "../events/outcome.ts";
import { proofSchema } from "../events/proof.ts";
import { type Usage, usageSchema } from "../events/worker-events.ts";
import { addUsd, Spend } from "./spend.ts";

export const checkResultSchema = z.object({
  command: z.string(),
  expect: z.enum(["pass", "fail"]),
  ok: z.boolean(),
  exitCode: z.number().nullable(),
  tree: snapshotSchema.describe("The files that it ran on."),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const attemptSchema = z.object({
  attempt: z.number().describe("From 1. A turn that gave no answer shares its number with the next."),
  executor: z.string(),
  model: z.string().nullable(),
  result: z
    .enum(["accepted", "rejected", "failed", "unfinished"])
    .describe(
      "`failed`: the worker crashed or ran out of time. `unfinished`: something else stopped it, such as an outage.",
    ),
  message: z.string().optional().describe("Why it gave no answer."),
  claims: z.array(claimSchema),
  faults: z.array(faultSchema.omit({ detail: true })),
  checks: z.array(checkResultSchema),
  proof: proofSchema.optional(),
  usage: usageSchema,
  elapsedMs: z.number(),
});

export interface Attempt extends z.infer<typeof attemptSchema> {
  key: string;
  /** Of its `attempt.started`. */
  seq: number;
  /** On the run's working clock, which stands still between resumes. */
  startMs: number;
  /** The files that its claims were checked against. */
  trees: { before?: string | undefined; after?: string | undefined };
}

/** All that the fold needs. A reader in a hurry may leave the other events out. */
export const ATTEMPT_EVENTS: ReadonlySet<string> = new Set<JournalEvent["type"]>([
  "run.recovering",
  "run.resumed",
  "attempt.started",
  "worker.started",
  "worker.usage",
  "attempt.stopped",
  "check.finished",
  "attempt.judged",
]);

export function checkResultOf({
  command,
  expect,
  ok,
  exitCode,
  tree,
}: EventOf<"check.finished">): CheckResult {
  return { command, expect, ok, exitCode, tree };
}

/** The cost is known only if every part's is. */
export function totalUsage(parts: readonly { usage: Usage }[]): Usage {
  const total: Usage = { inputTokens: 0, outputTokens: 0, usd: parts.length > 0 ? 0 : null };
  for (const { usage } of parts) {
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    if (usage.partial) total.partial = true;
    total.usd = total.usd === null || usage.usd === null ? null : addUsd(total.usd, usage.usd);
  }
  return total;
}

export class Attempts {
  /** In the order they began. */
  readonly all: Attempt[] = [];
  readonly #clock = new Spend();
  /** Each key's turn that has no verdict yet. */
  readonly #open = new Map<string, Attempt>();
  readonly #bases = new Map<string, string>();

  /** The run's working time so far. */
  get nowMs(): number {
    return this.#clock.elapsedMs;
  }

  add(event: JournalEvent): void {
    this.#clock.add(event);
    if (!("key" in event)) return;
    if (event.type === "job.started") this.#bases.set(event.key, event.base ?? event.before);
    if (event.type === "attempt.started") return this.#begin(event);

    const attempt = this.#open.get(event.key);
    if (!attempt) return;
    attempt.elapsedMs = this.nowMs - attempt.startMs;
    advance(attempt, event);
    if (event.type === "attempt.stopped" || event.type === "attempt.judged") this.#open.delete(event.key);
  }

  #begin({ key, seq, attempt, executor, model }: EventOf<"attempt.started">): void {
    const begun: Attempt = {
      key,
      seq,
      attempt,
      executor,
      model: model ?? null,
      result: "unfinished",
      claims: [],
      faults: [],
      checks: [],
      usage: { inputTokens: 0, outputTokens: 0, usd: null },
      startMs: this.nowMs,
      elapsedMs: 0,
      trees: { before: this.#bases.get(key) },
    };
    this.all.push(begun);
    this.#open.set(key, begun);
  }
}

function advance(attempt: Attempt, event: JournalEvent): void {
  switch (event.type) {
    case "worker.started":
      attempt.model = event.model ?? attempt.model;
      break;
    case "worker.usage":
      attempt.usage = event.usage;
      break;
    case "attempt.answered":
      attempt.trees.after = event.tree;
      break;
    case "files.changing":
      // Strays are undone before any claim is checked.
      if (event.cause === "scope" || event.cause === "wiped") attempt.trees.after = event.to;
      break;
    case "check.finished":
      attempt.checks.push(checkResultOf(event));
      break;
    case "proof.finished":
      attempt.proof = event.proof;
      break;
    case "attempt.stopped":
      attempt.message = event.message;
      if (["worker", "timeout"].includes(event.reason) && !event.outage) attempt.result = "failed";
      break;
    case "attempt.judged":
      attempt.result = event.faults.length > 0 ? "rejected" : "accepted";
      attempt.claims = event.claims;
      attempt.faults = event.faults.map(({ detail: _detail, ...fault }) => fault);
      break;
    default:
  }
}
