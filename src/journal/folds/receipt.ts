// A run's receipt: what was claimed, checked, changed, approved and spent.
import * as z from "zod";
import { RECEIPT_VERSION } from "../../verify/input/receipt.ts";
import { absenceSchema } from "../../verify/schemas.ts";
import { snapshotSchema, storedFactSchema } from "../events/outcome.ts";
import { proofSchema } from "../events/proof.ts";
import { type Trust, trustSchema } from "../events/trust.ts";
import { usageSchema } from "../events/worker-events.ts";
import { attemptSchema, checkResultSchema } from "./attempts.ts";
import { phaseSummarySchema } from "./summary.ts";
import { taskSummarySchema } from "./tasks.ts";

const approvalSchema = z.object({
  decision: z.enum(["approve", "reject", "answer"]),
  text: z.string(),
  by: z.enum(["person", "--yes"]),
  at: z.string(),
});

/** A receipt that an earlier release printed has none, and still fits the schema. */
const trust = trustSchema.optional();

const phaseReceiptSchema = phaseSummarySchema
  .pick({ key: true, kind: true, reason: true, message: true, verified: true, exitCode: true })
  .extend({
    status: z.enum([...phaseSummarySchema.shape.status.options, "running", "open"]),
    trust,
    command: z.string().optional().describe("Of a command or a script."),
    confined: z.boolean().optional().describe("For a job: whether its programs ran in a sandbox."),
    executor: z.string().nullable(),
    model: z.string().nullable(),
    attempts: z.array(attemptSchema),
    changed: z.array(z.string()),
    checks: z.array(checkResultSchema).describe("Of a parallel group, on its merged files."),
    proof: proofSchema.optional().describe("Of merged files: a parallel group's, or a task's as it landed."),
    approvals: z.array(approvalSchema),
    before: snapshotSchema,
    after: snapshotSchema.optional(),
    usage: usageSchema.describe("Of its own attempts, so that no cost is in two phases."),
    startMs: z.number().describe("How long the run had worked when this began."),
    elapsedMs: z.number(),
  });
export type PhaseReceipt = z.infer<typeof phaseReceiptSchema> & { trust: Trust };

const commitReceiptSchema = z.object({
  id: z.string(),
  task: z.string().nullable().describe("The id of the backlog's task that it is the commit of."),
  same: z
    .boolean()
    .describe(
      "Whether the workspace's files in it are exactly files that were checked, and it changes nothing else.",
    ),
  checkedBy: z
    .enum(["proof", "checks", "quotes"])
    .nullable()
    .describe("What checked those files, or else the last files that were checked. Null if nothing did."),
  differs: z.array(z.string()).describe("The paths in which it differs from those."),
});
export type CommitReceipt = z.infer<typeof commitReceiptSchema>;

const phase = z.string().describe("The key of the job that claimed it.");
const [factSchema, absentSchema] = [storedFactSchema.extend({ phase }), absenceSchema.extend({ phase })];

export const receiptSchema = z
  .object({
    receipt: z.literal(RECEIPT_VERSION).describe("The format version."),
    run: z.string(),
    workflow: z.string(),
    task: z.string().nullable(),
    version: z.string().describe("Of the harness-kit that began the run."),
    status: z
      .enum(["accepted", "failed", "paused", "interrupted", "running", "open", "undone"])
      .describe("`open`: a turn under the hook has begun, and has not ended."),
    reason: phaseSummarySchema.shape.reason,
    message: z.string().optional(),
    trust,
    branch: z.string().optional(),
    started: z.string(),
    elapsedMs: z.number().describe("Working time. Waits between resumes, and for a person, are left out."),
    usage: usageSchema,
    knownUsd: z.number().describe("The costs that were reported, where the whole is unknown."),
    before: snapshotSchema,
    after: snapshotSchema,
    facts: z.array(factSchema).describe("Accepted jobs' facts about the files as the run left them."),
    absent: z.array(absentSchema),
    earlier: z
      .array(z.union([factSchema, absentSchema]))
      .describe(
        "Claims that were true of an earlier state. harness-verify checks `facts` and `absent` only.",
      ),
    commit: commitReceiptSchema.optional().describe("With `--commit`."),
    phases: z.array(phaseReceiptSchema),
    tasks: z.array(taskSummarySchema).optional().describe("Of a backlog, or of the groups that have `land`."),
  })
  .meta({ title: "A run's receipt, as harness-agent report --format json prints it" });
export interface Receipt extends z.infer<typeof receiptSchema> {
  trust: Trust;
  phases: PhaseReceipt[];
}
