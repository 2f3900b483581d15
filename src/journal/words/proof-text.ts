import type { Finding, Proof } from "../events/proof.ts";
import { workerSays } from "./worker-says.ts";
import { describeProof, evidenceOf, firstFew, titleOf } from "./proof-words.ts";
import { printable, shortened } from "../../text/text.ts";

type Paint = (style: "red" | "green" | "yellow" | "dim" | "bold", text: string) => string;

const MOST_FINDINGS = 30;
const MOST_LISTED = 20;
const COLOURS = { error: "red", fails: "red", look: "yellow", note: "dim", holds: "green" } as const;

const shown = (text: string): string => shortened(printable(text), 400);

function findingLines(finding: Finding, paint: Paint): string[] {
  const { tests, failure, diff } = evidenceOf(finding);
  const inColour = (line: string): string =>
    paint(line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim", line);
  const body = [
    printable(finding.message),
    ...(finding.why ? [workerSays(shown(finding.why))] : []),
    ...tests.map((test) => `  ${shown(test)}`),
    ...failure.map((line) => paint("dim", `│ ${shown(line)}`)),
    ...diff.map((line) => inColour(shown(line))),
  ];
  return [
    paint(COLOURS[finding.level], shown(`${finding.level === "note" ? "Note: " : ""}${titleOf(finding)}`)),
    ...body.map((line) => `  ${line}`),
  ];
}

/** All of a proof but its verdict, in paragraphs. */
function proofParagraphs({ fixed, edited, marks, findings }: Proof, paint: Paint): string[] {
  const list = (title: string, items: string[]): string[][] =>
    items.length > 0
      ? [[paint("bold", title), ...firstFew(items, MOST_LISTED).map((item) => `  ${shown(item)}`)]]
      : [];
  const more = findings.length - MOST_FINDINGS;
  return [
    ...list("Fixed by the change", fixed),
    ...list(
      "Edited tests",
      edited.map(({ test, file, line }) => `${file}:${line}${test.slice(file.length)}`),
    ),
    ...list(
      "Placeholders, and checkers switched off",
      marks.map(({ file, line, text }) => `${file}:${line}  ${text}`),
    ),
    ...findings.slice(0, MOST_FINDINGS).map((finding) => findingLines(finding, paint)),
    ...(more > 0 ? [[`${more} more findings are in the JSON.`]] : []),
  ].map((lines) => lines.join("\n"));
}

/** What a person must still read of accepted work: all but the notes and the tests that it fixed. */
export function leftToRead(proof: Proof, paint: Paint = (_style, text) => text): string[] {
  const findings = proof.findings.filter(({ level }) => level !== "note");
  const nothingElse = { fixed: [], edited: [], marks: [] };
  return [
    ...proofParagraphs({ ...proof, ...nothingElse, findings }, paint),
    ...proofParagraphs({ ...proof, fixed: [], findings: [] }, paint),
  ];
}

export const proofText = (proof: Proof, paint: Paint): string =>
  `${[...proofParagraphs(proof, paint), paint(COLOURS[proof.verdict], describeProof(proof))].join("\n\n")}\n`;
