// What is asked of a proof, and its report.
import * as z from "zod";

export const testTermsSchema = z.object({
  run: z.union([z.string(), z.array(z.string())]).describe("A shell string, or a program and its arguments."),
  env: z.record(z.string(), z.string()).optional(),
  prove: z.boolean().optional().describe("Some test must fail without the change to the code."),
  report: z
    .array(z.string())
    .optional()
    .describe("Globs of the JUnit XML or TAP files that the command writes."),
  files: z.array(z.string()).optional().describe("Globs of the test side, in place of the usual ones."),
  known: z.array(z.string()).optional().describe("Names or globs of tests that may fail."),
  onLook: z.enum(["ask", "accept", "reject"]).optional(),
  timeoutMs: z.number().optional().describe("For each run of the command."),
});
export type TestTerms = z.infer<typeof testTermsSchema>;

export const findingSchema = z.object({
  code: z.enum([
    "BROKEN",
    "NOTHING_RAN",
    "UNPROVED",
    "SILENCED",
    "REWRITTEN",
    "DROPPED",
    "STILL_FAILING",
    "FLAKY",
    "UNCHECKED",
  ]),
  level: z.enum(["error", "look", "note"]),
  test: z.string().optional().describe("Its file, suites and name. For several tests, what they share."),
  tests: z.array(z.string()).optional().describe("Each test, where several have this one cause."),
  file: z.string().optional(),
  line: z.number().optional().describe("In the new file."),
  message: z.string(),
  detail: z.string().optional().describe("The failure, as the runner gave it."),
  diff: z.string().optional().describe("The lines of the test side that changed."),
  why: z.string().optional().describe("The worker's word, from `testChanges`. Nobody has checked it."),
});
export type Finding = z.infer<typeof findingSchema>;

/** Whether a finding with this code is about an old test that was silenced, rewritten or dropped. */
export const isTestChange = (code: string | undefined): boolean =>
  code === "SILENCED" || code === "REWRITTEN" || code === "DROPPED";

export const testsOf = ({ test, tests }: Finding): string[] => tests ?? (test === undefined ? [] : [test]);

export const proofSchema = z
  .object({
    verdict: z.enum(["holds", "look", "fails"]),
    command: z.string(),
    tests: z
      .object({ passed: z.number(), failed: z.number(), skipped: z.number(), perTest: z.boolean() })
      .describe("On the new files. Without `perTest`, the whole command counts as one test."),
    fixed: z
      .array(z.string())
      .describe("The tests that pass with the change to the code, and not without it."),
    edited: z
      .array(z.object({ test: z.string(), file: z.string(), line: z.number() }))
      .describe("Existing tests whose own lines changed. They decide nothing."),
    marks: z
      .array(z.object({ file: z.string(), line: z.number(), text: z.string() }))
      .describe("Added lines that leave a placeholder or switch a checker off. They decide nothing."),
    findings: z.array(findingSchema),
  })
  .describe("The proof of a change, as `harness-verify --change --json` prints it.");
export type Proof = z.infer<typeof proofSchema>;

/** One run of the test command, once it has ended or been recalled. */
export const testRunSummarySchema = z.object({
  run: z.enum(["before", "after", "old tests", "new tests"]),
  note: z.string().optional().describe("How it differs from a first run of the whole suite."),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  ok: z.boolean().describe("Whether the command exited with 0."),
  timedOut: z.literal(true).optional(),
  elapsedMs: z.number().optional().describe("Absent for a run that was remembered."),
});
export type TestRunSummary = z.infer<typeof testRunSummarySchema>;

export function verdictOf(findings: readonly Finding[]): Proof["verdict"] {
  if (findings.some(({ level }) => level === "error")) return "fails";
  return findings.some(({ level }) => level === "look") ? "look" : "holds";
}
