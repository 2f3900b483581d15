// Matches a block's `testChanges` to the findings that they explain.
import { basename } from "node:path";
import { type Finding, testsOf } from "../../journal/events/proof.ts";
import { changesATest } from "../../proof/findings/present.ts";
import { SEPARATOR } from "../../proof/runs/test-run.ts";
import type { TestChange } from "../../verify/block/block.ts";

/** Each of a finding's tests needs a reason. */
export function withReason(finding: Finding, reasons: readonly TestChange[]): Finding {
  if (!changesATest(finding)) return finding;
  const reasonFor = (id: string): string | undefined =>
    reasons.find(
      ({ test }) =>
        names(test, id) || test === finding.file || finding.message.includes(`${SEPARATOR}${test}"`),
    )?.why;
  const whys = testsOf(finding).map(reasonFor);
  return whys.length === 0 || whys.includes(undefined)
    ? finding
    : { ...finding, why: [...new Set(whys)].join(" ") };
}

/** It may be the test's file or folder, or whole words of its name. A letter or two would match every test. */
function names(given: string, id: string): boolean {
  // As a finding's title has it, the file is followed by a line.
  const words = given
    .trim()
    .replace(/:\d+(?= >|$)/, "")
    .replaceAll("::", SEPARATOR);
  const [file = "", ...path] = id.split(SEPARATOR);
  if ([file, basename(file), id].includes(words) || (words.endsWith("/") && file.startsWith(words))) {
    return true;
  }
  const name = words.includes(SEPARATOR) ? id : path.join(SEPARATOR);
  const spaced = (text: string): string =>
    ` ${text
      .split(/[^\p{L}\p{N}]+/u)
      .join(" ")
      .trim()} `;
  return spaced(words).trim() !== "" && spaced(name).includes(spaced(words));
}
