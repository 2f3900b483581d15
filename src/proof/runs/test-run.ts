// One run of the test command, test by test.
import type { TestStatus } from "../runners/runner.ts";

export interface Test {
  /** Its file, its suites, its name, and its place among those of the same name. */
  id: string;
  file: string;
  status: TestStatus;
  line?: number | undefined;
  message?: string | undefined;
  inCode?: boolean | undefined;
}

/** A failure that keeps tests from running. */
export interface Obstacle {
  /** What the ids of those tests begin with: a file, a suite in one, or a folder. Empty for every test. */
  id: string;
  file: string;
  message: string;
}

export interface TestRun {
  tests: Map<string, Test>;
  obstacles: Map<string, Obstacle>;
  /** If not, `tests` holds the whole command as one. */
  perTest: boolean;
  runners: string[];
  exitCode: number | null;
  /** How the command ended, to follow its name in a sentence. */
  ending: string;
  timedOut: boolean;
  /** It failed, and no test or obstacle accounts for that. */
  failsOutside: boolean;
  /** The end of what it printed. */
  output: string;
  /** Why its results could not be read, if they could not. */
  unreadable?: string | undefined;
  dependsOn: string[];
  elapsedMs: number;
}

export const SEPARATOR = " > ";

/** Whether it was run, and its result counted. */
export const ran = (test: Test | undefined): test is Test & { status: "passed" | "failed" } =>
  test?.status === "passed" || test?.status === "failed";

export const testsThat = (status: TestStatus, { tests }: TestRun): Test[] =>
  [...tests.values()].filter((test) => test.status === status);

/** The tests that failed, and whatever kept others from running. */
export const failuresOf = (run: TestRun): (Test | Obstacle)[] => [
  ...testsThat("failed", run),
  ...run.obstacles.values(),
];

export const isClean = (run: TestRun): boolean =>
  run.exitCode === 0 && !run.unreadable && run.obstacles.size === 0 && testsThat("failed", run).length === 0;

export const lastName = ({ id }: Test): string => id.slice(id.lastIndexOf(SEPARATOR) + 1).replace(/^> /, "");

/** The innermost obstacle that stands in the way of this test. */
export function obstacleTo({ obstacles, tests }: TestRun, id: string): Obstacle | undefined {
  // A test that fails before it starts its subtests keeps them from running.
  for (const { index } of tests.has(id) ? [] : id.matchAll(/ > /g)) {
    const parent = tests.get(id.slice(0, index));
    if (parent?.status === "failed") {
      return { id: parent.id, file: parent.file, message: parent.message ?? "" };
    }
  }
  if (obstacles.size === 0) return undefined;
  const ends = [...id.matchAll(/ > |\//g)].map(({ index }) => index);
  return obstacles.get(
    id.slice(
      0,
      [0, ...ends].findLast((end) => obstacles.has(id.slice(0, end))),
    ),
  );
}

export function tally({ tests, obstacles }: TestRun): { passed: number; failed: number; skipped: number } {
  const counts = { passed: 0, failed: obstacles.size, skipped: 0 };
  for (const test of tests.values()) counts[ran(test) ? test.status : "skipped"]++;
  return counts;
}
