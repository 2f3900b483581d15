import type { Finding, Proof } from "../journal/events/proof.ts";
import { describeProof, evidenceOf, firstFew, subjectOf } from "../journal/words/proof-words.ts";
import { oneLine, printable } from "../text/text.ts";

const MOST_LISTED = 50;

/** A fence that is longer than any run of backticks in the text, so that the text stays text. */
const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

function code(words: string): string {
  const text = oneLine(words, 400);
  return `${fenceFor(text, 1)} ${text} ${fenceFor(text, 1)}`;
}

function block(lines: readonly string[], language: string): string[] {
  const text = printable(lines.join("\n"));
  return lines.length > 0 ? [`${fenceFor(text, 3)}${language}\n${text}\n${fenceFor(text, 3)}`] : [];
}

function findingParts(finding: Finding): string[] {
  const { tests, failure, diff } = evidenceOf(finding);
  const subject = subjectOf(finding);
  const why = finding.why ? [`The worker says: ${finding.why}`] : [];
  return [
    `**${finding.code}** (${finding.level})${subject && ` ${code(subject)}`}`,
    ...block([finding.message, ...why, ...tests.map((test) => `  ${test}`), ...failure], "text"),
    ...block(diff, "diff"),
  ];
}

/** `heading` is the marks of its title, such as `##`. */
export function proofMarkdown(proof: Proof, heading = "##"): string {
  const { command, fixed, edited, marks, findings } = proof;
  const list = (title: string, items: string[]): string[] =>
    items.length > 0
      ? [
          `**${title}**`,
          firstFew(items.map(code), MOST_LISTED)
            .map((item) => `- ${item}`)
            .join("\n"),
        ]
      : [];
  const more = findings.length - MOST_LISTED;
  const parts = [
    `${heading} ${describeProof(proof)}`,
    `Tested with ${code(command)}.`,
    ...findings.slice(0, MOST_LISTED).flatMap(findingParts),
    ...(more > 0 ? [`${more} more findings are in the JSON.`] : []),
    ...list("Fixed by the change", fixed),
    ...list(
      "Edited tests",
      edited.map(({ test }) => test),
    ),
    ...list(
      "Placeholders, and checkers switched off",
      marks.map(({ file, line, text }) => `${file}:${line} ${text}`),
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}
