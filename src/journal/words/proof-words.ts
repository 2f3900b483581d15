// What a proof says to a person. Every view takes its words from here.
import { count, formatDuration } from "../../text/format.ts";
import type { Finding, Proof, TestRunSummary } from "../events/proof.ts";

const MIXES: Record<TestRunSummary["run"], string> = {
  before: "old code, old tests",
  after: "new code, new tests",
  "old tests": "new code, old tests",
  "new tests": "old code, new tests",
};

export function describeTally({
  passed,
  failed,
  skipped,
}: Pick<TestRunSummary, "passed" | "failed" | "skipped">): string {
  const parts = [`${passed} passed`, failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`];
  return parts.filter(Boolean).join(", ");
}

export const describeMix = ({ run, note }: Pick<TestRunSummary, "run" | "note">): string =>
  `${run}: ${MIXES[run]}${note ? `, ${note}` : ""}`;

export function describeRunEnd(summary: TestRunSummary): string {
  const { ok, failed, elapsedMs } = summary;
  const outside = ok || failed > 0 ? "" : ", and the command failed";
  return `${describeTally(summary)}${outside} (${elapsedMs === undefined ? "remembered" : formatDuration(elapsedMs)})`;
}

type Subject = Pick<Finding, "code" | "test" | "tests" | "file" | "line">;

/** What a finding is about, with its line where it has one. */
export function subjectOf({ test, tests, file, line }: Subject): string {
  const name = test ?? file ?? "";
  const several = tests && tests.length > 1 ? ` (${count(tests.length, "test")})` : "";
  const isInFile = file !== undefined && line !== undefined && !several && name.startsWith(file);
  return isInFile ? `${file}:${line}${name.slice(file.length)}` : name + several;
}

export const titleOf = (finding: Subject): string => `${finding.code} ${subjectOf(finding)}`.trim();

export const describeFinding = (finding: Finding): string => `${titleOf(finding)}: ${finding.message}`;

/** The verdict, and what it rests on, in one line. */
export function describeProof({ verdict, tests, fixed, findings }: Proof): string {
  const atLevel = (wanted: Finding["level"]): number =>
    findings.filter(({ level }) => level === wanted).length;
  const parts = [
    tests.perTest
      ? describeTally(tests)
      : `the command ${tests.passed > 0 ? "passed" : "did not pass"}, as one test`,
    fixed.length > 0 && `${fixed.length} fixed`,
    atLevel("error") > 0 && count(atLevel("error"), "error"),
    atLevel("look") > 0 && `${atLevel("look")} to look at`,
  ];
  return `${verdict}: ${parts.filter(Boolean).join(", ")}`;
}

/** The first few of a list, and how many more there are. */
export const firstFew = (items: readonly string[], most: number): string[] =>
  items.length > most + 1 ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];

const MOST_FAILURE_LINES = 12;
const MOST_DIFF_LINES = 24;

/** A finding's tests, failure and changed lines, each as a few lines. */
export function evidenceOf({
  tests = [],
  test,
  message,
  detail = "",
  diff = "",
}: Finding): Record<"tests" | "failure" | "diff", string[]> {
  const lines = detail
    .split("\n")
    .filter((line) => line.trim() !== "" && !/^\s+at .*(node:|node_modules)/.test(line));
  // A test's failure says most at its start, and a command's output at its end.
  const isOfTest = message.includes(lines[0]?.trim().slice(0, 40) ?? "");
  const failure = isOfTest ? lines.slice(1, MOST_FAILURE_LINES) : lines.slice(-MOST_FAILURE_LINES);
  return {
    tests: firstFew(
      tests.filter((each) => each !== test),
      5,
    ),
    failure,
    diff: diff === "" ? [] : firstFew(diff.split("\n"), MOST_DIFF_LINES),
  };
}

const MOST_FOR_A_MODEL = 20;

/** A proof, cut to fit a model's context window. */
export const briefProof = ({ fixed, edited, marks, findings, ...rest }: Proof): Proof => ({
  ...rest,
  fixed: firstFew(fixed, MOST_FOR_A_MODEL),
  edited: edited.slice(0, MOST_FOR_A_MODEL),
  marks: marks.slice(0, MOST_FOR_A_MODEL),
  findings: findings
    .slice(0, MOST_FOR_A_MODEL)
    .map(({ detail: _detail, diff: _diff, tests, ...finding }) => ({
      ...finding,
      tests: tests && firstFew(tests, 5),
    })),
});
