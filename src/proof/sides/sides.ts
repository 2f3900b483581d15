// A change, taken apart into its code and its tests, and the two mixes of old and new.
import type { TestTerms } from "../../journal/events/proof.ts";
import { formatCommand } from "../../text/format.ts";
import type { Edits } from "../../workspace/store/trees.ts";
import { type Change, type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { readTexts } from "./read-texts.ts";
import { rustTestFiles } from "./rust-test-files.ts";
import { SPLITTERS } from "./splitters.ts";
import { configuresRunner, testSideMatcher } from "./test-files.ts";

export interface Trees {
  before: Snapshot;
  after: Snapshot;
}

export interface Sides extends Trees {
  /** The new code with the old tests. */
  oldTests: Snapshot;
  /** The old code with the new tests. */
  newTests: Snapshot;
  testSide: Change[];
  codeSide: Change[];
}

/** `testFiles` are those in which a runner found tests. They are on the test side whatever their names. */
export async function sidesOf(
  workspace: Workspace,
  { before, after }: Trees,
  { files, run }: Pick<TestTerms, "files" | "run">,
  testFiles: ReadonlySet<string>,
): Promise<Sides> {
  const { trees, objects } = workspace.store;
  const changes = await workspace.changes(before, after);
  const modules = await rustTestFiles(
    workspace,
    [before, after],
    changes.map(({ path }) => path),
  );
  const isNamed = testSideMatcher(files);
  const matches = (path: string): boolean => isNamed(path) || modules.has(path);
  const splitterOf = (path: string): (typeof SPLITTERS)[number] | undefined =>
    SPLITTERS.find(
      (it) => it.matches(path) && (it.isSource ? !matches(path) : matches(path) && configuresRunner(path)),
    );
  const split = changes.filter(({ path }) => splitterOf(path)).map(({ path }) => path);
  const [oldTexts, newTexts] = [
    await readTexts(workspace, before, split),
    await readTexts(workspace, after, split),
  ];

  const [oldTests, newTests]: [Edits, Edits] = [new Map(), new Map()];
  for (const { path, kind } of changes) {
    const [old, current] = [trees.leaf(before, path), trees.leaf(after, path)];
    const splitter = splitterOf(path);
    if (splitter) {
      const [oldText, newText] = [oldTexts.get(path), newTexts.get(path)];
      // One that was added or deleted goes whole with the code, which cannot be built without it.
      if (oldText === undefined || newText === undefined) continue;
      const entryOf = (text: string | undefined, otherwise: typeof old): typeof old => {
        if (text === oldText) return old;
        if (text === newText) return current;
        return text === undefined || !current
          ? otherwise
          : { ...current, id: objects.write("blob", Buffer.from(text)) };
      };
      oldTests.set(path, entryOf(splitter.mix(newText, oldText, formatCommand(run)), current));
      newTests.set(path, entryOf(splitter.mix(oldText, newText, formatCommand(run)), old));
    } else if (matches(path) || (!files && testFiles.has(path))) {
      // Without a new file that it names, the command would run none of the old tests.
      if (kind !== "added" || !formatCommand(run).includes(path)) oldTests.set(path, old);
      newTests.set(path, current);
    }
  }
  const mixes = { oldTests: trees.edit(after, oldTests), newTests: trees.edit(before, newTests) };
  return {
    before,
    after,
    ...mixes,
    testSide: await workspace.changes(before, mixes.newTests),
    codeSide: await workspace.changes(mixes.newTests, after),
  };
}
