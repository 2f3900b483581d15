// What became of the tests that were there before: silenced, rewritten or dropped.
import { posix } from "node:path";
import type { Finding } from "../../journal/events/proof.ts";
import { formatList } from "../../text/format.ts";
import { testFilesOf } from "../sides/selection.ts";
import type { Sides } from "../sides/sides.ts";
import { configuresRunner } from "../sides/test-files.ts";
import { type Obstacle, obstacleTo, ran, type Test } from "../runs/test-run.ts";
import { type Comparison, isEdited } from "./comparison.ts";
import { finding, withFailure } from "./finding.ts";

const MISSED_COVERAGE = /coverage.*(threshold|not met|does not meet|not reached)|fail.under/i;

/** The tests that ran before and do not run now. `isBroken` means that a new failure may have stopped the run. */
export function lostTests(comparison: Comparison, isBroken: boolean): Finding[] {
  const { after, oldTests, lineage, sides, newBodies, erased } = comparison;
  if (!after.perTest || after.unreadable) return [];
  const deleted = new Set(
    [...sides.testSide, ...sides.codeSide].flatMap(({ path, kind }) => (kind === "deleted" ? path : [])),
  );
  const filesRun = new Set([...after.tests.values()].map(({ file }) => file));

  function wasNeverReached({ id, file }: Test): boolean {
    if (after.tests.has(id)) return obstacleTo(after, id) !== undefined;
    if (obstacleTo(after, id) || after.timedOut) return true;
    if (after.exitCode === 0 || deleted.has(file)) return false;
    const isFileDone = file !== "" && filesRun.has(file) && sides.oldTests !== sides.after;
    return !isFileDone && (isBroken || after.failsOutside);
  }

  function whyAbsent({ id, file }: Test): string {
    if (deleted.has(file)) return "Its file is deleted.";
    return erased.has(id) ? "It is deleted." : "It no longer runs.";
  }

  return lineage.flatMap(({ old, now }) => {
    if (now || wasNeverReached(old)) return [];
    const remains = after.tests.get(old.id);
    const fate = remains ? `Now ${remains.status}.` : whyAbsent(old);
    const about = { ...old, line: remains && (newBodies.get(old.id)?.line ?? remains.line) };
    const form = oldTests.tests.get(old.id);
    if (form?.status === "passed") return finding("DROPPED", `${fate} It would pass on the new code.`, about);
    if (form?.status === "failed") {
      return withFailure("SILENCED", `${fate} It fails on the new code`, about, form.message);
    }

    if (old.inCode) {
      return finding("SILENCED", `${fate} It is part of the code, so its old form cannot be tried.`, about);
    }
    const obstacle = obstacleTo(oldTests, old.id)?.message;
    if (obstacle) return withFailure("SILENCED", `${fate} It cannot run on the new code`, about, obstacle);
    if (oldTests.failsOutside) {
      return finding("SILENCED", `${fate} It cannot run on the new code.`, about, oldTests.output);
    }
    if (!form && oldTests.exitCode !== 0 && sides.oldTests !== sides.after) {
      return finding("UNCHECKED", `${fate} The run of the old tests stopped before it.`, about);
    }
    return finding("SILENCED", `${fate} With the new code, the old tests do not run it either.`, about);
  });
}

/** The tests that pass only in their new form. */
export function rewrittenTests(comparison: Comparison): Finding[] {
  const { oldTests, lineage, newBodies } = comparison;
  return lineage.flatMap(({ old, now }) => {
    const form = oldTests.tests.get(old.id);
    if (now?.status !== "passed" || form?.status !== "failed") return [];
    const about = { ...now, line: newBodies.get(now.id)?.line ?? now.line };
    const name = now.id === old.id ? "Its old form" : `Its old form, "${old.id}",`;
    return withFailure("REWRITTEN", `${name} fails on the new code`, about, form.message);
  });
}

