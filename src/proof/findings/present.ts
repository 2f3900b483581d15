// Makes findings short to read: one for each cause, the gravest first, each with the lines that changed.
import { structuredPatch } from "diff";
import { type Finding, isTestChange, testsOf } from "../../journal/events/proof.ts";
import { count, excerpt } from "../../text/format.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { testFilesOf } from "../sides/selection.ts";
import type { Comparison } from "./comparison.ts";
import { grouped } from "./grouped.ts";

const LEVELS = ["error", "look", "note"];
/** Up to this many files with the same finding are shown one by one. */
const FEW_FILES = 3;
const MOST_DIFFS = 50;
const LONGEST_DIFF = 2000;

export const changesATest = ({ code, level }: Finding): boolean => level === "look" && isTestChange(code);

/** One cause is one message, or one change to the lines that several tests share, as the cases of a table do. */
export function byCause(findings: readonly Finding[]): Finding[] {
  const firstMessages = new Map<string, string>();
  function causeOf(found: Finding): string | Finding {
    if (found.tests) return found;
    const kind = `${found.code} ${found.level}`;
    // The address of an object differs from test to test.
    const message = `${kind} ${found.message.replace(/\b0x[\da-f]{8,}/g, "")}`;
    if (found.code !== "REWRITTEN" || found.line === undefined) return message;
    const place = `${kind} ${found.file}:${found.line}`;
    if (!firstMessages.has(place)) firstMessages.set(place, message);
    return firstMessages.get(place) ?? message;
  }
  return [...grouped(findings, causeOf).values()]
    .flatMap((same) => {
      const files = [...grouped(same, ({ file }) => file).values()];
      return (files.length > FEW_FILES ? [same] : files).flatMap(merged);
    })
    .toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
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

  /** A test's old and new lines, if both are known. Those of a deleted one are empty now. */
  function formsOf(id: string): [string, string] | undefined {
    const was = oldBodies.get(earlierIds.get(id) ?? id)?.text;
    const is = newBodies.get(id)?.text ?? (erased.has(id) ? "" : undefined);
    return was === undefined || is === undefined ? undefined : [was, is];
  }

  async function diffOf(found: Finding): Promise<string> {
    const { file = "" } = found;
    const ids = testsOf(found).slice(0, MOST_DIFFS);
    if (ids.length > 0 && ids.every((id) => before.tests.get(id)?.inCode)) return "";
    const forms = ids.map(formsOf);
    if (forms.length > 0 && forms.every((pair): pair is [string, string] => !!pair && pair[0] !== pair[1])) {
      return [...new Set(forms.map(([was, is]) => linesChanged(was, is)))].join("\n…\n");
    }
    const isUnedited = forms.length > 0 && forms.every((pair) => pair && pair[0] === pair[1]);
    const paths = changed.includes(file) && !(isUnedited && support.length > 0) ? [file] : support;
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

function linesChanged(was: string, is: string): string {
  const { hunks } = structuredPatch("", "", `${was}\n`, is && `${is}\n`, "", "", { context: 2 });
  return hunks.map(({ lines }) => lines.join("\n")).join("\n…\n");
}
