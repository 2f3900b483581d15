// The reference of commands and flags, from commander's definitions.
import { blocks, code, codeList } from "./markdown.ts";

/** A flag that this many commands have, with the same meaning, is described once. */
const SHARED_BY = 3;

/** Help text is plain. Its flags become code, and so do its placeholders, which Markdown would take for HTML. */
const asMarkdown = (help) => help.replace(/(?<![\w`-])--?[a-z][\w-]*|<\w+>/g, code);

const sentence = (help) => asMarkdown(help[0].toUpperCase() + help.slice(1)).replace(/\.?$/, ".");

const list = (rows) => rows.map(([name, text]) => `- ${name}: ${text}`).join("\n");

function meaning({ description, argChoices }) {
  if (!description) throw new Error("Every command, argument and flag needs a description.");
  return asMarkdown(description) + (argChoices ? ` (${codeList(argChoices)})` : "");
}

const flagsOf = (command) =>
  command
    .createHelp()
    .visibleOptions(command)
    .filter(({ long }) => long !== "--help" && long !== "--version");
const flagRow = (flag) => [code(flag.flags), meaning(flag)];
const identity = (flag) => flagRow(flag).join();

function argumentName(argument) {
  const name = argument.name().toUpperCase() + (argument.variadic ? "..." : "");
  return argument.required ? name : `[${name}]`;
}

function sharedFlags(commands) {
  const all = commands.flatMap(flagsOf);
  const shared = all.filter(
    (flag) => all.filter((other) => identity(other) === identity(flag)).length >= SHARED_BY,
  );
  return new Map(shared.map((flag) => [identity(flag), flag]));
}

function section(command, shared) {
  const name = [command.parent?.name(), command.name()].filter(Boolean).join(" ");
  const flags = flagsOf(command);
  const common = flags.filter((flag) => shared.has(identity(flag)));
  const rows = [
    ...command.registeredArguments.map((argument) => [code(argumentName(argument)), meaning(argument)]),
    ...flags.filter((flag) => !common.includes(flag)).map(flagRow),
  ];
  return [
    `## ${name}`,
    sentence(command.description()),
    list(rows),
    common.length > 0 && `Shared flags: ${codeList(common.map(({ long }) => long))}.`,
  ];
}

export function commandList(...programs) {
  const commands = programs.flatMap((program) => [program, ...program.commands]);
  const shared = sharedFlags(commands);
  return blocks(
    "## Shared flags",
    list([...shared.values()].map(flagRow)),
    commands.map((command) => section(command, shared)),
  );
}
