// The lines that a change adds, and those among them that no test can speak for.
import type { Finding, Proof } from "../../journal/events/proof.ts";
import { oneLine } from "../../text/text.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { isManifest } from "../../workspace/copies/ignored-kinds.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { readTexts } from "../sides/read-texts.ts";
import type { Trees } from "../sides/sides.ts";
import { needsNoTest } from "../sides/test-files.ts";

export type AddedLine = Proof["marks"][number];

const PLACEHOLDER =
  /\b(TODO|FIXME)\b|(^|\s)(\/[/*]+|[#*]|--)\s*XXX\b|[Nn]ot[ _]?(yet )?[Ii]mplemented(?![\s]*$)|NotImplementedError|\b(todo|unimplemented)!\(/;
const CHECKER_OFF =
  /(eslint|oxlint|stylelint|tslint)[-:]disable|(biome|deno-lint)-ignore|@ts-(ignore|nocheck|expect-error)|#\s*(noqa|type:\s*ignore|nosec|(pylint|rubocop):\s*disable|(pyright|mypy):\s*ignore)|\/\/\s*nolint|NOLINT|#!?\[allow\(|@SuppressWarnings|@Suppress\(|shellcheck disable/;
const TEST_OFF =
  /\b(test|it|describe)\.(skip|todo)|\bx(it|describe)\(|mark\.(skip|xfail)|unittest\.skip|#\[ignore|\bt\.Skip|@Disabled/;
/** A longer line was written by a program. */
const LONGEST_LINE = 1000;

/** Without those that were only moved, and those in docs and lock files. */
export async function addedLines(workspace: Workspace, { before, after }: Trees): Promise<AddedLine[]> {
  const changes = [...(await workspace.changedLines(before, after))].filter(
    ([path]) => !needsNoTest(path) && !isManifest(path),
  );
  async function linesAt(side: "before" | "after", tree: string): Promise<AddedLine[]> {
    const texts = await readTexts(
      workspace,
      tree,
      changes.flatMap(([path, ranges]) => (ranges[side].length > 0 ? path : [])),
    );
    return changes.flatMap(([file, ranges]) => {
      const lines = texts.get(file)?.split("\n") ?? [];
      return ranges[side].flatMap(([start, end]) =>
        lines.slice(start - 1, end).map((text, at) => ({ file, line: start + at, text: text.trim() })),
      );
    });
  }
  const removed = new Map<string, number>();
  for (const { text } of await linesAt("before", before)) removed.set(text, (removed.get(text) ?? 0) + 1);
  return (await linesAt("after", after)).filter(({ text }) => {
    const left = removed.get(text) ?? 0;
    if (left > 0) removed.set(text, left - 1);
    return left === 0 && text.length <= LONGEST_LINE;
  });
}

export function marksIn(lines: readonly AddedLine[], findings: readonly Finding[]): Proof["marks"] {
  // There a skip is a finding already.
  const reported = new Set(
    findings.flatMap(({ code, file }) => (code === "SILENCED" || code === "DROPPED" ? file : [])),
  );
  return lines
    .filter(
      ({ file, text }) =>
        PLACEHOLDER.test(text) || CHECKER_OFF.test(text) || (TEST_OFF.test(text) && !reported.has(file)),
    )
    .map((line) => ({ ...line, text: oneLine(maskByLine(line.text), 200) }));
}
