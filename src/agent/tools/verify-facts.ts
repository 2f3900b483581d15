import * as z from "zod";
import { count } from "../../text/format.ts";
import { checkClaims, type Claims } from "../../verify/check-claims.ts";
import { diskFiles } from "../../verify/files/disk.ts";
import { citedPlace, feedbackFor } from "../../verify/report/feedback.ts";
import type { Assignment } from "../assignment.ts";
import { defineTool, type Tool, type ToolResult } from "../tool.ts";

export const factSchema = z.object({
  file: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  exactText: z.string().describe("The whole of those lines, without their numbers."),
});

const absenceSchema = z.object({ text: z.string(), in: z.array(z.string()).describe("Files or globs.") });

/** A line for each claim, with the cure for each false one. */
export async function tryClaims(cwd: string, claims: Claims): Promise<ToolResult> {
  const checks = await checkClaims(claims, { after: diskFiles(cwd) });
  const lines = checks.map((check) =>
    check.status === "PASS" ? `${citedPlace(check.fact)} holds.` : feedbackFor(check),
  );
  return { ok: checks.every(({ status }) => status === "PASS"), text: lines.join("\n") };
}

export function verifyFactsTool({ cwd }: Assignment): Tool {
  return defineTool({
    name: "verify_facts",
    description:
      'Checks facts and claims of absence against the files as they are now, by the rule that your result will be held to. A fact with at: "before" cannot be tried here.',
    input: z
      .object({ facts: z.array(factSchema).default([]), absent: z.array(absenceSchema).default([]) })
      .refine(({ facts, absent }) => facts.length + absent.length > 0, "Give facts, absent or both."),
    concurrent: true,
    summary: ({ facts, absent }) => count(facts.length + absent.length, "claim"),
    run: (claims) => tryClaims(cwd, claims),
  });
}
