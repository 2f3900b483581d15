// `harness-agent -p`: one turn of a conversation, with no terminal needed.
import { type ConversationOptions, ConversationRun } from "../runtime/chat/conversation.ts";
import { EXIT_CODES } from "../runtime/config/exit-codes.ts";
import { printable } from "../text/text.ts";
import { UsageError } from "../text/usage-error.ts";
import { plainProgress } from "../tui/plain.ts";
import type { RunFlags } from "./options.ts";
import { interruption, printJson, printWarnings } from "./perform.ts";
import { textArgument } from "./text-argument.ts";

/** Without `argument`, the last message is asked again. */
export async function printTurn(
  argument: string | undefined,
  options: ConversationOptions,
  flags: RunFlags & { messageId?: string },
): Promise<void> {
  const text = argument === undefined ? undefined : await textArgument(argument);
  if (text?.trim() === "") throw new UsageError("The message is empty.");
  const signal = interruption();
  const conversation = await ConversationRun.open(options, { onEvent: plainProgress(process.stderr, flags) });
  try {
    const turn = await (text === undefined
      ? conversation.retry({ signal })
      : conversation.send(text, { messageId: flags.messageId, signal }));
    const { id, journal, ledger } = conversation;
    if (flags.json) printJson({ session: id, ...turn, journal: journal.path, usage: ledger.spend.usage });
    else if (turn.status === "accepted" && turn.output) process.stdout.write(`${printable(turn.output)}\n`);
    printWarnings([
      ...(turn.message ? [turn.message] : []),
      ...(turn.status === "accepted" ? [] : [`Try again with: harness-agent --session ${id} --retry`]),
      `Go on with: harness-agent --session ${id}`,
    ]);
    process.exitCode = EXIT_CODES[turn.status];
  } finally {
    await conversation.close();
  }
}
