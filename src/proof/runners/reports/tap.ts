// TAP, with subtests. A point that closes a subtest is the suite of the points in it.
import { inspect, stripVTControlCharacters } from "node:util";
import { Parser, type Result } from "tap-parser";
import { lineSplitter } from "../../../process/output.ts";
import { count } from "../../../text/format.ts";
import type { Collector, TestResult, TestStatus } from "../runner.ts";
import { ReportFault } from "./written-files.ts";

type Point = Omit<TestResult, "file"> & { isSuite?: boolean };

const DEEPEST = 100;

export async function readTap(
  text: AsyncIterable<string>,
  into: Collector,
  sourceOf: (name: string) => string,
): Promise<void> {
  const parser = new Parser();
  let [outermost, source] = ["", ""];
  listen(parser, ({ isSuite, ...point }) => {
    // Only a suite's name gives the file. Diagnostics come with failures alone, and a test must keep its id.
    const [first = "", ...rest] = point.path;
    if (rest.length > 0 && first !== outermost) [outermost, source] = [first, sourceOf(first)];
    const file = rest.length > 0 ? source : "";
    const test = { ...point, file, path: file === first ? rest : point.path };
    if (isSuite) into.failure({ ...test, message: test.message ?? "" });
    else into.test(test);
  });
  parser.on("extra", (line: string) => {
    if (/^((not )?ok\b|1\.\.\d)/.test(line)) {
      throw new ReportFault("is garbled: it has a test or a plan that is misspelt or out of place.");
    }
  });

  let isFirst = true;
  const isNeedless = diagnosticsOfPasses();
  const lines = lineSplitter((given) => {
    // The parser stalls on a line that has one of these three in it.
    const line = stripVTControlCharacters(given)
      .replace(/[\r\u2028\u2029]/g, " ")
      .trimEnd();
    if (!isNeedless(line)) parser.write(`${isFirst ? line.trimStart() : line}\n`);
    isFirst = false;
  });
  for await (const part of text) lines.write(part);
  lines.write("\n");
  parser.end();

  if (parser.bailedOut) {
    into.failure({ file: "", message: `Bail out! ${parser.bailedOut === true ? "" : parser.bailedOut}` });
  } else checkPlan(parser);
}

/** Tells the lines of a YAML block that follows a pass. Node writes one for every test, and YAML is slow to parse. */
function diagnosticsOfPasses(): (line: string) => boolean {
  let followsPass = false;
  let indent: string | undefined;
  return (line) => {
    if (indent !== undefined && (line.startsWith(indent) || line === "")) {
      if (line === `${indent}...`) indent = undefined;
      return true;
    }
    indent = followsPass ? /^( +)---$/.exec(line)?.[1] : undefined;
    followsPass = /^ *ok\b/.test(line);
    return indent !== undefined;
  };
}

function checkPlan({ syntheticPlan, planStart, planEnd, count: points, failures }: Parser): void {
  if (syntheticPlan) {
    throw new ReportFault("is neither JUnit XML nor TAP in UTF-8: it has no test and no plan.");
  }
  if (planStart === -1) throw new ReportFault("is cut short: it has no plan.");
  const planned = planEnd - planStart + 1;
  if (points !== planned) {
    const fault = points < planned ? "is cut short" : "is garbled";
    throw new ReportFault(`${fault}: it plans ${count(planned, "test")} and has ${points}.`);
  }
  const error = failures.find(({ tapError }) => tapError)?.tapError;
  if (error) throw new ReportFault(`is garbled: ${error}.`);
}

function listen(parser: Parser, emit: (point: Point) => void): void {
  if (parser.level > DEEPEST) throw new ReportFault(`is nested deeper than the limit of ${DEEPEST}.`);
  const heading = headingOf(parser);
  let first: Result | undefined;
  let subtest: { parser: Parser; points: Point[] } | undefined;

  function flush(name: string, status?: TestStatus): void {
    for (const point of subtest?.points ?? []) {
      if (status && point.isSuite) continue;
      emit({ ...point, path: [name, ...point.path], status: status ?? point.status });
    }
    subtest = undefined;
  }

  parser.on("child", (child: Parser) => {
    flush(subtest?.parser.name ?? "");
    const points: Point[] = [];
    subtest = { parser: child, points };
    listen(child, (point) => points.push(point));
  });
  parser.on("assert", (result: Result) => {
    const status = statusOf(result);
    const own = { path: [...heading(), result.name || "(unnamed)"], status, message: messageOf(result) };
    // The parser would keep every result and comment. It needs only the numbers, to notice one that comes twice.
    result.diag = null;
    parser.comments.length = 0;
    if (result.id) parser.pointsSeen.set(result.id, (first ??= result));
    if (!subtest?.points.length) return emit(own);
    if (result.ok) checkPlan(subtest.parser);
    const isExplained = subtest.points.some((point) => point.status === "failed");
    flush(
      result.name || subtest.parser.name,
      status === "passed" || status === "failed" ? undefined : status,
    );
    if (status === "failed" && !isExplained) emit({ ...own, isSuite: true });
  });
  parser.on("complete", () => flush(subtest?.parser.name ?? ""));
}

/** tape writes a test's name as a comment, and each assertion as a point. Other writers' comments name nothing. */
function headingOf(parser: Parser): () => string[] {
  let [hasHeadings, heading] = [false, [] as string[]];
  parser.on("version", (version: number) => (hasHeadings = version === 13));
  parser.on("comment", (comment: string) => {
    if (comment.startsWith("# Subtest")) hasHeadings = false;
    heading = [comment.replace(/^#\s*(TODO )?/, "").trim()];
  });
  return () => {
    hasHeadings &&= heading.length > 0;
    return hasHeadings ? heading : [];
  };
}

function statusOf({ ok, skip, todo }: Result): TestStatus {
  if (skip) return "skipped";
  if (todo) return "expected to fail";
  return ok ? "passed" : "failed";
}

function messageOf({ ok, diag }: Result): string | undefined {
  if (ok || !diag) return undefined;
  const { message, error, stack } = diag;
  const [expected, actual] = [diag.expected ?? diag.wanted, diag.actual ?? diag.found ?? diag.got];
  const shown = (value: unknown): string => inspect(value, { breakLength: Infinity });
  const values = expected === undefined ? undefined : `expected ${shown(expected)}, got ${shown(actual)}`;
  return [values, message, error, stack].filter((part) => typeof part === "string").join("\n");
}
