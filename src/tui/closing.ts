// The end of a run: its result, and what to do next.
import type { Ledger } from "../journal/folds/ledger.ts";
import type { RunSummary } from "../journal/folds/summary.ts";
import { nextSteps } from "../journal/words/next-steps.ts";
import { leftToRead } from "../journal/words/proof-text.ts";
import { taskTable } from "../journal/words/task-text.ts";
import { tallyOf, taskRows } from "../journal/words/task-words.ts";
import {
  describeStatus,
  describeTrust,
  titleOfPoint,
  trustDetail,
  trustTone,
} from "../journal/words/trust-words.ts";
import { formatUsage, hasUsage } from "../journal/words/usage.ts";
import { capitalized, formatDuration } from "../text/format.ts";
import { oneLine, printable } from "../text/text.ts";
import { hang } from "./fold.ts";
import type { Paint } from "./paint.ts";

const MOST_ROWS = 20;
const COLOURS = { good: "green", warning: "yellow", plain: "bold" } as const;

/** What the last phase that did anything gave, for standard output. */
export function resultText({ phases }: RunSummary): string {
  const last = phases.findLast(
    ({ status, attempts, key }) => status === "accepted" && attempts > 0 && !key.includes("@"),
  );
  const discarded = phases.flatMap((phase) => phase.discarded ?? []);
  const first =
    discarded.length > 0
      ? `This removed uncommitted work in ${discarded.join(", ")}. \`harness-agent undo\` brings it back.\n\n`
      : "";
  const text = printable(first + (last?.output ?? "")).trimEnd();
  return text && `${text}\n`;
}

/**
 * The result of a run that failed: the last word of a loop that ran out of rounds, or the output of the
 * script that failed it, such as a review that blocks. On a terminal, progress has shown the second already.
 */
export function failureText(summary: RunSummary, onTerminal: boolean): string {
  const { status, reason, phase, phases } = summary;
  if (reason === "exhausted") return resultText(summary);
  const last = phases.find(({ key }) => key === phase);
  const text =
    status === "failed" && last?.kind === "script" && !onTerminal ? printable(last.output).trimEnd() : "";
  return text && `${text}\n`;
}

/** The rest of a long list would push what needs a person off the screen. */
function tasksText({ run, tasks = [] }: RunSummary, paint: Paint, width: number): string {
  const rows = taskRows(run, tasks);
  const shown = rows.filter(({ steps }, index) => steps.length > 0 || index < MOST_ROWS);
  const more = rows.length - shown.length;
  return `${taskTable(shown, paint, (lead, text) => hang(lead, text, width))}${more > 0 ? `… and ${more} more: harness-agent report ${run}\n` : ""}\n`;
}

/** How it ended, and how far its work was checked. Only work that is proved is green. */
function endingLines(summary: RunSummary, ledger: Ledger, paint: Paint): string[] {
  const { status, reason, message, trust, usage, tasks } = summary;
  const phase = ledger.start.onto ? undefined : summary.phase;
  const figures = [
    tasks && tallyOf(tasks),
    formatDuration(ledger.spend.elapsedMs),
    hasUsage(usage) && formatUsage(usage, ledger.spend.knownUsd),
  ];
  const isAccepted = status === "accepted";
  const words = describeStatus({ status: phase ? `${status} at ${phase}` : status, reason, trust });
  const colour = isAccepted ? COLOURS[trustTone(trust)] : status === "failed" ? "red" : "yellow";
  const headline = paint(colour, paint("bold", printable(capitalized(words))));
  const checked = isAccepted ? capitalized(trustDetail(trust)) : `The work so far · ${describeTrust(trust)}`;
  return [
    `${headline} ${paint("dim", `· ${figures.filter(Boolean).join(", ")}`)}`,
    printable(message ?? ""),
    trust.level === "none" ? "" : checked,
  ].filter(Boolean);
}

/** What a person must still read. A backlog's table has that for each task. */
function paragraphsToRead({ phases, phase: last, trust }: RunSummary, paint: Paint): string[] {
  const jobs = phases.filter(({ kind, status }) => kind === "job" && status === "accepted");
  const ofProofs = jobs.flatMap(({ key, proof }) => {
    const paragraphs = proof ? leftToRead(proof, paint) : [];
    return paragraphs.length > 0 && jobs.length > 1
      ? [paint("dim", `From ${printable(key)}:`), ...paragraphs]
      : paragraphs;
  });
  const shown = new Set(jobs.map(({ key }) => key));
  const others = trust.open
    .filter(({ kind, phase }) =>
      kind === "finding" ? !shown.has(phase) : kind === "claim" || phase !== last,
    )
    .map(
      (point) => `${paint("yellow", oneLine(titleOfPoint(point), 300))}\n  ${oneLine(point.message, 500)}`,
    );
  return [...ofProofs, ...others];
}

export function closingText(summary: RunSummary, ledger: Ledger, paint: Paint, width = Infinity): string {
  const toRead = ledger.start.onto ? [] : paragraphsToRead(summary, paint);
  const lines = [...endingLines(summary, ledger, paint), ...nextSteps(summary, ledger).map(printable)];
  const table = summary.tasks ? tasksText(summary, paint, width) : "";
  return `\n${table}${[...toRead, lines.join("\n")].join("\n\n")}\n`;
}
