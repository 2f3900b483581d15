import { findRun } from "../../../runtime/records/find-run.ts";
import { resumable } from "../../../runtime/records/resumable.ts";
import { resumeRun } from "../../../runtime/run/resume.ts";
import { oneLine } from "../../../text/text.ts";
import { UsageError } from "../../../text/usage-error.ts";
import type { Decision } from "../../../workflow/live/person.ts";
import type { Arguments } from "../arguments.ts";
import type { Repl } from "../repl.ts";
import type { Command } from "./command.ts";
import { watch } from "./runs.ts";

function decisionOf(options: Arguments["options"]): Decision | undefined {
  const given = (["approve", "reject", "answer"] as const).flatMap((decision) =>
    (options[`--${decision}`] ?? []).map((text) => ({ decision, text })),
  );
  if (given.length + (options["--from"]?.length ?? 0) > 1) {
    throw new UsageError("Give only one of --approve, --reject, --answer and --from.");
  }
  return given[0];
}

/** Offers a choice where there is someone to ask, and otherwise a list. */
async function pick(repl: Repl, signal: AbortSignal): Promise<string | undefined> {
  const choices = resumable(repl.state.root)
    .filter(({ id }) => id !== repl.state.conversation?.id)
    .map(({ id, about }) => ({ value: id, text: id, note: oneLine(about) }));
  if (choices.length === 0) repl.printer.say("There is no other conversation here, and no unfinished run.");
  else if (repl.surface.ask) return repl.surface.ask({ title: "Resume which?", choices }, signal);
  else repl.printer.define(choices.map(({ text, note }) => [text, note]));
  return undefined;
}

export const resumeCommand: Command = {
  name: "resume",
  usage: "[ID]",
  summary: "go on with a conversation or a run",
  grammar: {
    names: 1,
    options: ["--reject", "--answer", "--from", "--task"],
    switches: ["--approve", "--yes"],
  },
  async run(repl, { names, options }, signal) {
    const decision = decisionOf(options);
    const reference = names[0] ?? (await pick(repl, signal));
    if (reference === undefined) return undefined;
    const entry = findRun(reference, repl.state.root);
    if (entry.start.kind !== "conversation") {
      const resumption = {
        decision,
        task: options["--task"]?.at(-1),
        from: options["--from"]?.[0],
        overrides: { yes: options["--yes"] && true },
      };
      return watch(repl, signal, (host) => resumeRun(entry, resumption, host));
    }

    if (Object.keys(options).length > 0) {
      throw new UsageError(`${entry.id} is a conversation, and takes no options.`);
    }
    await repl.state.turnTo(entry.id);
    repl.replay();
    await repl.lookForExecutor();
    repl.printer.say(`Resumed the conversation ${entry.id}.`);
    return undefined;
  },
};
