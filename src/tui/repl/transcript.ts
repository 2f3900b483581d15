// A conversation as it reads: a fold over its journal, with the model's draft between the events.
import type { EventOf, JournalEvent } from "../../journal/events/events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { summarizePhase } from "../../journal/folds/summary.ts";
import { linesOf } from "../../journal/words/lines.ts";
import { count } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { lastBlock } from "../../verify/block/last-block.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { fold } from "../fold.ts";
import { MarkdownStream } from "../markdown/stream.ts";
import { formatLine, indent, labeller } from "../plain.ts";
import type { Printer } from "./printer.ts";
import type { Surface } from "./surface.ts";
import { verdictOf } from "./verdict.ts";

/** The key of a turn, and not of a job that the turn handed out. */
const isTurn = (key: string): boolean => !key.includes("/");

export class Transcript {
  readonly #surface: Surface;
  readonly #printer: Printer;
  readonly #labelOf: ReturnType<typeof labeller>;
  readonly #billed = new Set<string>();
  #draft: MarkdownStream | undefined;

  constructor(surface: Surface, printer: Printer) {
    this.#surface = surface;
    this.#printer = printer;
    this.#labelOf = labeller(surface.paint);
  }

  stream(key: string, delta: string): void {
    if (isTurn(key)) this.#printer.answer((this.#draft ??= this.#markdown()).push(delta));
  }

  /** The end of the answer so far, which is not printed yet. */
  preview(): string[] {
    const rows = (this.#draft?.preview() ?? []).map((row) => `  ${row}`);
    return rows.length > 0 && !this.#printer.inAnswer ? ["", ...rows] : rows;
  }

  add(event: JournalEvent, ledger: Ledger): void {
    if (event.type === "worker.started") {
      // Who pays is said once, and the model is in the status line.
      if (event.billing === undefined || this.#billed.has(event.billing)) return;
      this.#billed.add(event.billing);
    }
    if ("key" in event && !isTurn(event.key)) return this.#handedOut(event, ledger);
    const { paint, width } = this.#surface;
    switch (event.type) {
      case "worker.said":
        return this.say(event.text);
      case "attempt.answered":
        if (!this.#printer.inAnswer) this.say(wordsOf(event.answer));
        return this.#printer.lines(linesOf(event, ledger));
      case "tool.started":
        return this.#printer.show(this.#call(event));
      case "agent.returned":
        if (event.status === "failed") {
          this.#printer.note(paint("red", `    ${oneLine(event.text, width() - 5)}\n`));
        }
        return;
      case "agent.compacted":
        return this.#printer.lines([
          { tone: "plain", text: `Compacted to ${count(event.context.used, "token")}.` },
        ]);
      // The last verdict waits for the turn's diff.
      case "attempt.judged":
        if (event.faults.length > 0) this.#printer.lines(linesOf(event, ledger));
        return;
      case "attempt.started":
      case "turn.stopped":
      case "phase.settled":
        return;
      // A draft that was cut short or withdrawn stays as far as it came.
      case "attempt.stopped":
      case "worker.notice":
        if (this.#draft) this.say("");
        return this.#printer.lines(linesOf(event, ledger));
      default:
        return this.#printer.lines(linesOf(event, ledger));
    }
  }

  /** As `add`, for an event of an earlier day. Its turn's diff is not shown again. */
  replay(event: JournalEvent, ledger: Ledger): void {
    if (event.type === "message.received") this.#printer.echo(event.text);
    this.add(event, ledger);
    const turn = "key" in event && isTurn(event.key) ? ledger.phases.get(event.key) : undefined;
    const ending = turn?.stop ?? turn?.history.findLast(({ type }) => type === "phase.settled");
    if (turn && ending === event) this.#printer.lines(verdictOf(summarizePhase(ledger, turn), ledger));
  }

  /** An answer in Markdown. If a draft is open, it has shown this text already. */
  say(text: string): void {
    const stream = this.#draft ?? this.#markdown();
    this.#printer.answer([...(this.#draft ? [] : stream.push(text)), ...stream.end()]);
    this.#draft = undefined;
  }

  #markdown(): MarkdownStream {
    const { paint, width } = this.#surface;
    const env = { ...process.env };
    return new MarkdownStream({ paint, width: () => width() - 2, mask: (line) => maskByLine(line, env) });
  }

  #call({ name, summary }: EventOf<"tool.started">): string {
    const { paint, width } = this.#surface;
    const room = Math.max(10, width() - name.length - 6);
    return `${paint("cyan", "•")} ${oneLine(name)} ${paint("dim", oneLine(summary, room))}`;
  }

  /** Its tool calls show in the live tree, and its verdicts stay here. */
  #handedOut(event: JournalEvent & { key: string }, ledger: Ledger): void {
    const { paint, width, verbose } = this.#surface;
    const turn = event.key.slice(0, event.key.indexOf("/") + 1);
    for (const whole of linesOf(event, ledger)) {
      if (!verbose && (whole.tone === "quiet" || event.type === "tool.started")) continue;
      const line = { ...whole, text: whole.text.replace(turn, "") };
      const label = this.#labelOf(line, event.key.slice(turn.length));
      const text = formatLine(line, paint, label, (each) => fold(each, width() - 10));
      this.#printer.note(indent(text, paint("dim", "    │ ")));
    }
  }
}

/** An answer that is nothing but its block still says what was done. */
function wordsOf(answer: string): string {
  const read = lastBlock(answer);
  return read.text || ("block" in read ? read.block.currentWork : "");
}
