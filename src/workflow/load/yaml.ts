// YAML text to JSON, with the place of every value.
import { Composer, type CST, Lexer, Parser, type YAMLError } from "yaml";
import type { Json } from "../model.ts";
import type { Findings } from "./diagnostic.ts";
import { SourceFile, YamlPosition } from "./yaml-position.ts";
import { MAX_DEPTH, TOO_DEEP, valueOf } from "./yaml-values.ts";

/** Undefined when the text has faults that make its values meaningless. */
export function parseYaml(
  path: string,
  text: string,
  findings: Findings,
): { value: Json; place: YamlPosition } | undefined {
  const file = new SourceFile(path, text, findings);
  const tokens = tokensOf(file);
  if (!tokens) return undefined;
  // `valueOf` finds repeated keys, without comparing each with every other.
  const [document, second] = new Composer({ uniqueKeys: false, schema: "core" }).compose(
    tokens,
    true,
    text.length,
  );
  if (!document) return undefined;
  if (second) file.error(second.range[0], "a second YAML document starts here; a file holds one");

  // Later faults on a line follow from its first.
  const lines = new Set<number>();
  for (const error of document.errors) {
    const { line } = file.positionOf(error.pos[0]);
    if (!lines.has(line)) file.error(error.pos[0], syntaxMessage(error, text));
    lines.add(line);
  }
  const value = second || lines.size > 0 ? undefined : valueOf(document.contents, file);
  return value === undefined
    ? undefined
    : { value, place: new YamlPosition(file, document.contents ?? undefined) };
}

/** Gives up early on nesting that would take gigabytes to parse. */
function tokensOf(file: SourceFile): CST.Token[] | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(file.text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= 2 * MAX_DEPTH) continue;
    file.error(parser.offset, TOO_DEEP);
    return undefined;
  }
  return [...tokens, ...parser.end()];
}

function syntaxMessage({ code, message, pos }: YAMLError, text: string): string {
  const [here = "", next = ""] = text.slice(text.lastIndexOf("\n", pos[0]) + 1, pos[0] + 1000).split("\n");
  if (here.startsWith("```")) return "this is a Markdown code fence, not YAML; remove it";
  if (/^ *\t/m.test(`${here}\n${next}`)) return "YAML is indented with spaces, and there is a tab here";
  if (/(^ *|[:-])\u00A0/.test(here)) {
    return "this line has a no-break space (U+00A0) where YAML needs a plain one";
  }
  if (code === "BLOCK_AS_IMPLICIT_KEY") return `${message}; a value with ": " in it needs quotes`;
  const line = text.slice(text.lastIndexOf("\n", pos[0]) + 1, pos[1] + 1);
  if (/[:[,-] *!/.test(line)) {
    return `${message}; a value that starts with "!" is a YAML tag unless it has quotes`;
  }
  return /[:[,-] *\{[{%]/.test(line) ? `${message}; a value that starts with "{{" needs quotes` : message;
}
