// Keeps values out of shells: whatever a model wrote could otherwise run as code.
import { basename } from "node:path";
import type { CommandSource, Input } from "../../model.ts";
import { isComputed } from "../../values/template.ts";
import { wholeInput } from "../read/reading.ts";
import type { YamlPosition } from "../yaml-position.ts";
import type { Reach } from "./reach.ts";
import { checkTemplate } from "./template.ts";

const SHELLS = /^(sh|bash|dash|zsh|ksh|ash|fish)$/;
/** The start of a reference, in an output or in a tag. */
const REFERENCE =
  /(?:\{\{-?\s*|\{%-?\s*(?:if|unless|case|for\s+\w+\s+in)\s+)(([a-z_][\w-]*)(?:\.[\w-]+|\[[^\][]*\])*)/gi;

/** `ways` names the keys, beside the list form, that can carry a value to this command. */
export function checkCommand(
  command: CommandSource,
  place: YamlPosition,
  { reach, inputs, ways }: { reach: Reach; inputs: Record<string, Input>; ways: ("env" | "stdin")[] },
): void {
  const isCommandInput = (name: string | undefined): boolean => inputs[name ?? ""]?.type === "command";
  if ("input" in command) {
    const { input } = command;
    if (!Object.hasOwn(inputs, input)) checkTemplate(`{{ inputs.${input} }}`, place, reach);
    else if (!isCommandInput(input)) {
      place.error(`only an input of type command can be run by a shell; declare ${input}: { type: command }`);
    }
  } else if ("shell" in command) {
    for (const match of command.shell.matchAll(REFERENCE)) {
      const [, reference = "", root = ""] = match;
      // A bare word is more likely another tool's, such as the {{end}} of a Go template.
      const isPhase = reach.declared.has(root) && reference !== root;
      const isOurs = isPhase || (!reach.declared.has(root) && reach.field(root) !== undefined);
      if (!isOurs) continue;
      place.error(
        `a shell string is never a template, so ${reference} would not be filled in; ${fix(reference, ways)}`,
        {
          text: command.shell,
          offset: match.index,
        },
      );
    }
  } else {
    const { argv } = command;
    for (const [index, word] of argv.entries()) checkTemplate(word, place.at(index), reach);
    const script = shellScriptIndex(argv);
    const text = argv[script] ?? "";
    if (isComputed(text) && !isCommandInput(wholeInput(text))) {
      place
        .at(script)
        .error(
          `the shell would run this value as code; pass it as an argument: [sh, -c, 'tool "$1"', sh, "{{ … }}"]`,
        );
    }
  }
}

/** Where the script is in `[sh, -c, SCRIPT]`; -1 when the list does not start a shell that way. */
function shellScriptIndex(argv: string[]): number {
  const shell = argv.findIndex((word) => SHELLS.test(basename(word)));
  if (shell === -1 || !argv[shell + 1]?.startsWith("-")) return -1;
  const flag = argv.findIndex((word, index) => index > shell && /^-[a-z]*c[a-z]*$/.test(word));
  return flag === -1 ? -1 : argv.findIndex((word, index) => index > flag && !word.startsWith("-"));
}

function fix(reference: string, ways: string[]): string {
  const value = JSON.stringify(`{{ ${reference} }}`);
  const fixes = [
    ...(ways.includes("env") ? [`set env: { VALUE: ${value} } and write "$VALUE"`] : []),
    ...(ways.includes("stdin") ? [`pass stdin: ${value}`] : []),
    `use the list form, [program, ${value}]`,
  ];
  return fixes.join(", or ");
}
