// `harness-agent hook`: claude and codex run it at each prompt, and when the model means to end its turn.
import { notProvedLine } from "../../journal/words/turn-words.ts";
import { nestingDepth } from "../../process/environment.ts";
import { printable } from "../../text/text.ts";
import { withConversation } from "./conversation.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { isProject, rootOf } from "./place.ts";

/** It never throws: a fault of ours lets the turn end, with a line that says so. */
export async function answerEvent(event: HookEvent, signal: AbortSignal): Promise<HookReply | undefined> {
  // A worker of harness-agent answers to the gate, which knows the job's terms.
  if (nestingDepth() > 0) return undefined;
  try {
    const root = rootOf(event);
    if (!(await isProject(root))) return undefined;
    return await withConversation(event, root, async (session, isNew) => {
      const reply =
        event.name === "Stop"
          ? await (await import("./at-stop.ts")).atStop(session, event, signal)
          : await (await import("./at-prompt.ts")).atPrompt(session, event, isNew);
      const safe = (text: string): string => printable(session.journal.masked(text)).toWellFormed();
      if (!reply) return undefined;
      return "reason" in reply
        ? { ...reply, reason: safe(reply.reason) }
        : { systemMessage: safe(reply.systemMessage) };
    });
  } catch (error) {
    return { systemMessage: notProvedLine(error instanceof Error ? error.message : String(error)) };
  }
}
