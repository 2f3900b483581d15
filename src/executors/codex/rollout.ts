import { closeSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import fastGlob from "fast-glob";
import * as z from "zod";
import type { Usage } from "../../journal/events/worker-events.ts";
import { lineSplitter } from "../../process/output.ts";
import { tryParse } from "../../text/try-parse.ts";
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
  const decoder = new StringDecoder("utf8");
  const lines = lineSplitter((line) => {
    const entry = entrySchema.safeParse(tryParse(line)).data;
    if (entry?.type === "turn_context") state.model = entry.payload.model;
    if (entry?.type === "event_msg") state.total = entry.payload.info.total_token_usage;
  });
  const pattern = `sessions/*/*/*/rollout-*-${fastGlob.escapePath(threadId)}.jsonl`;
  const chunk = Buffer.alloc(256 * 1024);
  let path: string | undefined;
  let position = 0;

  return () => {
    let file: number | undefined;
    try {
      path ??= fastGlob.sync(pattern, { cwd: home, absolute: true })[0];
      if (path === undefined) return state;
      file = openSync(path, "r");
      for (let size; (size = readSync(file, chunk, { position })) > 0; position += size) {
        lines.write(decoder.write(chunk.subarray(0, size)));
      }
    } catch {
      path = undefined;
    } finally {
      if (file !== undefined) closeSync(file);
    }
    return state;
  };
}
