// Every slash command, and what becomes of a line that is sent.
import { suggest } from "../../../text/nearest.ts";
import { UsageError } from "../../../text/usage-error.ts";
import { parseArguments } from "../arguments.ts";
import type { Repl, Result } from "../repl.ts";
import { backlogCommand } from "./backlog.ts";
import type { Command } from "./command.ts";
import { conversationCommands } from "./conversation.ts";
import { fileCommands } from "./files.ts";
import { resumeCommand } from "./resume.ts";
import { runCommands } from "./runs.ts";

const KEYS = `Enter sends. Ctrl-J, Alt-Enter or \\ and Enter adds a line. Tab completes.
Up recalls. @ attaches a file. Esc stops the work. Ctrl-D leaves.`;

const ALIASES = new Map(Object.entries({ quit: "exit", "?": "help" }));

export const COMMANDS: readonly Command[] = [
  {
    name: "help",
    summary: "list the commands and keys",
    run(repl) {
      repl.printer.define(COMMANDS.map(({ name, usage = "", summary }) => [`/${name} ${usage}`, summary]));
      if (repl.surface.ask) repl.printer.say(`\n${KEYS}`);
    },
  },
  ...runCommands,
  backlogCommand,
  ...fileCommands,
  ...conversationCommands,
  resumeCommand,
  { name: "exit", summary: "leave (also /quit)", run: (repl) => void (repl.leaving = true) },
];

function act(repl: Repl, line: string, signal: AbortSignal): ReturnType<Command["run"]> {
  const [, typed, rest = ""] = /^\/([a-z?-]+)(?:\s+(.*))?$/is.exec(line.trim()) ?? [];
  const name = typed && (ALIASES.get(typed.toLowerCase()) ?? typed.toLowerCase());
  const command = COMMANDS.find((each) => each.name === name);
  // A path, or a paste that happens to begin like a command, is a message.
  if (name === undefined || (line.trim().includes("\n") && !command?.takesText)) {
    return repl.converse(line, signal);
  }
  if (!command) {
    const nearest = suggest(
      `/${name}`,
      COMMANDS.map((each) => `/${each.name}`),
    );
    throw new UsageError(`There is no command /${name}${nearest || ". /help lists them."}`);
  }

  const args = parseArguments(rest, command.grammar ?? {});
  if (args.text !== "" && !command.takesText) throw new UsageError(`Usage: /${name} ${command.usage ?? ""}`);
  return command.run(repl, args, signal);
}

/** Answers a message or carries out a command. Whatever goes wrong is reported, and the REPL goes on. */
export async function handle(repl: Repl, line: string, signal: AbortSignal): Promise<Result> {
  repl.printer.echo(line);
  try {
    return (await act(repl, line, signal)) ?? "accepted";
  } catch (error) {
    repl.printer.complain((error as Error).message);
    return error instanceof UsageError ? "misused" : "failed";
  } finally {
    repl.activity.clear();
  }
}
