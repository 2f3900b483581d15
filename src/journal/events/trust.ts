// The one account of how far a piece of work has been checked. Every view shows this, and none makes its own.
import * as z from "zod";
import { failureReasonSchema } from "./outcome.ts";
import { findingSchema } from "./proof.ts";

const phase = z.string().describe("The key of the phase that it comes from.");

const openPointSchema = z.discriminatedUnion("kind", [
  findingSchema
    .pick({ code: true, test: true, tests: true, file: true, line: true, message: true, why: true })
    .extend({ kind: z.literal("finding"), phase })
    .describe("A finding of a proof, which no person has approved."),
  z
    .object({ kind: z.literal("claim"), phase, place: z.string(), code: z.string(), message: z.string() })
    .describe("A claim that was false, and was let through."),
  z
    .object({
      kind: z.literal("failure"),
      phase,
      reason: failureReasonSchema.optional(),
      message: z.string(),
    })
    .describe("A phase that failed, and that nothing later made good."),
]);
export type OpenPoint = z.infer<typeof openPointSchema>;

export const trustSchema = z
  .object({
    level: z
      .enum(["proved", "partly", "checks", "quotes", "look", "unchecked", "none"])
      .describe(
        "`proved`: a proof holds for the whole change. `partly`: for some of it. `checks`: checks passed, and no change is proved. `quotes`: only quotes were checked. `look`: something in `open` needs a person. `unchecked`: nothing was checked. `none`: no work stands.",
      ),
    files: z
      .object({
        changed: z.number(),
        unproved: z.number().describe("Those with a change that no proof covers."),
        untested: z.number().describe("Those of `unproved` on which no test, check or command ran at all."),
      })
      .describe("Counts of the files that the work changed."),
    tests: z
      .object({ passed: z.number(), failed: z.number(), perTest: z.boolean(), fixed: z.number() })
      .nullable()
      .describe("How the tests stood in the last proof, and how many all the proofs show to be fixed."),
    checks: z.number().describe("How many different checks passed."),
    quotes: z.number().describe("How many quotes, and claims that a text is absent, were true."),
    approved: z.number().describe("How many findings a person has approved."),
    uncheckedJobs: z.number().describe("How many accepted jobs had nothing checked."),
    open: z.array(openPointSchema).describe("The first 20 of what a person must still read."),
    openCount: z.number(),
  })
  .describe("How far the work that stands has been checked.");
export type Trust = z.infer<typeof trustSchema>;
