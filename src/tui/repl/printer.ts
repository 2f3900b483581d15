// Lays out what the REPL prints: margins, folding, and the blank lines between kinds of text.
import type { Line } from "../../journal/words/line.ts";
import { count } from "../../text/format.ts";
import { oneLine, printable, shortened } from "../../text/text.ts";
import { fold, hang } from "../fold.ts";
import { formatLine, indent } from "../plain.ts";
import type { Surface } from "./surface.ts";

const MOST_ECHOED_LINES = 8;
/** With less room than this beside the terms, a meaning goes beneath its term. */
const LEAST_MEANING_WIDTH = 30;

export class Printer {
  readonly #surface: Surface;
  /** What was printed last. A change of kind gets a blank line. */
  #last: "answer" | "other" | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  /** Nothing has been printed since the latest rows of an answer. */
  get inAnswer(): boolean {
    return this.#last === "answer";
  }

  /** What the person said. */
  echo(text: string): void {
    const { paint, print, width } = this.#surface;
    const lines = printable(text).trim().split("\n");
    const rows = lines
      .slice(0, MOST_ECHOED_LINES)
      .flatMap((line, index) => hang(index === 0 ? "› " : "  ", shortened(line, 1000), width()));
    const rest = lines.length - MOST_ECHOED_LINES;
    const more = rest > 0 ? paint("dim", `  … ${count(rest, "more line")}\n`) : "";
    print(`\n${paint("bold", rows.join("\n"))}\n${more}`);
    this.#last = undefined;
  }

  /** Rendered rows of a model's answer. */
  answer(rows: readonly string[]): void {
    if (rows.length === 0) return;
    this.#surface.print(`${this.inAnswer ? "" : "\n"}${indent(rows.join("\n"), "  ")}\n`);
    this.#last = "answer";
  }

  /** Anything but an answer, in whole lines that are safe to print. */
  note(text: string): void {
    this.#surface.print(this.#last === "other" ? text : `\n${text}`);
    this.#last = "other";
  }

  /** As `note`, inside the margin. */
  show(text: string): void {
    this.note(`${indent(text.trimEnd(), "  ")}\n`);
  }

  /** A command's reply. Anything may be in `text`. */
  say(text: string): void {
    this.note(`${this.#folded(text)}\n`);
  }

  complain(text: string): void {
    this.#surface.complain(`\n${this.#surface.paint("red", this.#folded(text))}\n`);
  }

  /** Terms, each with its meaning. */
  define(rows: readonly [term: string, meaning: string][]): void {
    const room = this.#surface.width() - 2;
    const margin = Math.max(...rows.map(([term]) => term.length)) + 2;
    const lines = rows.flatMap(([term, meaning]) => {
      const [lead, text] = [
        this.#surface.paint("cyan", printable(term).padEnd(margin)),
        oneLine(meaning, 300),
      ];
      return room - margin < LEAST_MEANING_WIDTH ? [lead, ...hang("  ", text, room)] : hang(lead, text, room);
    });
    this.show(lines.join("\n"));
  }

  lines(lines: readonly Line[]): void {
    const { paint, width, verbose } = this.#surface;
    for (const line of lines) {
      if (!verbose && line.tone === "quiet") continue;
      this.note(formatLine(line, paint, "", (text) => fold(text, width() - 4)));
    }
  }

  #folded(text: string): string {
    return printable(text)
      .trimEnd()
      .split("\n")
      .flatMap((line) => hang(`  ${/^ */.exec(line)?.[0]}`, line.trimStart(), this.#surface.width()))
      .join("\n");
  }
}
