// Gemini CLI's own record of a conversation. Its format is private, so nothing depends on it: without the
// record, tokens are a lower bound, and a conversation that is lost is begun again.
import { renameSync } from "node:fs";
import fastGlob from "fast-glob";
import * as z from "zod";
import { tryParse } from "../../../text/try-parse.ts";
import { followLines } from "../../follow-lines.ts";
import type { Tokens } from "../profile.ts";
import { readText } from "../settings-file.ts";
import { geminiFolder } from "./settings.ts";

const KEPT = "-kept.jsonl";

const amount = z.number().catch(0);
const messageSchema = z.object({
  id: z.string(),
  tokens: z.object({ input: z.number(), output: z.number(), thoughts: amount, tool: amount }),
});

/** A record is named after the minute in which it was begun, and the start of the conversation's id. */
function recordOf(sessionId: string): string | undefined {
  const pattern = `tmp/*/chats/session-*-${fastGlob.escapePath(sessionId.slice(0, 8))}*.jsonl`;
  const records = fastGlob
    .sync(pattern, { cwd: geminiFolder(), absolute: true, suppressErrors: true })
    .filter((file) => readText(file)?.slice(0, 1000).includes(sessionId))
    .toSorted();
  return records.find((file) => file.endsWith(KEPT)) ?? records[0];
}

/**
 * When Gemini CLI loads a conversation, it first begins an empty record for it. In the minute in which the
 * conversation began, that overwrites the real one. And when it tidies up an empty record, which it may do at
 * that very moment, it deletes every record whose name ends in the same id. It finds a conversation by content,
 * so the real record is safe under a name with another ending.
 */
export function protectRecord(sessionId: string): void {
  const record = recordOf(sessionId);
  if (record === undefined || record.endsWith(KEPT)) return;
  try {
    renameSync(record, record.replace(/\.jsonl$/, KEPT));
  } catch {
    // The folder is read-only, or Gemini CLI has just tidied it. At worst the conversation is begun again.
  }
}

/** The tokens of the messages from now on. The protocol gives them only at the end, and without thoughts. */
export function countTokens(sessionId: string): () => Tokens | undefined {
  const counted = new Set<string>();
  let total: Tokens | undefined;
  const readOn = followLines(
    () => recordOf(sessionId),
    (line) => {
      // A message is written again whenever it changes.
      const { id, tokens } = messageSchema.safeParse(tryParse(line)).data ?? {};
      if (id === undefined || !tokens || counted.has(id)) return;
      counted.add(id);
      total = {
        inputTokens: (total?.inputTokens ?? 0) + tokens.input + tokens.tool,
        outputTokens: (total?.outputTokens ?? 0) + tokens.output + tokens.thoughts,
      };
    },
  );
  readOn();
  total = undefined;
  return () => {
    readOn();
    return total;
  };
}
