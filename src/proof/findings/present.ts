// Makes findings short to read: one for each cause, the gravest first, each with the lines that changed.
import { structuredPatch } from "diff";
import type { Finding } from "../../journal/events/proof.ts";
import { count, excerpt } from "../../text/format.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { testFilesOf } from "../sides/selection.ts";
import type { Comparison } from "./comparison.ts";

const LEVELS = ["error", "look", "note"];
/** Up to this many files with the same finding are shown one by one. */
const FEW_FILES = 3;
const MOST_DIFFS = 50;
const LONGEST_DIFF = 2000;

export const changesATest = ({ code }: Finding): boolean =>
  ["SILENCED", "REWRITTEN", "DROPPED"].includes(code);

export const testsOf = ({ test, tests }: Finding): string[] => tests ?? (test === undefined ? [] : [test]);

export function byCause(findings: readonly Finding[]): Finding[] {
  const causes = grouped(findings, ({ code, level, message, tests }) =>
    tests ? undefined : `${code} ${level} ${message}`,
  );
  return causes
    .flatMap((same) => {
      const files = grouped(same, ({ file }) => file ?? "");
      return (files.length > FEW_FILES ? [same] : files).flatMap(merged);
    })
    .toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** An item with no key is a group by itself. */
function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string | undefined): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item) ?? item;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return [...groups.values()];
}

function merged(same: readonly Finding[]): Finding[] {
  const [first] = same;
  if (!first || same.length === 1) return [...same];
  const files = new Set(same.map(({ file }) => file));
  const test = files.size > 1 ? count(files.size, "file") : first.file;
  return [{ ...first, test, tests: same.flatMap(testsOf) }];
}

/** Adds the change to the test itself, else to its file, else to the files that support the tests. */
export async function withDiffs(
  workspace: Workspace,
  comparison: Comparison,
  findings: readonly Finding[],
): Promise<Finding[]> {
  const { sides, lineage, oldBodies, newBodies, erased, before, after } = comparison;
  if (!findings.some(changesATest)) return [...findings];
  const changed = sides.testSide.map(({ path }) => path);
  const testFiles = testFilesOf(before, after);
  const support = changed.filter((path) => !testFiles.has(path));
  const earlierIds = new Map(lineage.map(({ old, now }) => [now?.id ?? old.id, old.id]));

  async function diffOf({ test = "", file = "" }: Finding): Promise<string> {
    const [was, is] = [oldBodies.get(earlierIds.get(test) ?? test)?.text, newBodies.get(test)?.text];
    const isGone = erased.has(test) && !after.tests.has(test);
    if (was !== undefined && was !== is && (is !== undefined || isGone)) {
      const { hunks } = structuredPatch("", "", `${was}\n`, is === undefined ? "" : `${is}\n`, "", "", {
        context: 2,
      });
      return hunks.map(({ lines }) => lines.join("\n")).join("\n…\n");
    }
    const paths =
      was !== undefined && was === is && support.length > 0
        ? support
        : changed.includes(file)
          ? [file]
          : support;
    const patch = await workspace.diff(sides.oldTests, sides.after, paths.length > 0 ? paths : changed);
    return patch
      .replace(/^(diff --git|index|(new|deleted) file mode) .*\n|^GIT binary patch\n[^]*?\n\n[^]*?\n\n/gm, "")
      .trimEnd();
  }

  const shown: Finding[] = [];
  for (const found of findings) {
    const diff = changesATest(found) && shown.length < MOST_DIFFS ? await diffOf(found) : "";
    shown.push(diff ? { ...found, diff: excerpt(maskByLine(diff), LONGEST_DIFF) } : found);
  }
  return shown;
}
