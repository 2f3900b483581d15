// The parts of the protocol's messages that we use. Other messages and fields are passed over, and so is a
// field in a form that we do not know, so that a newer agent fails no job.
import * as z from "zod";

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = lenient(z.string());
const amount = z.number().nonnegative();
const listOf = <Schema extends z.ZodType>(item: Schema) =>
  z
    .array(lenient(item))
    .catch([])
    .transform((items) => items.filter((each) => each !== undefined));
const paths = listOf(z.object({ path: z.string() }));

const toolCall = z.object({
  toolCallId: z.string(),
  name: text,
  title: text,
  kind: text,
  status: text,
  locations: paths,
  /** Only a diff has a path. */
  content: paths,
  rawInput: z.record(z.string(), z.unknown()).catch({}),
});
export type ToolCallFields = z.infer<typeof toolCall>;

export const updateSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion("sessionUpdate", [
    z.object({
      sessionUpdate: z.literal("agent_message_chunk"),
      messageId: text,
      content: z.object({ type: z.literal("text"), text: z.string() }),
    }),
    toolCall.extend({ sessionUpdate: z.literal(["tool_call", "tool_call_update"]) }),
    z.object({
      sessionUpdate: z.literal("usage_update"),
      cost: z.object({ amount, currency: z.literal("USD") }),
    }),
  ]),
});

export const permissionRequestSchema = z.object({
  toolCall,
  options: listOf(z.object({ optionId: z.string(), kind: z.string() })),
});
export type PermissionRequest = z.infer<typeof permissionRequestSchema>;

export const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: lenient(z.object({ name: z.string() })),
  agentCapabilities: lenient(
    z.object({
      loadSession: lenient(z.boolean()),
      sessionCapabilities: lenient(z.object({ resume: lenient(z.object({})) })),
      mcpCapabilities: lenient(z.object({ http: lenient(z.boolean()) })),
    }),
  ),
});
export type Greeting = z.infer<typeof greetingSchema>;

/** An agent offers its model as one of its options or, in an older draft of the protocol, as `models`. */
export const sessionStateSchema = z.object({
  configOptions: listOf(z.object({ id: z.string(), category: text, currentValue: z.string() })),
  models: lenient(z.object({ currentModelId: z.string() })),
});
export type SessionState = z.infer<typeof sessionStateSchema>;

export const newSessionSchema = sessionStateSchema.extend({ sessionId: z.string() });

export const endOfTurnSchema = z.object({
  stopReason: z.string(),
  /** A draft of the protocol. Agents differ in whether it covers a request, the turn or the conversation. */
  usage: lenient(
    z
      .object({
        inputTokens: amount,
        outputTokens: amount,
        cachedReadTokens: amount.catch(0),
        cachedWriteTokens: amount.catch(0),
        thoughtTokens: amount.catch(0),
        totalTokens: amount.catch(Infinity),
      })
      .transform((usage) => {
        // The total shows whether the cache and the thoughts are already in the first two.
        const isAllIn = usage.totalTokens <= usage.inputTokens + usage.outputTokens;
        return {
          inputTokens: usage.inputTokens + (isAllIn ? 0 : usage.cachedReadTokens + usage.cachedWriteTokens),
          outputTokens: usage.outputTokens + (isAllIn ? 0 : usage.thoughtTokens),
        };
      }),
  ),
  /** The turn's tokens without the model's thoughts, from Gemini CLI and its forks. */
  _meta: lenient(
    z
      .object({ quota: z.object({ token_count: z.object({ input_tokens: amount, output_tokens: amount }) }) })
      .transform(({ quota: { token_count: count } }) => ({
        inputTokens: count.input_tokens,
        outputTokens: count.output_tokens,
      })),
  ),
});
export type EndOfTurn = z.infer<typeof endOfTurnSchema>;
