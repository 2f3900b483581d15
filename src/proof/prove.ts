// The proof of a change: its tests, run on mixes of the old and the new files, and compared one by one.
import { type Proof, verdictOf } from "../journal/events/proof.ts";
import { formatCommand } from "../text/format.ts";
import { compare } from "./findings/comparison.ts";
import { despite, findingsOf } from "./findings/findings.ts";
import { editedTests, fixedTests } from "./findings/fixed.ts";
import { namingIgnored } from "./findings/ignored-needs.ts";
import { addedLines, marksIn } from "./findings/marks.ts";
import { excuseMoves } from "./findings/moved-code.ts";
import { byCause, withDiffs } from "./findings/present.ts";
import { makeRuns, type ProofRequest } from "./runs/four-runs.ts";
import { TestBed } from "./runs/test-bed.ts";
import { tally } from "./runs/test-run.ts";

/** Throws a `CopyError` if no test can be run, and the signal's reason if it is stopped. */
export async function prove(bed: TestBed, request: ProofRequest): Promise<Proof> {
  const { terms, expectsFailure, missingCode } = request;
  const { origin: workspace } = bed;
  const command = formatCommand(terms.run);
  const added = await addedLines(workspace, request);
  const addedText = added.map(({ text }) => text).join("\n");

  const made = await makeRuns(bed, request, addedText);
  const { runs, sides, hindrance, withheld } = made;
  const comparison = await compare(workspace, command, sides, runs);
  const fixed = fixedTests(comparison);

  let findings = findingsOf(comparison, fixed, { ...terms, expectsFailure, missingCode });
  if (hindrance) findings = despite(hindrance, comparison, findings);
  findings = namingIgnored(findings, withheld, addedText, workspace.place.prefix);
  findings = await excuseMoves(workspace, comparison, findings);
  const verdict = verdictOf(findings);

  const { after } = runs;
  if (verdict !== "fails" && !hindrance && !expectsFailure && after.flaky.length === 0) made.remember();
  const wholeFailed = !after.perTest && after.failsOutside;
  return {
    verdict,
    command,
    tests: { ...tally(after), ...(wholeFailed && { failed: 1 }), perTest: after.perTest },
    fixed,
    edited: editedTests(comparison),
    marks: marksIn(added, findings),
    findings: await withDiffs(workspace, comparison, byCause(findings)),
  };
}
