// All the findings of a comparison.
import { type Finding, isTestChange } from "../../journal/events/proof.ts";
import { formatList } from "../../text/format.ts";
import { obstacleTo, testsThat } from "../runs/test-run.ts";
import { needsNoTest } from "../sides/test-files.ts";
import type { Comparison } from "./comparison.ts";
import { failingTests, flakyTests, noReproduction, nothingRan, otherFailures } from "./failing.ts";
import { finding } from "./finding.ts";
import { excuseKnown } from "./known.ts";
import { lostTests, rewrittenFiles, rewrittenTests, uncheckedTests } from "./old-tests.ts";

export interface Demands {
  prove?: boolean | undefined;
  known?: readonly string[] | undefined;
  /** The change is a reproduction, so a test that fails is no finding. */
  expectsFailure?: boolean | undefined;
  /** Nor, then, is one that cannot load. */
  missingCode?: boolean | undefined;
}

export function findingsOf(comparison: Comparison, fixed: readonly string[], demands: Demands): Finding[] {
  const { before, after, sides } = comparison;
  // With an unknown runner, the command that fails is the reproduction. Added files can have silenced nothing.
  if (demands.expectsFailure && !before.perTest && !after.perTest && !after.unreadable) {
    const onlyAdds = sides.testSide.every(({ kind }) => kind === "added");
    return onlyAdds ? [] : uncheckedTests({ ...comparison, after: { ...after, failsOutside: false } });
  }
  const failures = [...failingTests(comparison), ...otherFailures(comparison)];
  const isBroken = failures.some(({ code }) => code === "BROKEN");
  const empty = isBroken ? [] : nothingRan(comparison);
  const lost = lostTests(comparison, isBroken);
  const ofOldTests = [
    ...lost,
    ...rewrittenTests(comparison),
    ...rewrittenFiles(comparison, lost),
    ...uncheckedTests(comparison),
  ];
  if (demands.expectsFailure) {
    const unloadable = demands.missingCode ? [] : otherFailures(comparison);
    return [
      ...unloadable.filter(({ code }) => code === "BROKEN"),
      ...empty,
      ...ofOldTests,
      ...noReproduction(comparison),
    ];
  }
  const unproved =
    fixed.length === 0 && !isBroken && empty.length === 0 ? unprovedCode(comparison, demands) : [];
  return excuseKnown(
    [...failures, ...empty, ...ofOldTests, ...flakyTests(comparison), ...unproved],
    demands.known,
  );
}

function unprovedCode({ sides, after, newTests }: Comparison, { prove }: Demands): Finding[] {
  // Tests that cannot load without the change do need it, even if only a helper of theirs was edited.
  if (testsThat("passed", after).some(({ id }) => !newTests.tests.has(id) && obstacleTo(newTests, id))) {
    return [];
  }
  const code = sides.codeSide.map(({ path }) => path).filter((path) => !needsNoTest(path));
  if (code.length === 0) return [];
  const found = finding("UNPROVED", `No test fails without the change to ${formatList(code, 3)}.`, {
    file: code[0],
  });
  return [prove ? { ...found, level: "error" } : found];
}

/** Where the old files cannot be tested in a copy, only what did pass there can speak against the change. */
export function despite(hindrance: string, { before }: Comparison, findings: readonly Finding[]): Finding[] {
  const message = `The tests fail in a copy of the project even without the change. ${hindrance}`;
  const stands = ({ code, test = "" }: Finding): boolean =>
    (isTestChange(code) || code === "BROKEN") && before.tests.get(test)?.status === "passed";
  return [finding("UNCHECKED", message, {}, before.output), ...findings.filter(stands)];
}
