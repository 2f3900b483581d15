import type { Finding, Proof } from "../journal/events/proof.ts";
import { workerSays } from "../journal/words/worker-says.ts";
import { describeProof, evidenceOf, firstFew, subjectOf } from "../journal/words/proof-words.ts";
import { printable } from "../text/text.ts";
import { fenceFor, quote } from "./markdown-cells.ts";

const MOST_LISTED = 50;

function block(lines: readonly string[], language: string): string[] {
  const text = printable(lines.join("\n"));
  return lines.length > 0 ? [`${fenceFor(text, 3)}${language}\n${text}\n${fenceFor(text, 3)}`] : [];
}

function findingParts(finding: Finding): string[] {
  const { tests, failure, diff } = evidenceOf(finding);
  const subject = subjectOf(finding);
  const why = finding.why ? [workerSays(finding.why)] : [];
  return [
    `**${finding.code}** (${finding.level})${subject && ` ${quote(subject)}`}`,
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
          firstFew(items.map(quote), MOST_LISTED)
            .map((item) => `- ${item}`)
            .join("\n"),
        ]
      : [];
  const more = findings.length - MOST_LISTED;
  const parts = [
    `${heading} ${describeProof(proof)}`,
    `Tested with ${quote(command)}.`,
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
