// The runs that follow the baseline. A failure that would count is first run again.
import { type Sides } from "../sides/sides.ts";
import { filledIn, testFilesOf } from "../sides/selection.ts";
import { failingFiles } from "./baseline.ts";
import type { Label, RunRequest, TestBed } from "./test-bed.ts";
import { failuresOf, ran, type Test, type TestRun, testsThat } from "./test-run.ts";

/** Runs the command on a snapshot, with the baseline's provisions. */
export type Run = (
  label: Label,
  tree: RunRequest["tree"],
  only?: readonly string[],
) => ReturnType<TestBed["run"]>;

export type Failure = Pick<Test, "id" | "file" | "line" | "message">;

export interface Confirmed extends TestRun {
  /** What failed in one of two runs on the same files. It stands as passed. */
  flaky: Failure[];
}

const hasFailure = (run: TestRun, id: string): boolean =>
  run.tests.get(id)?.status === "failed" || run.obstacles.has(id);

/** Whether it has a failure that `other` has not. */
function failsAnew(run: TestRun, other: TestRun): boolean {
  return (
    (run.failsOutside && !other.failsOutside) || failuresOf(run).some(({ id }) => !hasFailure(other, id))
  );
}

/** The second of two runs on the same files, where only what failed in both has failed. */
function inBoth(first: TestRun, second: TestRun): Confirmed {
  const recovered = failuresOf(first).filter(({ id }) => !hasFailure(second, id) && !second.failsOutside);
  const lapsed = testsThat("failed", second).filter(({ id }) => first.tests.get(id)?.status === "passed");
  const tests = new Map(second.tests);
  for (const test of lapsed) tests.set(test.id, { ...test, status: "passed" });
  // One that the second run did not come to has not passed.
  const unreached = testsThat("failed", first).filter(
    ({ id }) => !ran(second.tests.get(id)) && second.exitCode !== 0,
  );
  for (const test of unreached) tests.set(test.id, test);

  const flaky = [...recovered.filter(({ id }) => tests.get(id)?.status !== "failed"), ...lapsed];
  if (first.failsOutside && second.exitCode === 0) flaky.push({ id: "", file: "", message: first.output });
  return { ...second, tests, flaky };
}

export async function confirmAfter(
  run: Run,
  { after: tree }: Pick<Sides, "after">,
  first: TestRun,
  before: TestRun,
): Promise<Confirmed> {
  if (first.timedOut || !failsAnew(first, before)) return { ...first, flaky: [] };
  // All of it, since a test may fail only after the others.
  return inBoth(first, await run({ run: "after", note: "again" }, tree));
}

/** Whether what fails on the new files now fails on the old ones too, as it would with a database that has gone. */
export async function isOutOfDate(
  run: Run,
  { before: tree }: Pick<Sides, "before">,
  before: TestRun,
  after: TestRun,
): Promise<boolean> {
  if (after.timedOut || !failsAnew(after, before)) return false;
  const known = testFilesOf(before);
  const only = failingFiles(after)?.filter((file) => known.has(file));
  if (only?.length === 0) return false;
  const again = await run({ run: "before", note: "again" }, tree, only);
  return failsAnew({ ...again, failsOutside: again.failsOutside && !only }, before);
}

export async function runOldTests(
  run: Run,
  sides: Sides,
  { before, after }: { before: TestRun; after: TestRun },
  matter: readonly string[] | undefined,
): Promise<Confirmed> {
  if (sides.oldTests === sides.after) return { ...after, flaky: [] };
  if (sides.oldTests === sides.before) return { ...before, flaky: [] };

  // A new test file can keep others from running, as `.only` does, or patch what they test.
  const affected = [...before.tests.values()].filter(
    ({ id, status }) => status !== after.tests.get(id)?.status,
  );
  const added = new Set(sides.testSide.filter(({ kind }) => kind === "added").map(({ path }) => path));
  const files = matter && [...new Set([...matter, ...affected.map(({ file }) => file)])];
  const only = files?.includes("") ? undefined : files?.filter((file) => !added.has(file));
  if (files && only?.length === 0) {
    return { ...filledIn({ ...after, tests: new Map(), obstacles: new Map() }, files, after), flaky: [] };
  }

  const made = await run({ run: "old tests", note: only && "the files that matter" }, sides.oldTests, only);
  const first = files && only ? filledIn(made, files, after) : made;
  // A part of the suite may well miss a target for coverage.
  if (only && made.tests.size > 0 && !made.timedOut) first.failsOutside = false;
  if (first.timedOut || !failsAnew(first, after)) return { ...first, flaky: [] };
  const confirmed = inBoth(first, await run({ run: "old tests", note: "again" }, sides.oldTests));
  // It may only have needed the files that were left out.
  return only ? { ...confirmed, flaky: [] } : confirmed;
}

export async function runNewTests(
  run: Run,
  sides: Sides,
  { before, after }: { before: TestRun; after: TestRun },
  matter: readonly string[] | undefined,
): Promise<TestRun> {
  if (sides.newTests === sides.before) return before;
  if (sides.newTests === sides.after) return after;

  const deleted = new Set(sides.testSide.filter(({ kind }) => kind === "deleted").map(({ path }) => path));
  const only = matter?.filter((file) => !deleted.has(file));
  if (only?.length === 0) return before;
  let made: TestRun = await run(
    { run: "new tests", note: only && "the files that matter" },
    sides.newTests,
    only,
  );
  const isNews = ({ id }: Test): boolean => before.tests.get(id)?.status !== "failed";
  if (!made.timedOut && testsThat("failed", made).some(isNews)) {
    const failing = failingFiles(made);
    const second = await run({ run: "new tests", note: "again" }, sides.newTests, failing);
    made = inBoth(made, failing ? filledIn(second, failing, made) : second);
  }
  return matter ? filledIn(made, matter, before) : made;
}
