// What a run's commits say.
import type { EventOf } from "../../journal/events/events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { excerpt } from "../../text/format.ts";
import { shortened } from "../../text/text.ts";
import { commitMessage } from "../../workspace/repository/commit-message.ts";

const LONGEST_SUBJECT = 72;
const LONGEST_PART = 4000;

const keyOf = (line: string): string | undefined => /^([\w-]+): \S/.exec(line)?.[1];

/** Nothing if the text has only one paragraph, since that is its subject. */
const lastParagraph = (text: string): string[] =>
  text
    .trim()
    .split(/\n\s*\n/)
    .slice(1)
    .at(-1)
    ?.split("\n") ?? [];

/** For a `commit` phase. Only the trailers that its template spells out are trailers: a value cannot add one. */
export function phaseCommitMessage(run: string, template: string, rendered: string): string {
  const keys = lastParagraph(template).map(keyOf);
  const ending = lastParagraph(rendered);
  const isAsWritten =
    keys.length === ending.length && ending.every((line, at) => keys[at] && keyOf(line) === keys[at]);
  const trailers = isAsWritten ? ending : [];
  const [subject = "", ...body] = rendered
    .trim()
    .split("\n")
    .slice(0, -trailers.length || undefined);
  return commitMessage({ run, subject, body: body.join("\n"), trailers });
}

/** For an isolated run's result: its task, and the summary of the last job that changed a file. */
export function resultCommitMessage({ start, phases }: Ledger): string {
  const task = taskOf(start);
  const firstLine = (task.split("\n")[0] ?? "").replace(/^#+\s+/, "").trim();
  const subject = firstLine.length > LONGEST_SUBJECT ? shortened(firstLine, LONGEST_SUBJECT - 1) : firstLine;
  const summary = [...phases.values()].findLast(
    ({ kind, outcome }) => kind === "job" && outcome?.status === "accepted" && outcome.changed.length > 0,
  )?.outcome?.output;
  const body = [subject === task ? "" : task, summary ?? ""].map((part) => excerpt(part, LONGEST_PART));
  return commitMessage({ run: start.run, subject, body: body.filter(Boolean).join("\n\n") });
}

function taskOf({ inputs: { task }, workflow }: EventOf<"run.started">): string {
  return (typeof task === "string" && task.trim()) || `Run the workflow ${workflow}`;
}
