// Holds a shell command to a job's `allow` list.
import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";

/** Syntax that only joins, groups or quotes. Anything else could set a variable such as PATH, or define a command. */
const INERT = new Set<SyntaxNode["type"]>([
  "Statement",
  "AndOr",
  "Pipeline",
  "Negation",
  "Time",
  "Subshell",
  "BraceGroup",
  "CompoundList",
  "Redirected",
  "FileDescriptor",
  "HereDoc",
  "HereDocBody",
  "HereDocDelimiter",
  "HereString",
  "Word",
  "Literal",
  "SingleQuoted",
  "DoubleQuoted",
  "AnsiCQuoted",
  "Glob",
  "BraceExpansion",
  "SimpleExpansion",
  "Assignment",
]);

/** A command's variables, name and arguments, without their quotes. */
const wordsOf = ({ prefix, name, args }: Command): string[] =>
  [...prefix.filter((item) => item.type === "Assignment"), ...(name ? [name] : []), ...args].map((word) =>
    word.type === "Word" ? word.value : word.text,
  );

/** The words of an entry that is one plain command. Any other entry allows only its exact text. */
function prefixOf(entry: string): string[][] {
  const { commands, errors } = parse(entry);
  const command = commands[0]?.command;
  return !errors?.length && commands.length === 1 && command?.type === "Command" && command.name
    ? [wordsOf(command)]
    : [];
}

const touchesNoFile = ({ operator, target }: Redirect): boolean =>
  target?.text === "/dev/null" || (/^[<>]&$/.test(operator) && /^(\d+|-)$/.test(target?.text ?? ""));

/** Syntax in which a plain `sh`, such as dash, can find other commands than bash does. */
const differsInSh = (node: SyntaxNode): boolean =>
  node.type === "AnsiCQuoted" ||
  node.type === "HereDoc" ||
  (node.type === "Redirect" && node.operator.startsWith("&"));

function judge(node: SyntaxNode, prefixes: string[][]): string | undefined {
  switch (node.type) {
    case "Script":
      return node.errors?.[0] && `it cannot be parsed: ${node.errors[0].message}`;
    case "Command": {
      const words = wordsOf(node);
      const allowed = prefixes.some((prefix) => prefix.every((word, index) => word === words[index]));
      return allowed ? undefined : `\`${words.join(" ")}\` is not allowed`;
    }
    case "Redirect":
      return touchesNoFile(node) ? undefined : "it redirects to or from a file; use the read and write tools";
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script ? undefined : "it is nested too deeply to check";
    case "ParameterExpansion":
      return node.operation || node.index || node.prefix ? `${node.text} cannot be checked` : undefined;
    default:
      return INERT.has(node.type) ? undefined : `it uses shell syntax that cannot be checked (${node.type})`;
  }
}

/**
 * Why the command may not run, or nothing. Every command in it, however nested, must begin with an entry.
 * `shell` is what will run it: the harness runs a check with `sh`. `isHarmless` lets a further part pass.
 */
export function whyNotAllowed(
  command: string,
  allow: readonly string[],
  shell: "bash" | "sh" = "bash",
  isHarmless: (node: SyntaxNode) => boolean = () => false,
): string | undefined {
  if (allow.some((entry) => entry === "*" || entry.trim() === command.trim())) return undefined;
  // bash joins the lines before it reads them, so it can find a `${…}` there that the parser does not.
  if (/\S\\\n/.test(command)) return "a backslash that continues a line must follow a space";
  const prefixes = allow.flatMap(prefixOf);
  const nodes: SyntaxNode[] = [parse(command)];
  for (const node of nodes) {
    if (shell === "sh" && differsInSh(node)) {
      return "it is run by sh, so it cannot use $'…', &> or a here-document";
    }
    const reason = judge(node, prefixes);
    if (reason && !isHarmless(node)) return reason;
    forEachChild(node, (child) => nodes.push(child));
  }
  return undefined;
}
