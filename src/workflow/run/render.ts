// Fills in the kinds of value that phases' keys have.
import { literalGlob } from "../../paths/glob.ts";
import { formatList } from "../../text/format.ts";
import { within } from "../../workspace/scope.ts";
import type { CommandSource, Template } from "../model.ts";
import { isComputed, renderText, renderValue } from "../values/template.ts";
import { memberOf, type Names, textOf, Unknown, ValueError } from "../values/value.ts";
import type { Frame } from "./frame.ts";
import type { Site } from "./stage.ts";

/** A computed `write` reaches outside its group's. */
export class ScopeError extends ValueError {}

/** An item that is wholly one `{{ }}` and gives a list stands for all of that list's items. */
export async function renderList(templates: readonly Template[], names: Names): Promise<string[]> {
  const items: string[] = [];
  for (const template of templates) items.push(...[await renderValue(template, names)].flat().map(textOf));
  return items;
}

export const renderWords = async (templates: readonly Template[], names: Names): Promise<string[]> =>
  (await renderList(templates, names)).filter((word) => word.trim() !== "");

export async function renderOptional(
  template: Template | undefined,
  names: Names,
): Promise<string | undefined> {
  return template === undefined ? undefined : (await renderText(template, names)) || undefined;
}

export async function renderEnv(
  env: Record<string, Template>,
  names: Names,
): Promise<Record<string, string>> {
  const entries: [string, string][] = [];
  for (const [name, template] of Object.entries(env)) entries.push([name, await renderText(template, names)]);
  return Object.fromEntries(entries);
}

export async function renderCommand(source: CommandSource, names: Names): Promise<string | string[]> {
  if ("shell" in source) return source.shell;
  if ("argv" in source) {
    const argv = await renderList(source.argv, names);
    if (!argv[0]) throw new ValueError(`The command ${JSON.stringify(source.argv)} names no program.`);
    return argv;
  }
  const command = memberOf(names("inputs"), source.input);
  // A shell given nothing exits with 0, which would pass for a check.
  if (command === null) {
    throw new ValueError(
      `The input ${source.input} holds no command. Give it with -i ${source.input}=COMMAND.`,
    );
  }
  return textOf(command);
}

export async function renderWrite(
  templates: readonly Template[],
  { names, bounds, stage }: Frame,
  site: Site,
): Promise<string[]> {
  const write: string[] = [];
  const computed: string[] = [];
  for (const template of templates) {
    if (!isComputed(template)) {
      write.push(template);
      continue;
    }
    const values = await renderWords([template], names);
    if (stage.rehearsal && values.some((value) => Unknown.marks(value))) {
      write.push(...values);
      continue;
    }
    const globs = values.map((value) =>
      site.isFile(value) || !/^!|[*?{]/.test(value) ? literalGlob(value) : value,
    );
    computed.push(...globs);
    write.push(...globs);
  }

  // An exclusion narrows every item, wherever in the list it stands.
  const exclusions = write.filter((glob) => glob.startsWith("!"));
  for (const bound of bounds) {
    const outside = within([...computed, ...exclusions], bound);
    if (outside.length > 0) {
      throw new ScopeError(
        `The computed write ${formatList(outside)} is not within its group's: ${bound.join(", ")}.`,
      );
    }
  }
  return write;
}
