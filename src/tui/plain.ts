// Progress as plain lines, for logs, pipes and terminals alike.
import type { JournalEvent } from "../journal/events/events.ts";
import type { Ledger } from "../journal/folds/ledger.ts";
import type { Line } from "../journal/words/line.ts";
import { linesOf } from "../journal/words/lines.ts";
import { briefLines } from "../journal/words/task-lines.ts";
import { printable } from "../text/text.ts";
import { type Paint, paintFor } from "./paint.ts";

const WRITING = "This job works in place. Until it ends, edits in this folder count as the worker's.";

export const indent = (text: string, prefix: string): string => text.replace(/^(?=.)/gm, prefix);

export function formatLine(
  { tone, text, detail }: Line,
  paint: Paint,
  label = "",
  fold = (whole: string): string => whole,
): string {
  const marks = {
    good: paint("green", "✓ "),
    bad: paint("red", "✗ "),
    warning: paint("yellow", "! "),
    plain: "  ",
    quiet: "  ",
  };
  const said =
    tone === "heading" ? text : label + (tone === "plain" || tone === "quiet" ? paint("dim", text) : text);
  const body = fold(said).replaceAll("\n", "\n    ");
  const head = tone === "heading" ? paint("bold", `▸ ${body}`) : `  ${marks[tone]}${body}`;
  return detail ? `${head}\n${paint("dim", indent(detail, "      "))}\n` : `${head}\n`;
}

/**
 * Parallel jobs interleave, so a line is labelled with its phase unless it names that itself, or stands in an
 * unbroken run beneath that phase's heading. The function must be given each line in order.
 */
export function labeller(paint: Paint): (line: Line, key: string | undefined) => string {
  let current: string | undefined;
  return ({ tone, text }, key) => {
    if (tone === "heading") current = key;
    if (!key || key === current) return "";
    if ([" ", "#"].some((end) => text.startsWith(key + end)) || text.includes(` of ${key}`)) return "";
    current = undefined;
    return paint("dim", `${printable(key)}: `);
  };
}

interface ProgressOptions {
  verbose?: boolean | undefined;
  fold?: (text: string) => string;
  /** The output of a script that fails the run is printed afterwards, as the run's result. */
  resultFollows?: boolean | undefined;
}

export function plainProgress(
  stream: { isTTY?: boolean; write(text: string): unknown },
  { verbose = false, fold, resultFollows = false }: ProgressOptions,
): (event: JournalEvent, ledger: Ledger) => void {
  const paint = paintFor(stream);
  let warned = false;
  /** A failed script's output, which is shown only if the run goes on. */
  let held: { key: string; text: string } | undefined;
  const labelOf = labeller(paint);

  return (event, ledger) => {
    const brief = verbose ? undefined : briefLines(event, ledger);
    const lines = (brief ?? linesOf(event, ledger)).filter(({ tone }) => verbose || tone !== "quiet");
    const { kind, isolate, onto } = ledger.start;
    if (
      !warned &&
      event.type === "job.started" &&
      event.scope.write.length > 0 &&
      kind !== "conversation" &&
      !isolate &&
      !ledger.phases.get(event.key)?.away &&
      !ledger.phases.get(event.key)?.inCopy &&
      !ledger.phases.get(event.key)?.lane
    ) {
      warned = true;
      lines.push({ tone: "plain", text: WRITING });
    }

    const key = "key" in event && (verbose || !onto) ? event.key : undefined;
    const [first] = lines;
    const failed = event.type === "phase.settled" && event.status === "failed" ? event : undefined;
    const isScriptFailure = failed !== undefined && ledger.phases.get(failed.key)?.kind === "script";
    if (held && (ledger.ending || isScriptFailure || (first && !failed))) {
      const isResult = ledger.ending?.status === "failed" && ledger.ending.phase === held.key;
      if (!isResult) stream.write(`${paint("dim", indent(held.text, "      "))}\n`);
      held = undefined;
    }
    if (resultFollows && isScriptFailure && failed.output !== "" && first?.detail) {
      held = { key: failed.key, text: first.detail };
      first.detail = undefined;
    }
    for (const line of lines) {
      stream.write(formatLine(line, paint, line.text === WRITING ? "" : labelOf(line, key), fold));
    }
  };
}