/** Old test files that do not load on the new code, or an old test side with which the command fails as a whole. */
export function rewrittenFiles(comparison: Comparison, lost: readonly Finding[]): Finding[] {
  const { before, after, oldTests, lineage, sides, command } = comparison;
  if (sides.oldTests === sides.after || after.failsOutside) return [];
  const filesRun = testFilesOf(after);
  const filesLost = new Set(lost.map(({ file }) => file));
  const survivors = new Map<string | undefined, { all: string[]; edited: string[] }>();
  for (const { old, now } of lineage) {
    if (now?.status !== "passed" || ran(oldTests.tests.get(old.id))) continue;
    const cause = obstacleTo(oldTests, old.id)?.id;
    if (!survivors.has(cause)) survivors.set(cause, { all: [], edited: [] });
    survivors.get(cause)?.all.push(now.id);
    if (isEdited(comparison, old, now)) survivors.get(cause)?.edited.push(now.id);
  }
  const naming = (cause: string | undefined, found: Finding): Finding => {
    const { edited = [] } = survivors.get(cause) ?? {};
    return edited.length > 0 ? { ...found, tests: edited } : found;
  };

  const findings = [...oldTests.obstacles.values()].flatMap((obstacle) => {
    const { id, file, message } = obstacle;
    if (after.obstacles.has(id)) return [];
    if (
      survivors.has(id) ||
      (!filesLost.has(file) &&
        (filesRun.has(file) || [...filesRun].some((it) => it.startsWith(`${file}/`)) || file === ""))
    ) {
      return naming(
        id,
        withFailure("REWRITTEN", "Its old form cannot run on the new code", blamed(obstacle, sides), message),
      );
    }
    if (lost.some((it) => it.file === file || it.file?.startsWith(`${file}/`) || file === "")) return [];
    return withFailure("SILENCED", "It no longer runs. It cannot run on the new code", obstacle, message);
  });

  const replaced = sides.testSide.filter(({ kind }) => kind !== "added").map(({ path }) => path);
  const hadTests = before.tests.size > 0 || replaced.some((path) => !configuresRunner(path));
  // New code that only the new tests cover is no fault of the old ones.
  const lacksCoverage =
    oldTests.tests.size > 0 && MISSED_COVERAGE.test(oldTests.output) && !replaced.some(configuresRunner);
  if (oldTests.failsOutside && replaced.length > 0 && hadTests && !lacksCoverage) {
    const message = `With the old ${formatList(replaced, 3)} and the new code, \`${command}\` ${oldTests.ending}.`;
    findings.push(
      naming(
        undefined,
        finding("REWRITTEN", message, { id: replaced[0], file: replaced[0] }, oldTests.output),
      ),
    );
  }
  return findings;
}

/** Where a whole package cannot be built, the changed test file that the compiler names first. */
function blamed(obstacle: Obstacle, { testSide }: Sides): Obstacle {
  if (testSide.some(({ path }) => path === obstacle.file)) return obstacle;
  const named = /([\w./-]+):\d+/.exec(obstacle.message)?.[1] ?? "";
  const paths = testSide.map(({ path }) => path);
  const file =
    paths.find((path) => path === posix.join(obstacle.file, named)) ??
    paths.find((path) => `/${path}`.endsWith(posix.join("/", named)));
  return file === undefined ? obstacle : { ...obstacle, id: file, file };
}

/** Whatever kept the old tests from being compared one by one. */
export function uncheckedTests({ before, after, oldTests, sides, command }: Comparison): Finding[] {
  if (after.unreadable || after.failsOutside) return [];
  const unread = [before, oldTests].find((run) => run.unreadable && run.exitCode === 0)?.unreadable;
  if (unread) return [finding("UNCHECKED", `The old tests could not be read. ${unread}`)];
  if (after.perTest || before.perTest || sides.testSide.length === 0) return [];
  const files = sides.testSide.map(({ path }) => path);
  const message = `The change touches ${formatList(files, 3)}. The tests of \`${command}\` cannot be read one by one. Have it write JUnit XML or TAP, and name those files in \`report\`.`;
  return [finding("UNCHECKED", message, { file: files[0] })];
}
