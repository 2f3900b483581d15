// What follows a slash command: options and names, and then free text, which needs no quoting.
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";

export interface Grammar {
  /** How many words come before the free text. */
  names?: number;
  /** Options that take a value. */
  options?: readonly string[];
  switches?: readonly string[];
}

export interface Arguments {
  names: string[];
  text: string;
  /** Each option's values in order. A switch that is on has one, which is empty. */
  options: Partial<Record<string, string[]>>;
}

const WORD = /^((?:[^\s"']|"[^"]*"|'[^']*')+)(?:\s+|$)/;
/** A quoted text may have options after it, as in a shell. */
const QUOTED = /^("[^"]*"|'[^']*')(?:\s+(?=-)|$)/;

const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");

export function parseArguments(line: string, { names = 0, options = [], switches = [] }: Grammar): Arguments {
  const parsed: Arguments = { names: [], text: "", options: {} };
  let rest = line.trim();

  function word(): string {
    const [whole, text] = WORD.exec(rest) ?? [];
    if (whole === undefined || text === undefined) throw new UsageError(`A quote is not closed in: ${rest}`);
    rest = rest.slice(whole.length);
    return unquoted(text);
  }

  function valueOf(option: string, attached: string | undefined): string {
    if (switches.includes(option) && attached === undefined) return "";
    if (!options.includes(option)) {
      throw new UsageError(`There is no option ${option} here${suggest(option, [...options, ...switches])}`);
    }
    if (attached === undefined && rest === "") throw new UsageError(`${option} needs a value.`);
    return attached ?? word();
  }

  while (rest !== "") {
    if (/^--?[a-z]/.test(rest)) {
      const [option = "", attached] = word().split(/=(.*)/s);
      (parsed.options[option] ??= []).push(valueOf(option, attached));
    } else if (parsed.names.length < names) parsed.names.push(word());
    else if (parsed.text !== "") throw new UsageError(`Only options may follow a quoted text, not: ${rest}`);
    else if (QUOTED.test(rest)) parsed.text = word();
    else [parsed.text, rest] = [rest, ""];
  }
  return parsed;
}
