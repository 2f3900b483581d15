// The routes that read a run's changes. They lie under /runs/:run.
import { type Context, Hono } from "hono";
import * as z from "zod";
import type { RunEntry } from "../journal/file/runs.ts";
import { detailsOf, filesOf } from "../runtime/review/files.ts";
import { linesOfFile } from "../runtime/review/lines.ts";
import { withChange } from "../runtime/review/open-change.ts";
import { diffOfRun } from "../runtime/records/diff.ts";
import { maskByLine } from "../verify/secrets/mask.ts";
import { queryOf } from "./input.ts";
import { json } from "./respond.ts";

const LONGEST_PATCH = 500_000;

const changeSchema = z.object({
  phase: z.string().optional(),
  rejected: z
    .string()
    .optional()
    .transform((word) => word === "true"),
  attempt: z.coerce.number().int().optional(),
});
const blob = z.string().regex(/^[\da-f]{40}$/, "Expected the id of a blob");
const versionsSchema = z
  .object({ before: blob.optional(), after: blob.optional() })
  .refine(({ before, after }) => before ?? after, "Give before, after or both");

/** As many whole files as fit, and the first line of each of the others. */
function withinLimit(patch: string): { patch: string; leftOut?: string[] } {
  if (patch.length <= LONGEST_PATCH) return { patch };
  const leftOut: string[] = [];
  let kept = "";
  for (const file of patch.split(/(?<=\n)(?=diff --git )/)) {
    if (kept.length + file.length <= LONGEST_PATCH) kept += file;
    else leftOut.push(file.slice(0, file.indexOf("\n")));
  }
  return { patch: kept, leftOut };
}

export function changeRoutes(runOf: (context: Context) => RunEntry): Hono {
  const api = new Hono();
  api.get("/diff", async (context) => {
    const patch = await diffOfRun(runOf(context), queryOf(context, changeSchema));
    return json(context, withinLimit(maskByLine(patch)));
  });
  api.get("/change", async (context) =>
    json(context, { files: await withChange(runOf(context), queryOf(context, changeSchema), filesOf) }),
  );
  api.get("/change/details", async (context) =>
    json(context, await withChange(runOf(context), queryOf(context, changeSchema), detailsOf)),
  );
  api.get("/change/lines", async (context) =>
    json(context, await linesOfFile(runOf(context), queryOf(context, versionsSchema))),
  );
  return api;
}
