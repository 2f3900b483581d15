// Turns the events of one package into results. A test that has subtests is counted only through them.
import type { TestStatus } from "../../runners/runner.ts";
import { appended, type Report } from "../native/program.ts";
import { type Declarations, declarationsIn, type GoPackage } from "./packages.ts";

/** As `go doc test2json` describes it. */
export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  ImportPath?: string;
  FailedBuild?: string;
}

interface Running {
  path: string[];
  parent: Running | undefined;
  output: string;
  isPaused?: boolean;
  hasSubtests?: boolean;
  hasFailedSubtest?: boolean;
}

const STATUSES: Record<string, TestStatus> = { pass: "passed", fail: "failed", skip: "skipped" };
const CRASH = /^(panic: |fatal error: ).*/m;

export class PackageRun {
  readonly #folder: string;
  readonly #declared: Declarations;
  readonly #report: Report;
  readonly #running = new Map<string, Running>();
  #output = "";
  #crash: string | undefined;
  #hasSummary = false;
  #hasFailure = false;

  constructor(goPackage: GoPackage, report: Report) {
    this.#folder = goPackage.folder;
    this.#declared = declarationsIn(goPackage);
    this.#report = report;
  }

  take({ Action: action, Test: name, Output: output = "" }: GoEvent): void {
    const test = name === undefined ? undefined : this.#running.get(name);
    if (CRASH.test(output)) this.#crash ??= output;
    if (name === undefined && /^(PASS|FAIL)\n$/.test(output)) this.#hasSummary = true;
    if (action === "run" && name !== undefined && !name.startsWith("Benchmark")) this.#begin(name);
    else if (!test || name === undefined) this.#output = appended(this.#output, output);
    else if (action === "output") test.output = appended(test.output, output);
    else if (action === "pause" || action === "cont") test.isPaused = action === "pause";
    // If the program exits in a test, go gives that test the package's own result.
    else if (action === "pass" && !test.output.includes("--- PASS: ")) this.#hasSummary = false;
    else if (STATUSES[action]) this.#finish(name, test, STATUSES[action]);
  }

  end(hasFailed: boolean, buildError: string | undefined): void {
    const wasCutShort = this.#running.size > 0 || (!this.#hasSummary && (hasFailed || this.#crash));
    const last = [...this.#running].filter(([, test]) => !test.isPaused).reverse();
    const why = this.#crash ?? "The test program exited before its last test had ended.\n";
    // The innermost comes first, so that the tests around it are not blamed as well.
    for (const [name, test] of last) {
      if (!test.hasSubtests) this.#finish(name, { ...test, output: why + test.output }, "failed");
    }
    if (!wasCutShort && (!hasFailed || this.#hasFailure)) return;
    const hasStarted = this.#hasFailure || this.#crash !== undefined || last.length > 0;
    const message = hasStarted ? why + this.#output : (buildError ?? this.#output);
    this.#report({ failure: { file: this.#folder, message: messageOf(message) || "The package failed." } });
  }

  #begin(name: string): void {
    // The name of a subtest may have slashes of its own.
    let parent: Running | undefined;
    let end = name.length;
    while (!parent && (end = name.lastIndexOf("/", end - 1)) > 0) {
      const candidate = this.#running.get(name.slice(0, end));
      if (!candidate?.isPaused) parent = candidate;
    }
    if (parent) parent.hasSubtests = true;
    this.#running.set(name, {
      path: parent ? [...parent.path, name.slice(end + 1)] : [name],
      parent,
      output: "",
    });
  }

  #finish(name: string, test: Running, status: TestStatus): void {
    this.#running.delete(name);
    const hasFailed = status === "failed";
    if (hasFailed) this.#hasFailure = true;
    if (hasFailed && test.parent) test.parent.hasFailedSubtest = true;
    if (test.hasSubtests && (!hasFailed || test.hasFailedSubtest)) return;
    const { file = this.#folder, line } = this.#declared.get(test.path[0] ?? "") ?? {};
    const message = hasFailed ? messageOf(test.output) : undefined;
    this.#report({ test: { file, line, path: test.path, status, message } });
  }
}

/** Without go's own headings. First comes a panic, or else the last entry, since logs lead up to a failure. */
function messageOf(output: string): string {
  const text = output
    .replace(/^(=== [A-Z]+ | *--- [A-Z]+: |# |(FAIL|PASS|ok)(\s|$)).*\n?/gm, "")
    .replace(/^ {4}/gm, "")
    .trim();
  const headline =
    CRASH.exec(text)?.[0] ??
    /^\s+Error: +\t(.*)/m.exec(text)?.[1] ??
    (text.startsWith("got:\n") ? text.slice(0, 200).replace(/\n/g, " ") : undefined) ??
    text.match(/^\S+\.go:\d+: .*/gm)?.pop() ??
    "";
  return text.startsWith(headline) ? text : `${headline}\n${text}`;
}
