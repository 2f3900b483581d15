// Which findings of a proof have been approved.
import type { EventOf } from "../events/events.ts";
import { type Finding, testsOf } from "../events/proof.ts";
import type { PhaseRecord } from "./ledger.ts";

/** An approval covers each test of a finding, however a later proof groups them. */
function namesOf(finding: Finding): string[] {
  const tests = testsOf(finding);
  return (tests.length > 0 ? tests : [finding.file ?? ""]).map((name) => `${finding.code} ${name}`);
}

/** Gives a test of whether a finding was shown and approved in these phases. With `by`, only such approvals count. */
export function approvedIn(
  phases: readonly PhaseRecord[],
  by?: EventOf<"pause.answered">["by"],
): (finding: Finding) => boolean {
  const approved = new Set<string>();
  for (const { history } of phases) {
    let shown: Finding[] = [];
    for (const event of history) {
      if (event.type === "proof.finished") shown = event.proof.findings;
      if (event.type !== "pause.answered" || event.decision !== "approve") continue;
      if (by !== undefined && event.by !== by) continue;
      for (const name of shown.flatMap(namesOf)) approved.add(name);
    }
  }
  return (finding) => namesOf(finding).every((name) => approved.has(name));
}
