import * as z from "zod";
import { failureReasonSchema, snapshotSchema, storedFactSchema } from "./outcome.ts";
import { proofSchema, testRunSummarySchema, testTermsSchema } from "./proof.ts";
import { resumeTokenSchema } from "./worker-events.ts";

/** One thing wrong with an attempt: a line for people, and the detail that a worker needs to mend it. */
export const faultSchema = z.object({
  reason: failureReasonSchema,
  code: z
    .string()
    .optional()
    .describe("Which fault of that reason it is, such as WRONG_LINES or TOO_FEW_FACTS."),
  claim: z
    .number()
    .optional()
    .describe("The index, among the attempt's claims, of the false one that it reports."),
  paths: z.array(z.string()).optional().describe("For a conflict: the files."),
  work: snapshotSchema.optional().describe("For a conflict: the worker's version of them."),
  message: z.string(),
  detail: z.string().optional(),
});
export type Fault = z.infer<typeof faultSchema>;

/** A fact or an `absent` claim, and the verifier's word on it. */
export const claimSchema = z.object({
  fact: z.unknown(),
  status: z.enum(["PASS", "FAIL"]),
  code: z.string().optional(),
  error: z.string().optional(),
  correction: storedFactSchema.optional(),
});
export type Claim = z.infer<typeof claimSchema>;

const scopeSchema = z.object({
  write: z.array(z.string()),
  bounds: z.array(z.array(z.string())).describe("The `write` of each group or job around it."),
  protect: z.array(z.string()).describe("The running workflow's own files."),
});
export type JobScope = z.infer<typeof scopeSchema>;

const checkSchema = z.object({
  run: z.union([z.string(), z.array(z.string())]).describe("A shell string, or a program and its arguments."),
  env: z.record(z.string(), z.string()),
  expect: z.enum(["pass", "fail"]),
  missingCode: z.boolean().optional().describe("Tests that cannot load count as failing."),
  timeoutMs: z.number().optional(),
});
export type JobCheck = z.infer<typeof checkSchema>;

