// The commands about the conversation itself.
import { formatUsage } from "../../../journal/words/usage.ts";
import { count } from "../../../text/format.ts";
import { UsageError } from "../../../text/usage-error.ts";
import type { Repl } from "../repl.ts";
import type { Command } from "./command.ts";

async function sayWho(repl: Repl): Promise<void> {
  repl.printer.say((await repl.lookForExecutor()) ?? `The next turn goes to ${repl.status.who}.`);
}

export const conversationCommands: Command[] = [
  {
    name: "retry",
    summary: "ask the last message again, or finish its turn",
    run: (repl, _args, signal) => repl.converse(undefined, signal),
  },
  {
    name: "model",
    usage: "[ID|default]",
    summary: "show or change the model",
    grammar: { names: 1 },
    run(repl, { names: [model] }) {
      if (model !== undefined) repl.state.choose({ model: model === "default" ? undefined : model });
      return sayWho(repl);
    },
  },
  {
    name: "executor",
    usage: "[NAME]",
    summary: "show or change who answers",
    grammar: { names: 1 },
    run(repl, { names: [executor] }) {
      if (executor !== undefined) repl.state.choose({ executor });
      return sayWho(repl);
    },
  },
  {
    name: "cost",
    summary: "show the tokens and money spent",
    run(repl) {
      const { conversation, runs } = repl.state;
      const { context } = repl.status;
      const rows = [...(conversation ? [conversation.ledger] : []), ...runs.values()].map(
        ({ start, spend }): [string, string] => [
          `${start.workflow} ${start.run}`,
          formatUsage(spend.usage, spend.knownUsd),
        ],
      );
      if (context) {
        rows.push(["context", `${context.used.toLocaleString("en")} of ${count(context.window, "token")}`]);
      }
      if (rows.length === 0) repl.printer.say("Nothing has been spent.");
      else repl.printer.define(rows);
    },
  },
  {
    name: "compact",
    summary: "replace the model's history with a summary",
    async run(repl, _args, signal) {
      const result = await repl.state.conversation?.compact(signal);
      if (result && !result.ok) throw new UsageError(result.message);
      if (!result?.compacted) repl.printer.say("There is nothing to compact.");
    },
  },
  {
    name: "clear",
    summary: "begin a new conversation",
    async run(repl) {
      const left = repl.state.conversation?.id;
      await repl.state.turnTo(undefined);
      repl.replay();
      await repl.lookForExecutor();
      repl.printer.say(`This is a new conversation.${left ? ` To go back: /resume ${left}` : ""}`);
    },
  },
];
