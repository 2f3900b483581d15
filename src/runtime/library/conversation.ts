import type { PhaseSummary } from "../../journal/folds/summary.ts";
import { UsageError } from "../../text/usage-error.ts";
import * as engine from "../chat/conversation.ts";
import { checked, optionsOf, text } from "./arguments.ts";
import { hostOf, settingsOf } from "./host.ts";
import type { ConversationOptions } from "./options.ts";

/** How a turn ended. `repeated` means that its message id had been answered before. */
export type Reply = PhaseSummary & { messageId: string; repeated: boolean };

export interface Conversation {
  /** Opens it again later, and names its journal. */
  readonly id: string;
  /** Messages are answered in order. Sending a `messageId` again gives the earlier reply, and costs nothing. */
  send(
    message: string,
    options?: { messageId?: string | undefined; signal?: AbortSignal | undefined },
  ): Promise<Reply>;
  /** Waits for the messages that were sent, and lets go of the journal. */
  close(): Promise<void>;
}

/** Each turn is a job that may write anywhere and is never undone, as in the REPL. */
export async function openConversation(options: ConversationOptions = {}): Promise<Conversation> {
  const given = checked("Wrong options for openConversation", optionsOf.conversation, options);
  const { workspace, id, system, allow } = given;
  const { host, guard } = hostOf(given);
  const conversation = await engine.ConversationRun.open(
    { ...settingsOf(given), workspace, session: id, system, allow },
    host,
  );
  let closed: Promise<void> | undefined;

  return {
    id: conversation.id,
    async send(message, extra = {}) {
      if (closed) throw new UsageError(`The conversation ${conversation.id} is closed.`);
      const { messageId, signal } = checked("Wrong options for send", optionsOf.message, extra);
      return guard(signal, (either) =>
        conversation.send(text("The message", message), { messageId, signal: either }),
      );
    },
    close: () => (closed ??= conversation.close()),
  };
}
