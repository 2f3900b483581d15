// The four runs side by side: which old test is which new one, and where each is written.
import { Workspace } from "../../workspace/workspace.ts";
import type { Confirmed } from "../runs/mixes.ts";
import { ran, type Test, type TestRun } from "../runs/test-run.ts";
import { readTexts } from "../sides/read-texts.ts";
import type { Sides } from "../sides/sides.ts";
import { bodiesIn, type Body } from "./bodies.ts";
import { pairUp } from "./pairing.ts";

export interface Runs {
  before: TestRun;
  after: Confirmed;
  oldTests: Confirmed;
  newTests: TestRun;
}

export interface Comparison extends Runs {
  command: string;
  sides: Sides;
  /** Each test that ran in its old form, with the one that runs in its place now. */
  lineage: { old: Test; now: Test | undefined }[];
  oldBodies: ReadonlyMap<string, Body>;
  newBodies: ReadonlyMap<string, Body>;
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
  const oldBodies = await bodiesOf(workspace, sides.before, changed, allOld);
  const newBodies = await bodiesOf(workspace, sides.after, changed, current);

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
  return { ...runs, command, sides, lineage, oldBodies, newBodies };
}

/** Only in the files that changed, since the others are the same on both sides. */
async function bodiesOf(
  workspace: Workspace,
  tree: string,
  changed: readonly string[],
  tests: readonly Test[],
): Promise<Map<string, Body>> {
  const byFile = new Map(changed.map((file) => [file, [] as Test[]]));
  for (const test of tests) if (!test.inCode) byFile.get(test.file)?.push(test);
  const files = changed.filter((file) => byFile.get(file)?.length);
  const bodies = new Map<string, Body>();
  for (const [file, text] of await readTexts(workspace, tree, files)) {
    for (const [id, body] of bodiesIn(text, byFile.get(file) ?? [])) bodies.set(id, body);
  }
  return bodies;
}

/** Whether the test's own lines differ between its two forms. */
export function isEdited({ oldBodies, newBodies }: Comparison, old: Test, now: Test): boolean {
  const [was, is] = [oldBodies.get(old.id), newBodies.get(now.id)];
  return was !== undefined && is !== undefined && was.essence !== is.essence;
}
