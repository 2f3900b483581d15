// What our own loop records. A conversation's history is a fold over these, and each is written once.
import * as z from "zod";

const conversation = z.string();

/** What a provider attached to a reply and wants back unchanged, such as a reasoning signature. */
const provider = z.record(z.string(), z.record(z.string(), z.unknown())).optional();

const partSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), provider }),
  z.object({ type: z.literal("reasoning"), text: z.string(), provider }),
  z.object({
    type: z.literal("call"),
    id: z.string(),
    name: z.string(),
    /** As the model wrote it, so it may not be valid JSON. */
    input: z.string(),
    provider,
  }),
]);
export type ReplyPart = z.infer<typeof partSchema>;

/** Tokens in the conversation after this event, and the most that the model can hold. */
const context = z.object({ used: z.number(), window: z.number() });

export const agentEvents = [
  z
    .object({
      type: z.literal("agent.told"),
      conversation,
      kind: z.enum(["task", "repair", "note"]),
      text: z.string(),
    })
    .describe("A message to the model: a task, the gate's failures, or a note from middleware."),
  z
    .object({ type: z.literal("agent.replied"), conversation, parts: z.array(partSchema), provider, context })
    .describe("A complete reply from the model. Input to a call is as the model wrote it."),
  z
    .object({ type: z.literal("agent.calling"), conversation, id: z.string() })
    .describe("A call of the last reply was authorised and is about to act."),
  z
    .object({
      type: z.literal("agent.returned"),
      conversation,
      id: z.string(),
      status: z.enum(["ok", "failed", "refused", "skipped", "unknown"]),
      text: z.string(),
      images: z
        .array(z.string().regex(/^images\/[0-9a-f]{64}\.(png|jpeg|gif|webp)$/))
        .optional()
        .describe("The files, beside the journal, of the images that came with it."),
    })
    .describe("That call's result. `unknown` means that the run died while it acted."),
  z
    .object({
      type: z.literal("agent.compacted"),
      conversation,
      kind: z.enum(["summary", "handoff"]),
      replaces: z.number(),
      text: z.string(),
      context,
    })
    .describe("This text replaces the first `replaces` messages and replies. The task stays."),
  z
    .object({ type: z.literal("agent.unsigned"), conversation })
    .describe("The provider rejected the signed reasoning so far, which is no longer sent."),
  z
    .object({ type: z.literal("agent.trimmed"), conversation, keep: z.number() })
    .describe("Of the images so far, only the latest `keep` are still sent."),
  z
    .object({
      type: z.literal("agent.planned"),
      conversation,
      todos: z.array(z.object({ text: z.string(), done: z.boolean() })),
    })
    .describe("The model's to-do list. Each replaces the last."),
] as const;
export type AgentEvent = z.infer<(typeof agentEvents)[number]>;

export const memoryEvents = [
  z
    .object({ type: z.literal("memory.noted"), name: z.string(), markdown: z.string() })
    .describe("The model wrote a memory note. The harness saves it once the job has settled."),
  z
    .object({ type: z.literal("memory.settled"), name: z.string(), saved: z.boolean() })
    .describe("That note was written to .harness-kit/memory, or dropped with its job."),
] as const;
export type MemoryEvent = z.infer<(typeof memoryEvents)[number]>;
