// What the published JSON Schemas are generated from. harness-verify itself never loads this file.
import * as z from "zod";
import { failureCodes } from "./check.ts";
import { problemCodes } from "./report/report.ts";

const line = z.int().min(1);
const count = z.int().min(0);
const filled = z.string().regex(/\S/);

export const factSchema = z.object({
  file: filled.describe("A path, relative to the workspace."),
  startLine: line.describe("The first quoted line. Lines count from 1."),
  endLine: line.describe("The last quoted line, which is included."),
  exactText: filled.describe("The whole lines, with their indentation."),
  claim: z.string().optional().describe("What the quote is evidence for."),
  at: z.enum(["before", "after"]).optional().describe('"before" cites the file as the job found it.'),
});

export const absenceSchema = z.object({
  text: filled.describe("Literal text that none of the files holds."),
  in: z.array(filled).min(1).describe("Files, folders or globs. Each must match a file."),
});

export const blockSchema = z
  .object({
    currentWork: z.string().optional().describe("What was done."),
    facts: z.array(factSchema).optional(),
    absent: z.array(absenceSchema).optional(),
    reasoning: z.string().optional(),
    data: z.unknown().optional().describe("The job's typed output."),
    blocked: filled.optional().describe("Why the job cannot be done."),
    testChanges: z
      .array(z.object({ test: filled.describe("A test's name, a part of one, or its file."), why: filled }))
      .optional()
      .describe("Why the job skipped, deleted or rewrote tests."),
    rev: filled.optional().describe("The commit at which a stored block is checked."),
  })
  .meta({ title: "The JSON between <HK_RESULT> tags" });

const source = z.object({ file: z.string(), line });

const fixed = z.literal(true).optional().describe("--fix rewrote this claim in the working copy.");

const passed = z.object({
  fact: z.union([factSchema, absenceSchema]),
  status: z.literal("PASS"),
  source,
  fixed,
});

const failed = z.object({
  fact: z.unknown().describe("The claim. An invalid one is given as it was written."),
  status: z.enum(["FAIL", "WARN"]),
  code: z.enum(failureCodes),
  error: z.string(),
  correction: factSchema.optional().describe("A fact that passes, when the quote has one place."),
  candidates: z.array(z.object({ startLine: line, endLine: line })).optional(),
  actual: z.string().optional().describe("The start of what the lines really hold."),
  diff: z.string().optional().describe("From the quote (-) to the file (+)."),
  lineCount: count.optional(),
  hint: z.string().optional().describe("A path that may have been meant."),
  found: z.array(source).optional().describe("Where text that was claimed absent is."),
  source,
  fixed,
});

export const reportSchema = z
  .object({
    overall: z.enum(["PASS", "FAIL"]),
    summary: z.object({
      checked: count,
      passed: count,
      failed: count,
      warnings: count.optional(),
      fixed: count.optional(),
    }),
    checks: z.array(z.discriminatedUnion("status", [passed, failed])),
    problems: z.array(z.object({ code: z.enum(problemCodes), error: z.string(), source })),
  })
  .meta({ title: "The report of harness-verify --json" });
