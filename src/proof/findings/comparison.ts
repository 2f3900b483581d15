// The four runs side by side: which old test is which new one, and where each is written.
import { Workspace } from "../../workspace/workspace.ts";
import type { Runs } from "../runs/four-runs.ts";
import { ran, type Test } from "../runs/test-run.ts";
import { readTexts } from "../sides/read-texts.ts";
import type { Sides } from "../sides/sides.ts";
import { bodiesIn, type Body, isErased } from "./bodies.ts";
import { pairUp } from "./pairing.ts";

export interface Comparison extends Runs {
  command: string;
  sides: Sides;
  /** Each test that ran in its old form, with the one that runs in its place now. */
  lineage: { old: Test; now: Test | undefined }[];
  oldBodies: ReadonlyMap<string, Body>;
  newBodies: ReadonlyMap<string, Body>;
  /** The old tests whose lines are gone from their files. */
  erased: ReadonlySet<string>;
}

export async function compare(
  workspace: Workspace,
  command: string,
  sides: Sides,
  runs: Runs,
): Promise<Comparison> {
  const { before, after, oldTests } = runs;
  // A test that could not be reached on the old code is an old test all the same.
  const reachedOnlyNow = [...oldTests.tests.values()].filter(({ id }) => !before.tests.has(id));
  const allOld = [...before.tests.values(), ...reachedOnlyNow];
  const old = allOld.filter(ran);
  const current = [...after.tests.values()];

  const changed = [...new Set([...sides.testSide, ...sides.codeSide].map(({ path }) => path))];
  // The files that did not change are the same on both sides.
  const withTests = new Set([...allOld, ...current].flatMap(({ file, inCode }) => (inCode ? [] : file)));
  const files = changed.filter((file) => withTests.has(file));
  const newTexts = await readTexts(workspace, sides.after, files);
  const oldBodies = bodiesOf(await readTexts(workspace, sides.before, files), allOld);
  const newBodies = bodiesOf(newTexts, current);

  const vanished = old.filter(({ id }) => !ran(after.tests.get(id)));
  const appeared = current.filter((test) => ran(test) && !ran(before.tests.get(test.id)) && !isOld(test));
  function isOld({ id }: Test): boolean {
    // One that the new code generates is in the run of the old tests too, perhaps under a new name.
    return (
      sides.oldTests !== sides.after &&
      !before.tests.has(id) &&
      ran(oldTests.tests.get(id)) &&
      before.exitCode !== 0
    );
  }
  const pairs = pairUp(
    { tests: allOld, unmatched: vanished, bodies: oldBodies },
    { tests: current, unmatched: appeared, bodies: newBodies },
    ({ id }) => after.tests.has(id),
  );
  const lineage = old.map((test) => {
    const same = after.tests.get(test.id);
    return { old: test, now: ran(same) ? same : pairs.get(test.id) };
  });
  const erased = new Set(
    vanished.flatMap(({ id, file }) => (isErased(oldBodies.get(id), newTexts.get(file)) ? id : [])),
  );
  return { ...runs, command, sides, lineage, oldBodies, newBodies, erased };
}

function bodiesOf(texts: ReadonlyMap<string, string>, tests: readonly Test[]): Map<string, Body> {
  const byFile = new Map([...texts.keys()].map((file) => [file, [] as Test[]]));
  for (const test of tests) if (!test.inCode) byFile.get(test.file)?.push(test);
  return new Map([...texts].flatMap(([file, text]) => [...bodiesIn(text, byFile.get(file) ?? [])]));
}

/** Whether the test's own lines differ between its two forms. */
export function isEdited({ oldBodies, newBodies }: Comparison, old: Test, now: Test): boolean {
  const [was, is] = [oldBodies.get(old.id), newBodies.get(now.id)];
  return was !== undefined && is !== undefined && was.essence !== is.essence;
}
