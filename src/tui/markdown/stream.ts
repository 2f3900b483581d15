// Markdown that is still arriving. A line is rendered once, when it is whole, and never looked at again.
import { printable } from "../../text/text.ts";
import type { Paint } from "../paint.ts";
import { renderProse } from "./prose.ts";
import { renderTable } from "./table.ts";

const [OPEN, CLOSE] = ["<HK_RESULT>", "</HK_RESULT>"];
const BLOCK_START = /<HK_RESULT>\s*($|\{|```)/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
/** How much of an unfinished line is previewed. */
const PREVIEW = 2000;

export interface Page {
  paint: Paint;
  width(): number;
  /** Hides secrets, which the journal has had no chance to do in a draft. */
  mask(text: string): string;
}

/** The result block is left out: the verdict that follows says what became of it. */
export class MarkdownStream {
  readonly #page: Page;
  #partial = "";
  #fence: string | undefined;
  #table: string[] = [];
  #inBlock = false;
  /** Blank lines wait for text to follow them, and count as one. */
  #gap = false;
  #begun = false;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Returns the rows that this text completes. */
  push(text: string): string[] {
    const lines = text.split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop() ?? "";
    return lines.flatMap((line) => this.#take(this.#safe(line)));
  }

  /** Returns the rows that are left. */
  end(): string[] {
    return [...this.push("\n"), ...this.#endTable()];
  }

  /** What has arrived and is not whole yet, as it would look so far. */
  preview(): string[] {
    if (this.#inBlock) return [];
    const line = this.#safe(this.#partial.slice(-PREVIEW));
    const tag = line.lastIndexOf("<");
    const text = line.slice(0, tag !== -1 && OPEN.startsWith(line.slice(tag)) ? tag : undefined);
    const shown = FENCE.test(text) ? "" : (text.split(BLOCK_START)[0] ?? "");
    const rows = [...this.#table.slice(-10), ...(shown ? this.#render(shown) : [])];
    return this.#gap && rows.length > 0 ? ["", ...rows] : rows;
  }

  #safe(line: string): string {
    return printable(this.#page.mask(line)).trimEnd();
  }

  #take(line: string): string[] {
    const start = this.#inBlock ? 0 : line.search(BLOCK_START);
    if (start !== -1) {
      const close = line.lastIndexOf(CLOSE);
      this.#inBlock = close < start;
      const rest = line.slice(0, start) + (this.#inBlock ? "" : line.slice(close + CLOSE.length));
      return rest.trim() === "" ? [] : this.#spaced(this.#render(rest));
    }
    if (!this.#fence && line.startsWith("|")) {
      this.#table.push(line);
      return [];
    }

    const table = this.#endTable();
    const fence = FENCE.exec(line)?.[1];
    if (fence && !this.#fence) this.#fence = fence;
    else if (this.#fence && fence === line.trim() && fence.startsWith(this.#fence)) this.#fence = undefined;
    else if (line === "" && !this.#fence) this.#gap = this.#begun;
    else return [...table, ...this.#spaced(this.#render(line))];
    return table;
  }

  /** Code is not folded, so that it can be copied. */
  #render(line: string): string[] {
    const { paint } = this.#page;
    return this.#fence ? [`  ${paint("cyan", line)}`] : renderProse(line, this.#page.width(), paint);
  }

  #endTable(): string[] {
    const lines = this.#table.splice(0);
    if (lines.length === 0) return [];
    const table = renderTable(lines, this.#page.width(), this.#page.paint);
    return this.#spaced(table ?? lines.flatMap((line) => this.#render(line)));
  }

  #spaced(rows: string[]): string[] {
    const spaced = this.#gap ? ["", ...rows] : rows;
    [this.#gap, this.#begun] = [false, true];
    return spaced;
  }
}
