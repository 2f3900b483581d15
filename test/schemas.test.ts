// schemas/ is generated here: `npm run schemas` writes it, and any other run fails when it has drifted.
import { expect, it } from "vitest";
import * as z from "zod";
import { blobSchema } from "../src/journal/file/blobs.ts";
import { lineSchemas } from "../src/journal/events/events.ts";
import { proofSchema } from "../src/journal/events/proof.ts";
import { receiptSchema } from "../src/journal/folds/receipt.ts";
import { statsSchema } from "../src/journal/folds/stats.ts";
import { runSummarySchema } from "../src/journal/folds/summary.ts";
import { configSchema } from "../src/runtime/config/config-schema.ts";
import { blockSchema, reportSchema } from "../src/verify/schemas.ts";
import { workflowSchema } from "../src/workflow/load/schema.ts";

const blob = blobSchema.meta({ id: "blob", description: blobSchema.description });
const NEVER_LARGE = /^(ts|type|key|run|tree|before|after|baseline|base|from|to)$/;

/** On disk, any field that can be large may be a reference to a file instead. */
function storedLine(event) {
  const fields = Object.entries(event.shape).map(([name, field]) => {
    const optional = field instanceof z.ZodOptional;
    const inner = optional ? field.unwrap() : field;
    if (NEVER_LARGE.test(name) || !["string", "array", "record", "object"].includes(inner.type)) {
      return [name, field];
    }
    const either = z.union([inner, blob]);
    return [name, optional ? either.optional().meta(field.meta() ?? {}) : either];
  });
  return z.object(Object.fromEntries(fields)).describe(event.description);
}

it.each(
  Object.entries({
    workflow: workflowSchema(),
    config: configSchema,
    block: blockSchema,
    "verify-report": reportSchema,
    proof: proofSchema,
    "run-summary": runSummarySchema,
    receipt: receiptSchema,
    stats: statsSchema,
    "journal-event": z
      .union([...lineSchemas().values()].map(storedLine))
      .meta({ title: "One line of journal.jsonl" }),
  }),
)("schemas/%s.json is what zod generates", async (name, schema) => {
  const json = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  await expect(`${JSON.stringify(json, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.json`);
});
