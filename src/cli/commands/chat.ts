// The command with no name: a conversation.
import { type Command, Option } from "commander";
import type { ConversationOptions } from "../../runtime/chat/conversation.ts";
import { collect, overridesOf, type RunFlags, wholeNumber, withRunOptions } from "../options.ts";

interface ChatFlags extends RunFlags {
  print?: string;
  session?: string;
  continue?: boolean;
  retry?: boolean;
  messageId?: string;
  provider?: string;
  systemPrompt?: string;
  maxIterations?: number;
  allow?: string[];
  extension: boolean;
}

function optionsOf(flags: ChatFlags): ConversationOptions {
  const { workspace, session, budget, provider, maxIterations, allow } = flags;
  const renamed = { latest: flags.continue, system: flags.systemPrompt, bare: !flags.extension };
  return {
    workspace,
    session,
    budget,
    provider,
    maxIterations,
    allow,
    mustExist: flags.retry,
    overrides: overridesOf(flags),
    ...renamed,
  };
}

export function chatCommand(program: Command): void {
  program
    .option("-p, --print <text>", "take one turn and exit; - reads standard input")
    .option("--session <id>", "go on with this conversation, or begin it")
    .addOption(
      new Option("--continue", "go on with the workspace's latest conversation").conflicts("session"),
    )
    .addOption(
      new Option("--retry", "as -p, with the conversation's last message").conflicts(["print", "messageId"]),
    )
    .option("--message-id <id>", "with -p: the same id and text get the earlier answer")
    .option("--provider <name>", "the built-in agent's model provider")
    .option("--system-prompt <text>", "add to the system prompt")
    .option("--max-iterations <n>", "the most model calls in one turn", wholeNumber(1, 10_000))
    .option("--allow <prefix>", "a command that the worker may run", collect)
    .option("--no-extension", "bare: no verification, and no workflow tools");

  withRunOptions(program)
    .allowExcessArguments()
    .action(async (flags: ChatFlags) => {
      const [unknown] = program.args;
      if (unknown !== undefined) {
        const { suggest } = await import("../../text/nearest.ts");
        program.error(
          `error: unknown command '${unknown}'${suggest(
            unknown,
            program.commands.map((command) => command.name()),
          )}`,
        );
      }
      if (flags.retry && flags.session === undefined && !flags.continue) {
        program.error("error: --retry goes with --session or --continue");
      }
      if (flags.print === undefined && !flags.retry) {
        if (flags.json || flags.messageId !== undefined) {
          program.error(`error: ${flags.json ? "--json" : "--message-id"} goes with -p`);
        }
        const { startRepl } = await import("../start-repl.ts");
        return startRepl(optionsOf(flags), flags.verbose);
      }
      const { printTurn } = await import("../print-turn.ts");
      await printTurn(flags.print, optionsOf(flags), flags);
    });
}