/** What the gate records. The journal adds the phase's `key`. */
export const jobEvents = [
  z
    .object({
      type: z.literal("job.started"),
      before: snapshotSchema.describe("What a rejection puts back."),
      baseline: snapshotSchema.describe(
        "What scope is judged from: `before`, and what the harness itself wrote.",
      ),
      tree: snapshotSchema.describe("The files now. On a resume they hold the work so far."),
      edited: z
        .array(z.string())
        .optional()
        .describe(
          "For a job that was blocked: the paths that others have changed since, for its worker to be told.",
        ),
      base: snapshotSchema.optional().describe('What `at: "before"` cites, if that is not `before`.'),
      head: z
        .string()
        .nullable()
        .optional()
        .describe("For a turn under the hook: the commit that was checked out."),
      scope: scopeSchema,
      checks: z.array(checkSchema),
      tests: testTermsSchema.optional().describe("How its change is to be proved."),
      serve: z
        .object({ command: z.union([z.string(), z.array(z.string())]), url: z.string() })
        .optional()
        .describe("The server that its checks need."),
      confined: z
        .boolean()
        .optional()
        .describe("Whether its programs run in a sandbox. Absent for a turn of a conversation."),
    })
    .describe("A job began, or began again on a resume."),
  z
    .object({
      type: z.literal("attempt.started"),
      attempt: z.number(),
      executor: z.string(),
      model: z.string().optional(),
      cwd: z.string().optional().describe("The folder that the worker works in."),
      canWrite: z.boolean().describe("If not, what changes during the turn is the user's work."),
      git: z.unknown().optional().describe("HEAD, and the hooks and configuration of the user's git."),
      prompt: z.string(),
    })
    .describe("A worker is about to get this prompt."),
  z
    .object({
      type: z.literal("attempt.answered"),
      attempt: z.number(),
      answer: z.string(),
      conversation: resumeTokenSchema.optional(),
      denied: z.array(z.string()),
      strayed: z.array(z.string()).describe("Paths that it changed outside its scope."),
      tree: snapshotSchema,
    })
    .describe("The worker answered. Nothing is checked yet."),
  z
    .object({
      type: z.literal("attempt.stopped"),
      attempt: z.number(),
      reason: z.enum(["worker", "auth", "timeout", "limit", "budget", "interrupted"]),
      outage: z.literal(true).optional().describe("The model's provider was down or out of reach."),
      message: z.string(),
      conversation: resumeTokenSchema.optional(),
      tree: snapshotSchema,
    })
    .describe("The turn ended with no answer."),
  z.object({ type: z.literal("check.started"), command: z.string() }).describe("The harness runs a check."),
  z
    .object({
      type: z.literal("check.finished"),
      command: z.string(),
      expect: z.enum(["pass", "fail"]),
      ok: z.boolean(),
      exitCode: z.number().nullable(),
      output: z.string(),
      tree: snapshotSchema.describe("The files that the job's checks began on."),
    })
    .describe("A check ended."),
  z
    .object({ type: z.literal("check.comparing"), command: z.string() })
    .describe("A failed check is being tried without the worker's change."),
  z
    .object({ type: z.literal("check.compared"), command: z.string(), blamesCopy: z.boolean() })
    .describe(
      "A check that failed was tried without the worker's change, to see whether the copy is the cause.",
    ),
  testRunSummarySchema
    .pick({ run: true, note: true })
    .extend({ type: z.literal("tests.started") })
    .describe("The harness runs the tests for a proof."),
  testRunSummarySchema
    .extend({ type: z.literal("tests.finished") })
    .describe("A run of the tests ended, or was taken from the cache."),
  z
    .object({
      type: z.literal("proof.baseline"),
      command: z.string(),
      ok: z.boolean().describe("Whether the command passed, with no test failing."),
      failing: z.array(z.string()).describe("The tests and files that fail."),
      runners: z.array(z.string()),
    })
    .describe("How the tests stand without the worker's change."),
  z
    .object({
      type: z.literal("proof.finished"),
      proof: proofSchema,
      from: snapshotSchema,
      to: snapshotSchema,
    })
    .describe("The change from one snapshot to the other was proved."),
  z
    .object({
      type: z.literal("attempt.judged"),
      attempt: z.number(),
      claims: z.array(claimSchema),
      faults: z.array(faultSchema).describe("None means accepted."),
      baseline: snapshotSchema,
      tree: snapshotSchema,
    })
    .describe("The gate's verdict on an answer."),
  z
    .object({
      type: z.literal("files.changing"),
      cause: z.enum(["scope", "crash", "rejected", "saved", "resumed", "wiped", "restore", "undo"]),
      from: snapshotSchema.describe("The files as they are, which stay saved."),
      to: snapshotSchema,
      paths: z.array(z.string()),
    })
    .describe("The harness is about to change files. A later event with this key shows that it did."),
  z
    .object({
      type: z.literal("files.unfinished"),
      from: snapshotSchema,
      to: snapshotSchema,
      message: z.string(),
    })
    .describe("A change of files failed part of the way. It stays unfinished until `files.finished`."),
  z
    .object({ type: z.literal("files.finished"), tree: snapshotSchema })
    .describe(
      "A change is done, and `tree` holds it with the user's edits since. It is left out where a later event shows as much.",
    ),
  z
    .object({
      type: z.literal("notice"),
      text: z.string(),
      code: z
        .string()
        .optional()
        .describe(
          "`UNPRICED`: a budget in dollars cannot hold the executor. `UNCOUNTED`: nor can one in tokens. `FALLBACK`: it gave way to the next. `DISPLACED`: something in the way was moved. `KEPT_YOURS`: a file was not changed, because the user had edited the same lines. `LEFT_OUT`: uncommitted work is not on the branch. `START_GONE`: the branch is on HEAD. `NOT_PROVED`: a turn's change could not be proved.",
        ),
      executor: z.string().optional().describe("The one that it is about."),
    })
    .describe("Something that the user should know, and that fails nothing."),
] as const;
export type JobEvent = z.infer<(typeof jobEvents)[number]>;
export type ChangeCause = Extract<JobEvent, { type: "files.changing" }>["cause"];
