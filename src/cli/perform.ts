// Runs something at the command line: signals in, progress and the result out.
import type { Ledger } from "../journal/folds/ledger.ts";
import type { RunSummary } from "../journal/folds/summary.ts";
import { EXIT_CODES } from "../runtime/config/exit-codes.ts";
import type { Host } from "../runtime/plan/host.ts";
import { printable } from "../text/text.ts";
import { closingText, failureText, resultText } from "../tui/closing.ts";
import { askingPerson, describeApproval } from "../tui/dialog/person.ts";
import { plainAsk } from "../tui/dialog/plain-ask.ts";
import type { RunView } from "../tui/live/live-view.ts";
import { paintFor } from "../tui/paint.ts";
import { plainProgress } from "../tui/plain.ts";
import { canDraw } from "../tui/screen/support.ts";
import type { RunFlags } from "./options.ts";
import { keepHeapSmall } from "./small-heap.ts";

/** Aborts on the first Ctrl-C, so that the run stops in good order. A second ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (controller.signal.aborted && signal === "SIGINT") process.exit(EXIT_CODES.interrupted);
      controller.abort();
    });
  }
  return controller.signal;
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) process.stderr.write(`${printable(warning)}\n`);
}

function plainView(flags: RunFlags, runId: () => string): RunView {
  const paint = paintFor(process.stderr);
  const unattended: RunView["person"] = (request) => {
    if (request.reason === "approval") {
      process.stderr.write(describeApproval(request, runId(), paint));
    }
    return Promise.resolve(undefined);
  };
  return {
    onEvent: plainProgress(process.stderr, { ...flags, resultFollows: !flags.json && !process.stdout.isTTY }),
    person: process.stdin.isTTY && process.stderr.isTTY ? askingPerson(plainAsk, runId, paint) : unattended,
  };
}

function printResult(summary: RunSummary): void {
  const { isTTY } = process.stdout;
  const text = summary.status === "accepted" ? resultText(summary) : failureText(summary, isTTY);
  process.stdout.write(text && isTTY && summary.status === "accepted" ? `\n${text}` : text);
}

export async function perform(
  flags: RunFlags,
  work: (host: Host) => Promise<RunSummary>,
): Promise<RunSummary> {
  keepHeapSmall();
  const paint = paintFor(process.stderr);
  const signal = interruption();
  const warnings: string[] = [];
  const seen: { ledger?: Ledger } = {};
  // A CI service may provide a terminal, but it keeps every frame in its log.
  const { onEvent, close, ...view } =
    canDraw() && !process.env.CI
      ? (await import("../tui/live/live-view.ts")).openLiveView(signal, flags.verbose)
      : plainView(flags, () => seen.ledger?.start.run ?? "");

  const summary = await work({
    ...view,
    signal,
    warn: (message) => warnings.push(message),
    onEvent(event, ledger) {
      seen.ledger = ledger;
      onEvent(event, ledger);
    },
  }).finally(close);

  printWarnings(warnings);
  if (flags.json) printJson(summary);
  else if (!seen.ledger?.start.onto) printResult(summary);
  process.stderr.write(
    seen.ledger
      ? closingText(summary, seen.ledger, paint, process.stderr.columns || Infinity)
      : `Run ${summary.run} was accepted already.\n`,
  );
  process.exitCode = EXIT_CODES[summary.status];
  return summary;
}
