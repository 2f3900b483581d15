// How the results of one kind of test runner are got. The command is the user's, so nothing may be added to it.
import type { Variables } from "../../process/environment.ts";

export type TestStatus = "passed" | "failed" | "skipped" | "expected to fail";

export interface TestResult {
  /** The test file that the runner loaded for it: absolute, or from the workspace. Empty if that is not known. */
  file: string;
  /** Its suites, then its name. None of them may hold a line number or a time. */
  path: string[];
  status: TestStatus;
  /** Where it is declared in `file`. */
  line?: number | undefined;
  /** Why it failed, with the most telling line first. */
  message?: string | undefined;
  /** It is written in a file of code, as a doctest is. */
  inCode?: boolean | undefined;
}

/** A failure that is no test's own and keeps tests from running: a file that does not load, or a set-up that throws. */
export interface SetUpFailure {
  /** The file or folder whose tests it concerns. Empty for all of them. */
  file: string;
  /** The suite in that file, if it concerns only that. */
  path?: string[] | undefined;
  message: string;
}

export interface Collector {
  /** The runner was started, even if it found no test. A change to `dependsOn` puts a remembered run out of date. */
  started(runner: string, dependsOn?: readonly string[]): void;
  test(result: TestResult): void;
  failure(failure: SetUpFailure): void;
}

/** One run of the test command. */
export interface RunSite {
  /** The workspace, in which the command starts. */
  root: string;
  /** Whether that is in a copy, and not the user's own folder. */
  inCopy: boolean;
  /** An empty folder for this run's results, which the command may write. */
  folder: string;
  /** What the command's environment would be without the runners' variables. */
  env: Variables;
  /** In epoch milliseconds. A report that is older is not this run's. */
  startedAt: number;
  /** The `report` setting. */
  report: readonly string[];
}

export interface Runner {
  /** Changes to the command's environment that make the runner report. */
  variables?(site: RunSite): Variables;
  /** Takes back what `variables` put in the workspace. */
  cleanUp?(site: RunSite): void;
  /** Called after every run, whether or not this runner had a part in it. May throw an `UnreadableReport`. */
  read?(site: RunSite, into: Collector, output: string): Promise<void>;
}

/** A report is missing, stale, cut short or too large. The message says which, and names it. */
export class UnreadableReport extends Error {}

/** For all of one run's reports together. */
export const MOST_RESULTS = 1_000_000;
export const LARGEST_REPORT = 256 * 1024 * 1024;
