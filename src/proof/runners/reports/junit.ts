// JUnit XML has no standard. This reads what its writers have in common, one test case at a time.
import { SaxesParser, type SaxesTagPlain } from "saxes";
import type { Collector, TestResult } from "../runner.ts";
import { ReportFault } from "./written-files.ts";

type Attributes = SaxesTagPlain["attributes"];
type Place = Pick<TestResult, "file" | "path">;

const LONGEST_TEXT = 4000;
const DEEPEST = 100;
/** What Maven and Gradle call the failure of a whole class, besides nothing and the class's own name. */
const WHOLE_CLASS = ["", "classMethod", "initializationError"];
/** XML forbids a terminal's colour codes, but runners copy them into their messages. */
const HARMLESS = /disallowed character\.$|malformed character entity\.$/;

export async function readJunit(
  text: AsyncIterable<string>,
  into: Collector,
  sourceOf: (name: string) => string,
): Promise<void> {
  const parser = new SaxesParser();
  const cases = new Cases(into, sourceOf);
  let fault = "is not well-formed XML in UTF-8";
  parser.on("error", ({ message }) => {
    if (!HARMLESS.test(message)) throw new ReportFault(`${fault}: ${message}`);
  });
  parser.on("opentag", ({ name, attributes }) => cases.open(name, attributes));
  parser.on("closetag", ({ name }) => cases.close(name));
  parser.on("text", (part) => cases.text(part));
  parser.on("cdata", (part) => cases.text(part));

  let hasBegun = false;
  for await (const part of text) {
    const written: string = hasBegun ? part : part.trimStart();
    hasBegun ||= written !== "";
    parser.write(written);
  }
  fault = "is cut short";
  parser.close();
}

class Cases {
  readonly #into: Collector;
  readonly #sourceOf: (name: string) => string;
  readonly #sources = new Map<string, string>();
  readonly #suites: Attributes[] = [];
  #depth = 0;
  #test: (TestResult & { isWholeClass: boolean }) | undefined;
  /** The failure that is being read. */
  #failure: { lead: string; text: string } | undefined;
  #claimsFailures = false;
  #showsFailures = false;

  constructor(into: Collector, sourceOf: (name: string) => string) {
    this.#into = into;
    this.#sourceOf = sourceOf;
  }

  open(name: string, attributes: Attributes): void {
    const isSuite = name === "testsuite" || name === "testsuites";
    if (this.#depth === 0 && !isSuite) throw new ReportFault(`is not JUnit XML: it begins with <${name}>.`);
    if (++this.#depth > DEEPEST) throw new ReportFault(`is nested deeper than the limit of ${DEEPEST}.`);

    if (isSuite) {
      this.#claimsFailures ||= Number(attributes.failures) > 0 || Number(attributes.errors) > 0;
      if (name === "testsuite") this.#suites.push(attributes);
    } else if (name === "testcase") this.#openTest(attributes);
    else if (name === "failure" || name === "error") {
      this.#failure = { lead: attributes.message ?? "", text: "" };
    } else if (name === "skipped" && this.#test && this.#test.status !== "failed") {
      this.#test.status = /xfail|todo/.test(attributes.type ?? "") ? "expected to fail" : "skipped";
    }
    // A test with only a `flakyFailure` or `flakyError` passed when the runner tried it again.
    this.#showsFailures ||= /^(failure|error|flakyFailure|flakyError)$/.test(name);
  }

  text(part: string): void {
    if (this.#failure) this.#failure.text += part.slice(0, LONGEST_TEXT - this.#failure.text.length);
  }

  close(name: string): void {
    if (name === "testsuite") this.#suites.pop();
    else if (name === "failure" || name === "error") this.#closeFailure();
    else if (name === "testcase" && this.#test) {
      const { isWholeClass, ...test } = this.#test;
      this.#test = undefined;
      if (isWholeClass && test.status === "failed") {
        this.#into.failure({ file: test.file, path: test.path.slice(0, -1), message: test.message ?? "" });
      } else this.#into.test(test);
    }
    if (--this.#depth === 0 && this.#claimsFailures && !this.#showsFailures) {
      throw new ReportFault("counts failures, but names no test that failed.");
    }
  }

  #openTest(attributes: Attributes): void {
    if (this.#test) throw new ReportFault("is not JUnit XML: it has a <testcase> within another.");
    const { name = "", classname, status = "" } = attributes;
    const { file, path } = this.#placeOf(attributes);
    const line = Number(attributes.line);
    this.#showsFailures ||= /^(fail|error)/i.test(status);
    this.#test = {
      file,
      path: [...path, name],
      line: file && Number.isInteger(line) && line > 0 ? line : undefined,
      status: /^(fail|error)/i.test(status)
        ? "failed"
        : /^(notrun|disabled|skipped|pending)$/i.test(status)
          ? "skipped"
          : "passed",
      isWholeClass: WHOLE_CLASS.includes(name) || (name === classname && /^\w+(\.\w+)+$/.test(name)),
    };
  }

  #closeFailure(): void {
    const { lead = "", text = "" } = this.#failure ?? {};
    this.#failure = undefined;
    const message = `${lead.slice(0, LONGEST_TEXT)}\n${text.trim()}`;
    if (!this.#test) this.#into.failure({ ...this.#placeOf({}), message });
    else if (this.#test.status !== "expected to fail") {
      this.#test.status = "failed";
      this.#test.message ??= message;
    }
  }

  #placeOf(test: Attributes): Place {
    const { classname = "" } = test;
    const names = [...this.#suites.map(({ name = "" }) => name), classname].filter(Boolean);
    const given = [...this.#suites, test].map(({ file, filepath }) => file ?? filepath).findLast(Boolean);
    const file =
      given?.replaceAll("\\", "/") ?? names.map((name) => this.#source(name)).findLast(Boolean) ?? "";
    // Writers repeat a suite's name as the class, or name a suite after its file.
    return { file, path: [...new Set(names)].filter((name) => name !== file) };
  }

  #source(name: string): string {
    const file = this.#sources.get(name) ?? this.#sourceOf(name);
    this.#sources.set(name, file);
    return file;
  }
}
