// The end of a run: its result, and what to do next.
import type { Ledger } from "../journal/folds/ledger.ts";
import type { RunSummary } from "../journal/folds/summary.ts";
import { nextSteps } from "../journal/words/next-steps.ts";
import { leftToRead } from "../journal/words/proof-text.ts";
import { taskTable } from "../journal/words/task-text.ts";
import { tallyOf, taskRows } from "../journal/words/task-words.ts";
import { formatUsage } from "../journal/words/usage.ts";
import { count, formatDuration } from "../text/format.ts";
import { printable } from "../text/text.ts";
import type { Paint } from "./paint.ts";

const MOST_ROWS = 20;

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
function tasksText({ run, tasks = [] }: RunSummary, paint: Paint): string {
  const rows = taskRows(run, tasks);
  const shown = rows.filter(({ steps }, index) => steps.length > 0 || index < MOST_ROWS);
  const more = rows.length - shown.length;
  return `${taskTable(shown, paint)}${more > 0 ? `… and ${more} more: harness-agent report ${run}\n` : ""}\n`;
}

export function closingText(summary: RunSummary, ledger: Ledger, paint: Paint): string {
  const { status, reason, message, phases, usage, tasks } = summary;
  // A backlog's table speaks for its jobs.
  const isBacklog = ledger.start.onto !== undefined;
  const phase = isBacklog ? undefined : summary.phase;
  const jobs = isBacklog
    ? []
    : phases.filter(({ kind, status: each }) => kind === "job" && each === "accepted");
  const unverified = jobs.filter(({ verified }) => !verified).length;
  const facts = jobs.reduce((sum, job) => sum + job.facts.length, 0);
  const figures = [
    tasks && tallyOf(tasks),
    status === "accepted" && jobs.length > 0 && count(facts, "true fact"),
    unverified > 0 && `${count(unverified, "job")} unverified`,
    formatDuration(ledger.spend.elapsedMs),
    usage.inputTokens + usage.outputTokens > 0 && formatUsage(usage, ledger.spend.knownUsd),
  ];

  const colour = status === "accepted" ? "green" : status === "failed" ? "red" : "yellow";
  const word = status.charAt(0).toUpperCase() + status.slice(1);
  const headline = printable(`${word}${phase ? ` at ${phase}` : ""}${reason ? ` (${reason})` : ""}`);
  const lines = [
    `${paint(colour, paint("bold", headline))} ${paint("dim", `· ${figures.filter(Boolean).join(", ")}`)}`,
  ];
  if (message) lines.push(printable(message));
  const toRead = jobs.flatMap(({ key, proof }) => {
    const paragraphs = proof ? leftToRead(proof, paint) : [];
    return paragraphs.length > 0 && jobs.length > 1
      ? [paint("dim", `From ${printable(key)}:`), ...paragraphs]
      : paragraphs;
  });
  return `\n${tasks ? tasksText(summary, paint) : ""}${toRead.map((paragraph) => `${paragraph}\n\n`).join("")}${[...lines, ...nextSteps(summary, ledger).map(printable)].join("\n")}\n`;
}
