// `harness-agent hook`: claude and codex run it at each prompt, and when the model means to end its turn.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { notProvedLine } from "../../journal/words/turn-words.ts";
import { nestingDepth } from "../../process/environment.ts";
import { projectCommand } from "../../proof/project-commands.ts";
import { printable } from "../../text/text.ts";
import { repositoryOf } from "../../verify/files/discovery.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { withConversation } from "./conversation.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { isTurnedOn, rootOf } from "./place.ts";
import { readSettings } from "./settings.ts";

/** A plugin's hooks run wherever claude is started, and the first snapshot of a home folder would copy all of it. */
async function isProject(root: string): Promise<boolean> {
  if (isTurnedOn(root)) return true;
  const home = existsSync(homedir()) ? realpathSync(homedir()) : undefined;
  if (root === home) return false;
  // A repository of dotfiles does not make a project of every folder in the home folder.
  const repository = repositoryOf(root);
  if ((repository !== undefined && repository !== home) || existsSync(join(root, ".harness-kit"))) {
    return true;
  }
  return (await projectCommand("test", root)) !== undefined;
}

/** It never throws: a fault of ours lets the turn end, with a line that says so. */
export async function answerEvent(event: HookEvent, signal: AbortSignal): Promise<HookReply | undefined> {
  // A worker of harness-agent answers to the gate, which knows the job's terms.
  if (nestingDepth() > 0) return undefined;
  try {
    const root = rootOf(event);
    if (!(await isProject(root))) return undefined;
    // Reading them makes their secrets known, before anything is recorded.
    readSettings(root);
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
    const cause = maskByLine(error instanceof Error ? error.message : String(error));
    return { systemMessage: printable(notProvedLine(cause)).toWellFormed() };
  }
}
