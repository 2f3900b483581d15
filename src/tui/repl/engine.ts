// All that the terminal's first frame can do without.
import type { ConversationOptions } from "../../runtime/chat/conversation.ts";
import type { Ask } from "../dialog/dialogs.ts";
import type { Complete } from "../input/composer.ts";
import { lastingProgress } from "../live/record.ts";
import { paint } from "../screen/parts.tsx";
import type { Screen } from "../screen/screen.tsx";
import { handle } from "./commands/commands.ts";
import { completer } from "./completion.ts";
import { Repl } from "./repl.ts";

export interface Engine {
  repl: Repl;
  complete: Complete;
  answer: (line: string, signal: AbortSignal) => Promise<void>;
}

interface Terminal {
  screen: Screen;
  ask: Ask;
  verbose: boolean;
  isIdle: () => boolean;
}

export async function startEngine(
  options: ConversationOptions,
  { screen, ask, verbose, isIdle }: Terminal,
): Promise<Engine> {
  const repl = await Repl.open(options, {
    paint,
    width: () => screen.size.columns,
    print: screen.print,
    complain: screen.print,
    refresh: screen.refresh,
    progress: () => lastingProgress(screen, verbose),
    ask,
    verbose,
  });
  repl.replay();
  // Asking a CLI for its login takes a while, and nothing waits for it.
  repl.lookForExecutor().then(
    (advice) => advice && isIdle() && repl.printer.say(advice),
    (error: Error) => repl.printer.complain(error.message),
  );

  const completion = completer(repl.state.root, screen.refresh);
  return {
    repl,
    complete: completion.complete,
    async answer(line, signal) {
      await handle(repl, line, signal);
      completion.forget();
    },
  };
}
