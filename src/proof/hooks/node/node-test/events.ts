// Turns the events of node:test into results.
import { fileURLToPath } from "node:url";
import type { TestResult, TestStatus } from "../../../runners/runner.ts";
import { errorMessage } from "../error-message.ts";
import type { Results } from "../results.ts";
import { listenToTests, type TestEvent } from "./stream.ts";

export interface Progress {
  /** Of the tests and suites at the top level. */
  queued: number;
  finished: number;
  /** The runner came to its own end. */
  isComplete: boolean;
  hasFailure: boolean;
}

/** Without `loadedFile`, a test belongs to the file in which it is declared. */
export function reportEvents(results: Results, loadedFile: string | undefined): Progress {
  const progress: Progress = { queued: 0, finished: 0, isComplete: false, hasFailure: false };
  /** The test that is being reported, after those around it. */
  const open: TestEvent[] = [];
  /** Tests that were cut off. Whether that is their own failure shows when their suite is reported. */
  const cancelled: TestResult[] = [];

  function report(event: TestEvent): void {
    const { name, nesting, details } = event;
    const parents = open.slice(0, nesting);
    const isAnnounced = open[nesting]?.name === name;
    open.length = parents.length;
    const file = loadedFile ?? fileOf(parents[0] ?? event);
    const path = [...parents.map((parent) => parent.name), name];
    const error = details?.error;
    const message = error ? errorMessage(error.cause ?? error) : "";
    const status = statusOf(event);
    const isCancelled = status === "failed" && error?.failureType === "cancelledByParent";
    const isFile = !loadedFile && nesting === 0 && file.endsWith(name) && event.line === 1;
    progress.hasFailure ||= status === "failed";
    if (nesting === 0 && isAnnounced) progress.finished++;

    // An `after` hook of the whole file fails with no announcement.
    if (isFile || !isAnnounced) {
      if (error) results.failure({ file, message });
    } else if (details?.type !== "suite") {
      const line = fileOf(event) === file ? event.line : undefined;
      const test = { file, path, status, line, message };
      if (isCancelled) cancelled.push(test);
      else results.test(test);
    } else if (status === "failed" && !isCancelled) {
      results.failure({ file, path, message });
      const others = cancelled.filter((test) => path.some((part, at) => test.path[at] !== part)).length;
      for (const test of cancelled.splice(others)) results.test({ ...test, status: "skipped" });
    }
    if (nesting === 0) for (const test of cancelled.splice(0)) results.test(test);
  }

  listenToTests((type, event) => {
    if (type === "test:start") open.splice(event.nesting, Infinity, event);
    else if (type === "test:pass" || type === "test:fail") report(event);
    else if (event.nesting !== 0) return;
    else if (type === "test:enqueue") progress.queued++;
    else if (type === "test:plan") progress.isComplete = true;
  });
  return progress;
}

function fileOf({ file = "" }: TestEvent): string {
  return file.startsWith("file:") ? fileURLToPath(file) : file;
}

const isSet = (flag: unknown): boolean => flag !== undefined && flag !== false;

function statusOf({ skip, todo, expectFailure, details }: TestEvent): TestStatus {
  if (isSet(skip)) return "skipped";
  const error = details?.error;
  if (isSet(todo)) return error ? "expected to fail" : "skipped";
  if (!error) return isSet(expectFailure) ? "expected to fail" : "passed";
  // A subtest that fails is reported by itself.
  return error.failureType === "subtestsFailed" ? "passed" : "failed";
}
