import * as z from "zod";

/** Input tokens include cached ones. A cost that nobody reported is null, never 0. */
export const usageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  usd: z.number().nullable(),
  partial: z
    .literal(true)
    .optional()
    .describe("A worker reported only some of its tokens, or none, so more may have been used."),
});
export type Usage = z.infer<typeof usageSchema>;

/**
 * A worker's handle on its own conversation. Only the executor that made it reads it. `spent` is the
 * worker's last running total, for those whose figures add up over resumes.
 */
export const resumeTokenSchema = z.object({ id: z.string(), spent: usageSchema.optional() });
export type ResumeToken = z.infer<typeof resumeTokenSchema>;

/** What an executor reports during a turn. The journal adds the phase's `key`. */
export const workerEvents = [
  z
    .object({
      type: z.literal("worker.started"),
      conversation: resumeTokenSchema.optional(),
      model: z.string().optional(),
      billing: z.string().optional(),
    })
    .describe("What is known of the worker. It may come again, as when the worker changes model."),
  z.object({ type: z.literal("worker.said"), text: z.string() }).describe("A message from the model."),
  z
    .object({ type: z.literal("tool.started"), id: z.string(), name: z.string(), summary: z.string() })
    .describe("The worker called a tool."),
  z
    .object({ type: z.literal("tool.finished"), id: z.string(), ok: z.boolean() })
    .describe("A tool call returned."),
  z
    .object({ type: z.literal("worker.usage"), usage: usageSchema })
    .describe("What this turn has used so far. Each replaces the last one of its turn."),
  z
    .object({ type: z.literal("worker.notice"), text: z.string() })
    .describe("Something the worker recovered from, such as a dropped connection."),
] as const;
export type WorkerEvent = z.infer<(typeof workerEvents)[number]>;
