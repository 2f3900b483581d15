import * as z from "zod";
import { proofSchema } from "./proof.ts";

/** The id of a git tree in the private store. */
export const snapshotSchema = z.string();

export const failureReasonSchema = z.enum([
  "facts",
  "scope",
  "checks",
  "tests",
  "output",
  "blocked",
  "command",
  "worker",
  "auth",
  "timeout",
  "conflict",
  "exhausted",
  "approval",
]);
export type FailureReason = z.infer<typeof failureReasonSchema>;

export const pauseReasonSchema = z.enum(["approval", "question", "limit", "budget", "outage", "branch"]);
export type PauseReason = z.infer<typeof pauseReasonSchema>;

export const storedFactSchema = z.object({
  file: z.string(),
  startLine: z.number(),
  endLine: z.number(),
  exactText: z.string(),
  claim: z.string().optional(),
  at: z.enum(["before", "after"]).optional(),
  corrected: z.literal(true).optional().describe("`verify: relocate` mended the worker's citation."),
});
export type StoredFact = z.infer<typeof storedFactSchema>;

/** How a phase ended. */
export const outcomeSchema = z.object({
  status: z.enum(["accepted", "failed", "skipped"]),
  reason: failureReasonSchema.optional(),
  message: z.string().optional(),
  output: z.string(),
  outputCut: z.literal(true).optional().describe("The middle of `output` was left out, as too long to keep."),
  data: z.unknown(),
  dataProblem: z.string().optional().describe("Why a command that succeeded has no `data`."),
  facts: z.array(storedFactSchema),
  changed: z.array(z.string()),
  discarded: z
    .array(z.string())
    .optional()
    .describe("Files whose uncommitted work the job removed, after it had been told."),
  attempts: z.number(),
  verified: z.boolean().optional().describe("For a job: whether anything was checked, and strictly."),
  proof: proofSchema.optional().describe("Of a job whose change was proved."),
  asksForLook: z.literal(true).optional().describe("Its proof has findings that a person must approve."),
  verifiedIfApproved: z.literal(true).optional().describe("Only those findings keep it from being verified."),
  executor: z.string().optional(),
  exitCode: z.number().optional(),
  before: snapshotSchema.optional(),
  after: snapshotSchema.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** An outcome with nothing in it but what is given. */
export function outcome(status: Outcome["status"], rest: Partial<Outcome> = {}): Outcome {
  return { status, output: "", data: null, facts: [], changed: [], attempts: 0, ...rest };
}

/** As in a shell, 127 is a program that was not found, and 126 one that cannot be run. */
export const couldNotRun = ({ status, exitCode }: Outcome): boolean =>
  status === "failed" && (exitCode === 126 || exitCode === 127);

export function failed(reason: FailureReason, message: string, rest: Partial<Outcome> = {}): Outcome {
  return outcome("failed", { ...rest, reason, message });
}
