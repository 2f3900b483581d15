// What fails on the new files.
import type { Finding } from "../../journal/events/proof.ts";
import { ran, testsThat } from "../runs/test-run.ts";
import { type Comparison, isEdited } from "./comparison.ts";
import { finding, withFailure } from "./finding.ts";

export function failingTests({ after, before, lineage }: Comparison): Finding[] {
  const earlier = new Map(lineage.map(({ old, now }) => [now?.id, before.tests.get(old.id)?.status]));
  return testsThat("failed", after).map((test) => {
    const was = earlier.get(test.id);
    if (was === "failed" && before.exitCode !== 0 && after.exitCode === 0) {
      return withFailure(
        "SILENCED",
        "It no longer makes the command fail. It fails on the new code",
        test,
        test.message,
      );
    }
    if (was === "failed") {
      return withFailure(
        "STILL_FAILING",
        "It failed before the change too. Its failure now",
        test,
        test.message,
      );
    }
    const lead = was === "passed" ? "It passed before, and fails now" : "It did not run before, and fails";
    return withFailure("BROKEN", lead, test, test.message);
  });
}

/** A test that failed already may be the reproduction, but not of a change that brings tests of its own. */
export function noReproduction(comparison: Comparison): Finding[] {
  const { before, after, lineage, sides } = comparison;
  const asBefore = new Set(
    lineage.flatMap(({ old, now }) =>
      now && before.tests.get(old.id)?.status === "failed" && !isEdited(comparison, old, now) ? now.id : [],
    ),
  );
  const failsAnew =
    testsThat("failed", after).some(({ id }) => !asBefore.has(id)) ||
    [...after.obstacles.keys()].some((id) => !before.obstacles.has(id));
  if (failsAnew || sides.testSide.length === 0 || after.failsOutside) return [];
  return [
    {
      ...finding("UNPROVED", "No new or edited test fails. Those that fail did so before the change."),
      level: "error",
    },
  ];
}

export function flakyTests({ after, oldTests }: Comparison): Finding[] {
  const flaky = new Map([...oldTests.flaky, ...after.flaky].map((failure) => [failure.id, failure]));
  return [...flaky.values()].map((failure) =>
    failure.id === ""
      ? finding("FLAKY", "The command failed, and then passed on the same files.", {}, failure.message)
      : withFailure("FLAKY", "It failed in one of two runs on the same files", failure, failure.message),
  );
}

/** Files that do not load, and a command that fails with no test to blame. */
export function otherFailures({ after, before, command }: Comparison): Finding[] {
  const findings = [...after.obstacles.values()].map((obstacle) =>
    before.obstacles.has(obstacle.id)
      ? withFailure(
          "STILL_FAILING",
          "It failed outside any test before the change too",
          obstacle,
          obstacle.message,
        )
      : withFailure("BROKEN", "It fails outside any test", obstacle, obstacle.message),
  );
  if (after.failsOutside) {
    const ending = `\`${command}\` ${after.ending}${after.perTest && !after.timedOut ? " outside any test" : ""}`;
    // A command that gets less far than it did has a new fault.
    const isAsBefore =
      before.failsOutside && before.timedOut === after.timedOut && (after.perTest || !before.perTest);
    findings.push(
      isAsBefore
        ? finding("STILL_FAILING", `${ending}, as it did before the change.`, { id: command }, after.output)
        : finding("BROKEN", `${ending}.`, {}, after.output),
    );
  }
  return findings;
}

export function nothingRan({ after, before, command }: Comparison): Finding[] {
  if (after.unreadable) {
    return [finding(after.exitCode === 0 ? "NOTHING_RAN" : "UNCHECKED", after.unreadable)];
  }
  if (before.perTest && !after.perTest && after.exitCode === 0) {
    const message = `\`${command}\` no longer starts a runner whose tests can be read. If it starts another, name that one's JUnit XML or TAP files in \`report\`.`;
    return [finding("NOTHING_RAN", message)];
  }
  if (!after.perTest || [...after.tests.values()].some(ran)) return [];
  const message = after.tests.size > 0 ? `\`${command}\` skipped every test.` : `\`${command}\` ran no test.`;
  return [finding("NOTHING_RAN", message, {}, after.exitCode === 0 ? after.output : undefined)];
}
