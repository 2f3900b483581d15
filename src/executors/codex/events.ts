import * as z from "zod";

/** A thread's running total, resumes included. */
export const totalSchema = z
  .object({ input_tokens: z.number(), output_tokens: z.number() })
  .transform((total) => ({ inputTokens: total.input_tokens, outputTokens: total.output_tokens, usd: null }));

const item = z.object({
  id: z.string(),
  type: z.string(),
  status: z.string().nullish(),
  text: z.string().nullish(),
  message: z.string().nullish(),
  command: z.string().nullish(),
  query: z.string().nullish(),
  server: z.string().nullish(),
  tool: z.string().nullish(),
  arguments: z.record(z.string(), z.unknown()).catch({}),
  changes: z.array(z.object({ path: z.string() })).catch([]),
});
export type Item = z.infer<typeof item>;

/** The parts of `codex exec --json` that we use. Other events and fields are passed over. */
export const codexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.literal(["item.started", "item.completed"]), item }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("turn.completed"), usage: totalSchema.optional().catch(undefined) }),
  z.object({
    type: z.literal("turn.failed"),
    error: z.object({ message: z.string() }).catch({ message: "It gave no cause." }),
  }),
]);
