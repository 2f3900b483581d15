import type { Proof } from "../../journal/events/proof.ts";
import { obstacleTo, SEPARATOR, type Test, testsThat } from "../runs/test-run.ts";
import type { Body } from "./bodies.ts";
import { type Comparison, isEdited } from "./comparison.ts";

/** The tests that pass with the change to the code, and not without it. */
export function fixedTests(comparison: Comparison): string[] {
  const { before, after, newTests, lineage, sides } = comparison;
  if (sides.newTests === sides.after) return [];
  const unchanged = new Set(
    lineage.flatMap(({ old, now }) =>
      now && before.tests.get(old.id)?.status === "passed" && !isEdited(comparison, old, now) ? now.id : [],
    ),
  );
  const codeFiles = new Set(sides.codeSide.map(({ path }) => path));
  function needsChange({ id, file, inCode }: Test): boolean {
    const status = newTests.tests.get(id)?.status;
    if (status === "failed" || status === "expected to fail") return true;
    // A test inside a new module of code cannot be there without it.
    if (!status && !inCode && codeFiles.has(file) && !unchanged.has(id)) return true;
    // Where a whole file cannot load, its other tests say nothing about the change.
    const wasKeptFromRunning = obstacleTo(newTests, id) !== undefined || (newTests.failsOutside && !status);
    return status !== "passed" && wasKeptFromRunning && (!unchanged.has(id) || !after.perTest);
  }
  return testsThat("passed", after)
    .filter(needsChange)
    .map(({ id }) => id);
}

/** One entry for each place, since the cases of a table share theirs. */
export function editedTests(comparison: Comparison): Proof["edited"] {
  const edited = new Map<string, Proof["edited"][number]>();
  for (const { old, now } of comparison.lineage) {
    const body = now && comparison.newBodies.get(now.id);
    if (!now || !body || !isEdited(comparison, old, now)) continue;
    const place = `${now.file}:${body.line}`;
    if (!edited.has(place)) edited.set(place, { test: ownerOf(now, body), file: now.file, line: body.line });
  }
  return [...edited.values()];
}

/** The function that holds a case, since the edit may be to any of its cases. */
function ownerOf({ id }: Test, { name }: Body): string {
  const parts = id.split(SEPARATOR);
  const at = parts.findLastIndex((part) => part === name || part.startsWith(`${name}[`));
  return at === -1 ? id : [...parts.slice(0, at), name].join(SEPARATOR);
}
