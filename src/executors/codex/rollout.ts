import fastGlob from "fast-glob";
import * as z from "zod";
import type { Usage } from "../../journal/events/worker-events.ts";
import { tryParse } from "../../text/try-parse.ts";
import { followLines } from "../follow-lines.ts";
import { totalSchema } from "./events.ts";

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("turn_context"), payload: z.object({ model: z.string() }) }),
  z.object({
    type: z.literal("event_msg"),
    payload: z.object({ type: z.literal("token_count"), info: z.object({ total_token_usage: totalSchema }) }),
  }),
]);

export interface RolloutState {
  model?: string;
  total?: Usage;
}

/**
 * Follows codex's own record of a thread. Its events never name the model, and give usage only when a turn
 * succeeds; the record has both as they happen. The format is codex's private one, so nothing depends on
 * it: when the file cannot be found or read, the state stays empty.
 */
export function followRollout(home: string, threadId: string): () => RolloutState {
  const state: RolloutState = {};
  const read = (line: string): void => {
    const entry = entrySchema.safeParse(tryParse(line)).data;
    if (entry?.type === "turn_context") state.model = entry.payload.model;
    if (entry?.type === "event_msg") state.total = entry.payload.info.total_token_usage;
  };
  const pattern = `sessions/*/*/*/rollout-*-${fastGlob.escapePath(threadId)}.jsonl`;
  const readOn = followLines(() => fastGlob.sync(pattern, { cwd: home, absolute: true })[0], read);
  return () => {
    readOn();
    return state;
  };
}
