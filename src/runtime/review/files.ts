// The files of a change. The list reads none of them, so it comes at once; the details follow.
import type { TestTerms } from "../../journal/events/proof.ts";
import { sidesOf } from "../../proof/sides/sides.ts";
import { SPLITTERS } from "../../proof/sides/splitters.ts";
import { needsNoTest, testSideMatcher } from "../../proof/sides/test-files.ts";
import {
  countChangedLines,
  type FileChange,
  type LineCounts,
  listFileChanges,
} from "../../workspace/store/file-changes.ts";
import type { OpenChange } from "./open-change.ts";
import { type Pin, pinsOf } from "./pins.ts";

export interface ChangedFile extends FileChange {
  /** Going by its path. `other` is what no test is asked of: documents, pictures and CI. */
  side: "code" | "tests" | "other";
}

export interface FileDetails {
  path: string;
  /** Null for a binary file. */
  lines: LineCounts | null;
  /** Whether any of its change is to tests, as with a Rust module's own tests, or a package's test script. */
  changesTests: boolean;
  pins: Pin[];
}

export interface ChangeDetails {
  files: FileDetails[];
  /** Findings that are about no file of the change. */
  elsewhere: Pin[];
}

/** What the change's latest job was told about the tests. */
function testTermsOf({ books: { ledger }, key }: OpenChange): Pick<TestTerms, "files" | "run"> {
  const phases = key === undefined ? [...ledger.phases.values()] : ledger.within(key);
  const terms = phases
    .flatMap(({ history }) => history)
    .flatMap((event) => (event.type === "job.started" && event.tests) || []);
  return terms.at(-1) ?? { run: "" };
}

export async function filesOf(change: OpenChange): Promise<ChangedFile[]> {
  const isOfTests = testSideMatcher(testTermsOf(change).files);
  const holdsBoth = (path: string): boolean => SPLITTERS.some((it) => !it.isSource && it.matches(path));
  const sideOf = (path: string): ChangedFile["side"] => {
    if (isOfTests(path) && !holdsBoth(path)) return "tests";
    return needsNoTest(path) ? "other" : "code";
  };
  const files = await listFileChanges(change.workspace.store, change.before, change.after);
  return files.map((file) => ({ ...file, side: sideOf(file.path) }));
}

export async function detailsOf(change: OpenChange): Promise<ChangeDetails> {
  const { workspace, before, after } = change;
  const [files, counts, { testSide }] = await Promise.all([
    listFileChanges(workspace.store, before, after),
    countChangedLines(workspace.store, before, after),
    sidesOf(workspace, { before, after }, testTermsOf(change), new Set()),
  ]);
  const ofTests = new Set(testSide.map(({ path }) => path));
  const { byPath, elsewhere } = await pinsOf(change, files);
  return {
    files: files.map(({ path }, index) => ({
      path,
      lines: counts[index] ?? null,
      changesTests: ofTests.has(path),
      pins: byPath.get(path) ?? [],
    })),
    elsewhere,
  };
}
