import * as z from "zod";
import { failureReasonSchema, outcomeSchema, pauseReasonSchema } from "../events/outcome.ts";
import { endingSchema } from "../events/run-events.ts";
import { trustSchema } from "../events/trust.ts";
import { usageSchema } from "../events/worker-events.ts";
import type { Ledger, PhaseRecord } from "./ledger.ts";
import { tasksOf, taskSummarySchema } from "./tasks.ts";
import { trustOf } from "./trust.ts";

const reason = z.union([failureReasonSchema, pauseReasonSchema]).nullable();

export const phaseSummarySchema = outcomeSchema.extend({
  key: z.string(),
  kind: z.string(),
  status: z.enum(["accepted", "failed", "skipped", "paused", "interrupted"]),
  reason,
  trust: trustSchema,
});
export type PhaseSummary = z.infer<typeof phaseSummarySchema>;

export const runSummarySchema = endingSchema
  .extend({
    run: z.string(),
    reason,
    journal: z.string(),
    trust: trustSchema,
    usage: usageSchema,
    phases: z.array(phaseSummarySchema),
    tasks: z.array(taskSummarySchema).optional().describe("Of a backlog, or of the groups that have `land`."),
  })
  .describe("What `run`, `dispatch`, `backlog` and `resume` print with --json.");
export type RunSummary = z.infer<typeof runSummarySchema>;

/** The result of a run that is not live. */
export function summarize(ledger: Ledger, journal: string): RunSummary {
  const { status, reason, ...ending } = endingSchema.parse(ledger.ending ?? { status: "interrupted" });
  return {
    run: ledger.start.run,
    status,
    reason: reason ?? null,
    ...ending,
    ...(ledger.start.onto && { branch: ledger.start.onto.branch }),
    journal,
    trust: trustOf(ledger),
    usage: ledger.spend.usage,
    phases: [...ledger.phases.values()].map((phase) => summarizePhase(ledger, phase)),
    ...(ledger.queue.size > 0 && { tasks: tasksOf(ledger) }),
  };
}

export function summarizePhase(ledger: Ledger, phase: PhaseRecord, ending = ledger.ending): PhaseSummary {
  const { key, kind, outcome, stop } = phase;
  const trust = trustOf(ledger, key);
  if (outcome && !stop) {
    const conflicts = ledger.items.get(phase.lane)?.conflicts;
    const settled = { key, kind, ...outcome, reason: outcome.reason ?? null, trust };
    if (!conflicts) return settled;
    return {
      ...settled,
      status: "failed",
      reason: "conflict",
      message: `It conflicts in ${conflicts.join(", ")}.`,
    };
  }

  const cause = stop ?? (ending?.status === "paused" ? ending : undefined);
  return {
    key,
    kind,
    status: cause?.status === "paused" ? "paused" : "interrupted",
    reason: cause?.reason ?? null,
    message: cause?.message,
    attempts: phase.history.findLast((event) => event.type === "attempt.started")?.attempt ?? 0,
    output: "",
    data: null,
    facts: [],
    changed: stop?.changed ?? [],
    ...(stop && { before: stop.before, after: stop.after }),
    trust,
  };
}
