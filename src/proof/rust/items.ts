// The items of a Rust file, and which of them are compiled only for tests.
import { type Block, DEEPEST } from "../sides/formats/blocks.ts";
import { type Token, tokensOf } from "./tokens.ts";

export interface Item extends Block {
  /** As in `mod parser` or `fn adds`. */
  name: string;
  line: number;
  inner?: Item[] | undefined;
  /** The value of its `#[path]`. */
  path?: string | undefined;
}

const TEST_ATTRIBUTE = /^((\w+::)*(test|bench)|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)(\(|$)/;
const NAMED = new Set(["fn", "mod", "struct", "enum", "union", "trait", "type", "macro_rules"]);

/** Together they hold all of the text. Nothing if it cannot be read. */
export function itemsOf(source: string): Item[] | undefined {
  const tokens = tokensOf(source);
  return tokens && itemsBetween({ source, tokens }, 0, tokens.length, 0);
}

interface File {
  source: string;
  tokens: Token[];
}

function itemsBetween(file: File, from: number, to: number, depth: number): Item[] {
  const { source, tokens } = file;
  const textAt = (at: number): string => tokens[at]?.text ?? "";
  const endAt = (at: number): number => tokens[at]?.end ?? 0;
  const items: Item[] = [];
  let [at, start, isAllForTests] = [from, endAt(from - 1), false];
  while (at < to) {
    const attributes: string[] = [];
    const isInner = textAt(at) === "#" && textAt(at + 1) === "!";
    while (textAt(at) === "#" && !(isInner && attributes.length > 0)) {
      const opener = at + (textAt(at + 1) === "!" ? 2 : 1);
      const closer = tokens[opener]?.closer;
      if (closer === undefined) break;
      attributes.push(
        tokens
          .slice(opener + 1, closer)
          .map(({ text }) => text)
          .join(""),
      );
      at = closer + 1;
    }
    const { head, body, last } =
      isInner && attributes.length > 0
        ? { head: attributes, last: at - 1, body: undefined }
        : extentOf(tokens, at, to);
    const name = nameOf(head);
    const hasItems = /^(mod |(unsafe )?impl |trait )/.test(name) || (head.at(-1) === "!" && head.length > 1);
    const inner =
      body !== undefined && hasItems && depth < DEEPEST
        ? itemsBetween(file, body + 1, last, depth + 1)
        : undefined;

    const isForTests = attributes.some(needsTest) || inner?.[0]?.name === "cfg(test)";
    if (isInner && isForTests) isAllForTests = true;
    const isTest =
      attributes.some((it) => TEST_ATTRIBUTE.test(it)) ||
      (isForTests && name.startsWith("mod ") && (holdsTest(inner) || /^mod tests?$/.test(name)));
    items.push({
      // Such an item may have a twin for tests, of the same name.
      name: attributes.includes("cfg(not(test))") ? `${name} outside tests` : name,
      side: isTest ? "test" : isForTests || isAllForTests || isOnlyTests(name, inner) ? "helper" : "code",
      text: source.slice(start, endAt(inner && body !== undefined ? body : last)),
      line: tokens[at]?.line ?? 0,
      inner,
      path: attributes.map((it) => /^path="(.*)"$/.exec(it)?.[1]).find(Boolean),
    });
    [at, start] = [last + 1, endAt(last)];
  }
  return [...items, { name: "", side: "code", text: source.slice(start, tokens[to]?.end), line: 0 }];
}

const holdsTest = (items: readonly Item[] = []): boolean => items.some(({ side }) => side === "test");

/** A module or a macro's body with tests and imports, and nothing else. */
const isOnlyTests = (name: string, items: readonly Item[] = []): boolean =>
  !name.includes("impl ") &&
  holdsTest(items) &&
  items.every((item) => item.side !== "code" || item.name === "" || item.name.startsWith("use "));

/** `head` has its tokens outside brackets, up to its body. */
function extentOf(
  tokens: Token[],
  from: number,
  to: number,
): { head: string[]; body?: number; last: number } {
  const head: string[] = [];
  let [endsInSemicolon, angles] = [false, 0];
  for (let at = from; at < to; at++) {
    const { text, closer } = tokens[at] as Token;
    if (text === ";") return { head, last: at };
    if (text === "{" && !endsInSemicolon && angles <= 0) return { head, body: at, last: closer ?? at };
    if (text === "<") angles++;
    if (text === ">" && head.at(-1) !== "-") angles--;
    if ((text === "=" && angles === 0) || (text === "use" && !head.includes("fn"))) endsInSemicolon = true;
    head.push(text);
    // The names in a group tell one import from another.
    if (closer !== undefined && text === "{") {
      head.push(
        tokens
          .slice(at + 1, closer)
          .map((it) => it.text)
          .join(""),
      );
    }
    at = closer ?? at;
  }
  return { head, last: to - 1 };
}

function nameOf(head: readonly string[]): string {
  const words = head.slice(head[0] === "pub" ? (head[1] === "(" ? 2 : 1) : 0);
  const at = words.slice(0, 5).findIndex((word) => NAMED.has(word));
  if (at !== -1 && !words.slice(0, at).includes(":")) {
    return `${words[at]} ${words[at + (words[at] === "macro_rules" ? 2 : 1)]}`;
  }
  return (/^(const|static)$/.test(words[0] ?? "") ? words.slice(0, words.indexOf(":")) : words).join(" ");
}

/** Whether a `cfg` attribute can hold only in a build for tests. */
function needsTest(attribute: string): boolean {
  if (!attribute.startsWith("cfg(")) return false;
  const open: { operator: string; operands: boolean[] }[] = [{ operator: "", operands: [] }];
  for (const [token] of attribute.matchAll(/\w+\(|\w+(?:="[^"]*")?|\)/g)) {
    if (token.endsWith("(")) open.push({ operator: token, operands: [] });
    else if (token !== ")") open.at(-1)?.operands.push(token === "test");
    else {
      const { operator, operands = [] } = open.pop() ?? {};
      const needs =
        operator !== "not(" && operands.includes(true) && (operator !== "any(" || !operands.includes(false));
      open.at(-1)?.operands.push(needs);
    }
  }
  return open[0]?.operands[0] === true;
}
