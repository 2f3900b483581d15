// Gemini CLI's own record of a conversation. Its format is private, so nothing depends on it: without the
// record, tokens are a lower bound, and a conversation that is lost is begun again.
import { renameSync, rmSync } from "node:fs";
import fastGlob from "fast-glob";
import * as z from "zod";
import { tryParse } from "../../../text/try-parse.ts";
import { followLines } from "../../follow-lines.ts";
import type { Tokens } from "../profile.ts";
import { readText } from "../settings-file.ts";
import { geminiFolder } from "./settings.ts";

/** A record is named after the minute in which it was begun, and the start of the conversation's id. */
const MINUTE_AND_ID = /(T\d\d-\d\d)(-\w{8}\.jsonl)$/;

const amount = z.number().catch(0);
const messageSchema = z.object({
  id: z.string(),
  tokens: z.object({ input: z.number(), output: z.number(), thoughts: amount, tool: amount }),
});

/** Oldest first. */
function recordsOf(sessionId: string): string[] {
  const pattern = `tmp/*/chats/session-*-${fastGlob.escapePath(sessionId.slice(0, 8))}.jsonl`;
  return fastGlob
    .sync(pattern, { cwd: geminiFolder(), absolute: true, suppressErrors: true })
    .filter((file) => readText(file)?.slice(0, 1000).includes(sessionId))
    .toSorted((a, b) => Number(MINUTE_AND_ID.test(a)) - Number(MINUTE_AND_ID.test(b)) || (a < b ? -1 : 1));
}

/**
 * When Gemini CLI loads a conversation, it first begins an empty record for it. In the minute in which the
 * conversation began, that overwrites the real one. In any other, its next start deletes the empty record,
 * and the real one with it. So the real one gets seconds in its name, and empty ones are removed.
 */
export function protectRecord(sessionId: string): void {
  const [real, ...others] = recordsOf(sessionId);
  if (real === undefined) return;
  try {
    renameSync(real, real.replace(MINUTE_AND_ID, "$1-00$2"));
    for (const file of others) if (readText(file)?.includes('"type":"gemini"') === false) rmSync(file);
  } catch {
    // The folder is read-only, or Gemini CLI has just tidied it. At worst the conversation is begun again.
  }
}

/** The tokens of the messages from now on. The protocol gives them only at the end, and without thoughts. */
export function countTokens(sessionId: string): () => Tokens | undefined {
  const counted = new Set<string>();
  let total: Tokens | undefined;
  const readOn = followLines(
    () => recordsOf(sessionId)[0],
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
