// Turns jest's report on one file into results.
import type { TestStatus } from "../../../runners/runner.ts";
import { expectedAndGot, withoutColors } from "../error-message.ts";
import type { Results } from "../results.ts";

interface CaseResult {
  ancestorTitles: string[];
  title: string;
  status: string;
  failing?: boolean;
  location?: { line: number } | null;
  failureMessages: string[];
  failureDetails?: {
    matcherResult?: { name?: string; pass?: boolean; expected?: unknown; actual?: unknown };
  }[];
}

export interface FileResult {
  testFilePath: string;
  testResults: CaseResult[];
  testExecError?: { message?: string; stack?: string };
  failureMessage?: string | null;
}

export function reportFile(results: Results, result: FileResult, project: string[]): void {
  const { testFilePath: file, testExecError: error } = result;
  if (error) {
    const text = withoutColors(error.message || error.stack || result.failureMessage || "").trim();
    // jest puts a page of general advice before a syntax error.
    const cause = /^SyntaxError: .*/m.exec(text) ?? [];
    results.failure({ file, path: project, message: [...cause, text].join("\n") });
  }
  for (const test of result.testResults) {
    results.test({
      file,
      path: [...project, ...test.ancestorTitles, test.title],
      status: statusOf(test),
      line: test.location?.line,
      message: messageOf(test),
    });
  }
}

function statusOf({ status, failing }: CaseResult): TestStatus {
  if (status === "passed") return failing ? "expected to fail" : "passed";
  return status === "failed" ? "failed" : "skipped";
}

/** The first line of a matcher's message holds neither value. */
function messageOf({ failureMessages, failureDetails }: CaseResult): string {
  const text = withoutColors(failureMessages.join("\n"))
    .replace(/^Error: /, "")
    .replace(/\n +at .*(node_modules|node:|<anonymous>\)$).*/gm, "");
  const [, expected, received] = /^Expected[\w ]*: +(.+)\nReceived[\w ]*: +(.+)$/m.exec(text) ?? [];
  if (expected) return `expected ${expected}, got ${received}\n${text}`;
  const matcher = failureDetails?.[0]?.matcherResult;
  const isComparison = matcher?.pass === false && "expected" in matcher && "actual" in matcher;
  return isComparison ? `${expectedAndGot(matcher.expected, matcher.actual)}\n${text}` : text;
}
