// The REPL with no terminal to draw on: each line of input is a message or a command.
import { createInterface } from "node:readline";
import type { ConversationOptions } from "../../runtime/chat/conversation.ts";
import { paintFor } from "../paint.ts";
import { plainProgress } from "../plain.ts";
import { banner } from "./banner.ts";
import { handle } from "./commands/commands.ts";
import { Repl, type Result } from "./repl.ts";

/** Returns how the first line that went wrong ended, if one did. */
export async function plainRepl(
  options: ConversationOptions,
  verbose: boolean,
  signal: AbortSignal,
): Promise<Result> {
  const { stdin, stdout, stderr } = process;
  const repl = await Repl.open(options, {
    paint: paintFor(stdout),
    width: () => Infinity,
    print: (text) => stdout.write(text),
    complain: (text) => stderr.write(text),
    refresh() {},
    progress: () => plainProgress(stdout, { verbose }),
    verbose,
  });

  let result: Result = "accepted";
  try {
    stdout.write(banner(repl.state.root, repl.surface.paint));
    repl.replay();
    if (stdin.isTTY) stdout.write("> ");
    for await (const line of createInterface({ input: stdin, crlfDelay: Infinity, signal })) {
      const latest = line.trim() === "" ? "accepted" : await handle(repl, line.trim(), signal);
      if (result === "accepted") result = latest;
      if (repl.leaving || signal.aborted) break;
      if (stdin.isTTY) stdout.write("> ");
    }
  } finally {
    stdin.destroy();
    await repl.close();
  }
  return result;
}
