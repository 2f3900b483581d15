// A Markdown list: each item at the top level is a task.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { lineCounter } from "../../../text/text.ts";
import { type Entry, refuse } from "./entry.ts";
import { frontMatterOf } from "./front-matter.ts";

const MARKER = /^[ \t]*(?:[-*+]|\d+[.)])\s*/;
const CHECKBOX = /^\[\s*([xX✓✔/~>?!-]?)\s*\](?![([:])\s*/;
const STRUCK_OUT = /^~~[^~]+~~\s*$/;
/** What people type for an item, and Markdown reads as prose. */
const NOT_QUITE_AN_ITEM = /^(?:[•◦▪‣–—]\s|[-+*]\u00A0|\d+[.)]\u00A0|[-+]\p{L}|[-+*]?\[[ xX]?\] )/mu;

interface Item {
  place: string;
  indent: number;
  headings: string[];
  /** Its first line, without the list's marker. */
  line: string;
  under: string;
}

export function fromMarkdown(source: string, text: string): Entry[] {
  const entries: Entry[] = [];
  for (const { place, headings, line, under } of itemsOf(source, text)) {
    const [box = "", mark = ""] = CHECKBOX.exec(line) ?? [];
    const title = line.slice(box.length);
    if (/[xX✓✔]/.test(mark) || STRUCK_OUT.test(title) || (title + under).trim() === "") continue;
    if (mark) {
      refuse(
        place,
        `[${mark}] may mean done or not done; write [x] to skip this task, or [ ] to have it done`,
      );
    }

    const context = headings.length > 0 ? `Listed under: ${headings.join(" > ")}` : "";
    const body = [dedented(under).trimEnd(), context].filter(Boolean).join("\n\n");
    entries.push({ place, value: title ? { title, body } : body });
  }
  return entries;
}

function itemsOf(source: string, text: string): Item[] {
  const lineAt = lineCounter(text);
  const items: Item[] = [];
  let headings: Tokens.Heading[] = [];
  let last: Item | undefined;
  let offset = frontMatterOf(text)?.end ?? 0;

  for (const block of new TopLevelLexer().blocks(text.slice(offset))) {
    const start = Math.max(offset, text.indexOf(block.raw.trimEnd(), offset));
    offset = start + block.raw.trimEnd().length;
    if (block.type === "space") continue;
    // Markdown wants three spaces under `1.`, where people often type two.
    if (last && indentOf(block.raw) > last.indent + 1) {
      last.under += `\n\n${block.raw.trimEnd()}`;
      continue;
    }
    last = undefined;
    if (block.type === "heading") headings = [...headings.filter(({ depth }) => depth < block.depth), block];

    const stray = (block.type === "paragraph" || block.type === "list") && NOT_QUITE_AN_ITEM.exec(block.raw);
    if (stray) {
      const place = `${source}:${lineAt(start + stray.index)}`;
      refuse(place, 'this is not a Markdown list item; start it with "-" and a plain space');
    }
    if (block.type !== "list") continue;
    let at = start;
    for (const { raw } of block.items) {
      const [line = "", ...under] = raw.trimEnd().split("\n");
      at = Math.max(at, text.indexOf(line, at));
      const item = {
        place: `${source}:${lineAt(at)}`,
        indent: indentOf(line),
        headings: headings.map((heading) => heading.text),
        line: line.replace(MARKER, ""),
        under: under.join("\n"),
      };
      at += raw.trimEnd().length;
      if (last && item.indent > last.indent + 1) last.under += `\n${raw.trimEnd()}`;
      else items.push((last = item));
    }
  }
  return items;
}

/** Leaves what is inside a block unread. Nothing here needs it, and reading it can take minutes. */
class TopLevelLexer extends Lexer {
  override blockTokens<Found extends Token[]>(_inner: string, tokens: Found): Found {
    return tokens;
  }

  blocks(text: string): MarkedToken[] {
    return super.blockTokens(text, []) as MarkedToken[];
  }
}

const indentOf = (line: string): number => (/^[ \t]*/.exec(line)?.[0] ?? "").replaceAll("\t", "    ").length;

/** Without the indentation of its first line. */
function dedented(text: string): string {
  const lines = text.replace(/^\s*\n/, "").split("\n");
  const margin = /^[ \t]*/.exec(lines[0] ?? "")?.[0] ?? "";
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line)).join("\n");
}
