import * as z from "zod";

const tokens = z.object({
  input_tokens: z.number().nullish(),
  cache_read_input_tokens: z.number().nullish(),
  cache_creation_input_tokens: z.number().nullish(),
  output_tokens: z.number().nullish(),
});
export type Tokens = z.infer<typeof tokens>;

const toolInput = z.record(z.string(), z.unknown()).catch({});

const content = z
  .array(
    z
      .discriminatedUnion("type", [
        z.object({ type: z.literal("text"), text: z.string() }),
        z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: toolInput }),
        z.object({
          type: z.literal("tool_result"),
          tool_use_id: z.string(),
          is_error: z.boolean().nullish(),
        }),
      ])
      .nullable()
      .catch(null),
  )
  .catch([]);

const system = z.discriminatedUnion("subtype", [
  z.object({
    type: z.literal("system"),
    subtype: z.literal("init"),
    session_id: z.string(),
    model: z.string().optional(),
    apiKeySource: z.string().optional(),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).catch([]),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    attempt: z.number(),
    error_status: z.number().nullish(),
    error: z.string().catch("error"),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("model_fallback"),
    fallback_model: z.string(),
    content: z.string().optional(),
  }),
]);
export type SystemEvent = z.infer<typeof system>;

const account = z.object({ apiProvider: z.string().optional(), tokenSource: z.string().optional() });
export type Account = z.infer<typeof account>;

const modelTokens = z.object({
  inputTokens: z.number(),
  cacheReadInputTokens: z.number(),
  cacheCreationInputTokens: z.number(),
  outputTokens: z.number(),
});

/** Nothing but `is_error` can make a result unreadable, since a turn with no result has failed. */
const result = z.object({
  type: z.literal("result"),
  subtype: z.string().catch("error"),
  is_error: z.boolean(),
  api_error_status: z.number().nullish().catch(undefined),
  result: z.string().nullish().catch(undefined),
  errors: z.array(z.string()).catch([]),
  usage: tokens.optional().catch(undefined),
  /** Of the whole conversation. Unlike `usage`, it includes subagents. */
  modelUsage: z.record(z.string(), modelTokens).catch({}),
  total_cost_usd: z.number().nullish().catch(undefined),
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: toolInput })).catch([]),
});
export type ResultEvent = z.infer<typeof result>;

/** The parts of `--output-format stream-json` that we use. Other events and fields are passed over. */
export const claudeEvent = z.discriminatedUnion("type", [
  system,
  result,
  z.object({ type: z.literal("control_response"), response: z.object({ response: z.object({ account }) }) }),
  z.object({
    type: z.literal("assistant"),
    /** Set when the message is a subagent's. */
    parent_tool_use_id: z.string().nullish(),
    /** Set when the text is claude's report of a failed request, and not the model's. */
    error: z.string().nullish(),
    message: z.object({ id: z.string(), content, usage: tokens.optional() }),
  }),
  z.object({ type: z.literal("user"), message: z.object({ content }) }),
  z.object({
    type: z.literal("stream_event"),
    event: z.discriminatedUnion("type", [
      z.object({ type: z.literal("message_start"), message: z.object({ id: z.string(), usage: tokens }) }),
      z.object({ type: z.literal("message_delta"), usage: tokens }),
    ]),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().max(1e11).nullish() }),
  }),
]);
