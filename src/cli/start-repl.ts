import type { ConversationOptions } from "../runtime/chat/conversation.ts";
import { EXIT_CODES } from "../runtime/config/exit-codes.ts";
import { canDraw } from "../tui/screen/support.ts";
import { interruption } from "./perform.ts";

export async function startRepl(options: ConversationOptions, verbose = false): Promise<void> {
  const signal = interruption();
  if (canDraw()) {
    const { terminalRepl } = await import("../tui/repl/terminal.ts");
    await terminalRepl(options, verbose, signal);
  } else {
    const { plainRepl } = await import("../tui/repl/plain.ts");
    const result = await plainRepl(options, verbose, signal);
    process.exitCode = result === "misused" ? 2 : EXIT_CODES[result];
  }
  if (signal.aborted) process.exitCode = EXIT_CODES.interrupted;
}
