// Turns the events of mocha's runner into results.
import type { TestResult, TestStatus } from "../../../runners/runner.ts";
import { errorMessage } from "../error-message.ts";
import type { Results } from "../results.ts";

interface Runnable {
  type?: string;
  file?: string;
  parent?: { root?: boolean; file?: string };
  titlePath(): string[];
}

export interface Suite {
  file?: string;
  suites: Suite[];
  tests: Runnable[];
  hasOnly?(): boolean;
  eachTest(visit: (test: Runnable) => void): void;
}

export interface MochaRunner {
  emit(this: MochaRunner, event: string, ...args: unknown[]): boolean;
}

const STATUSES: Record<string, TestStatus> = { pass: "passed", fail: "failed", pending: "skipped" };

const resultOf = (test: Runnable, status: TestStatus): TestResult => ({
  file: test.file ?? "",
  path: test.titlePath(),
  status,
});
const keyOf = ({ file, path }: TestResult): string => [file, ...path].join("\n");

/** Returns a function that takes the loaded tests. Those that mocha then leaves out, as for `.only`, are skipped. */
export function reportEvents(results: Results, prototype: MochaRunner): (root: Suite) => void {
  const declared: TestResult[] = [];
  // They are kept until the end, since a test can still fail after it has passed.
  const reported = new Map<Runnable, TestResult>();
  let first: MochaRunner | undefined;
  let hasEnded = false;

  function record(status: TestStatus, runnable: Runnable, error: unknown): void {
    const message = status === "failed" ? errorMessage(error) : "";
    if (runnable.type === "hook") {
      const path = runnable.titlePath().slice(0, -1);
      const file = path.length === 0 ? "" : (runnable.file ?? runnable.parent?.file ?? "");
      if (status === "failed") results.failure({ file, path, message });
    } else if (reported.get(runnable)?.status !== "failed") {
      reported.set(runnable, { ...resultOf(runnable, status), message });
    }
  }

  const emit = Reflect.get(prototype, "emit");
  function watch(runner: MochaRunner, event: string, [runnable, error]: unknown[]): void {
    // A test may make a runner of its own.
    if (event === "start") first ??= runner;
    if (runner !== first) return;
    const status = STATUSES[event];
    if (status) record(status, runnable as Runnable, error);
    hasEnded ||= event === "end";
  }
  prototype.emit = function (event, ...args) {
    watch(this, event, args);
    return emit.call(this, event, ...args);
  };

  process.on("exit", () => {
    for (const test of reported.values()) results.test(test);
    if (first && !hasEnded) return;
    const keys = new Set([...reported.values()].map(keyOf));
    for (const test of declared) if (!keys.has(keyOf(test))) results.test(test);
    results.end();
  });
  return (root) => root.eachTest((test) => declared.push(resultOf(test, "skipped")));
}
