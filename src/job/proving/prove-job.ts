// The proof of a worker's change, as faults for it to repair.
import type { Fault, JobCheck } from "../../journal/events/job-events.ts";
import { type Finding, type Proof, type TestTerms, verdictOf } from "../../journal/events/proof.ts";
import { describeFinding, evidenceOf } from "../../journal/words/proof-words.ts";
import { changesATest, testsOf } from "../../proof/findings/present.ts";
import { prove } from "../../proof/prove.ts";
import { type TestRun, testsThat } from "../../proof/runs/test-run.ts";
import { formatCommand, formatList } from "../../text/format.ts";
import type { TestChange } from "../../verify/block/block.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { FailedCheck } from "../checks.ts";
import type { Gate } from "../gate-state.ts";
import { recordBaseline } from "./baselines.ts";
import { provingCommands, startOfChange } from "./terms.ts";

export interface Checked {
  tree: Snapshot;
  failures: readonly FailedCheck[];
  /** The tests that each check ran. */
  runs: ReadonlyMap<JobCheck, TestRun>;
  /** Whether those ran on `tree` with no ignored files but the packages, as a proof's would. */
  wasPlain: boolean;
}

/** Gives what to tell the user instead, if the tests cannot be run at all. If the gate is stopped, it means nothing. */
export async function proveJob(
  gate: Gate,
  checked: Checked,
  reasons: readonly TestChange[],
): Promise<Fault[] | string> {
  const { testBed, record, signal } = gate;
  const before = startOfChange(gate);
  const { tree, failures, runs, wasPlain } = checked;
  const proofs: Proof[] = [];
  const faults: Fault[] = [];
  try {
    for (const { terms, check } of provingCommands(gate, (each) => runs.get(each)?.perTest === true)) {
      if (failures.some((failure) => failure.check === check)) continue;
      const ranAlready = check && wasPlain && !terms.report ? runs.get(check) : undefined;
      const request = { before, after: tree, onDisk: tree, terms, signal, ranAlready };
      const found = await prove(testBed, {
        ...request,
        expectsFailure: check?.expect === "fail",
        missingCode: check?.missingCode,
      });
      const proof = { ...found, findings: found.findings.map((finding) => withReason(finding, reasons)) };
      proofs.push(proof);
      faults.push(...proof.findings.filter((finding) => sendsBack(finding, terms)).map(faultOf));
    }
  } catch (error) {
    if (signal.aborted) return [];
    if (error instanceof CopyError) return `${error.message} The work is kept for a resume.`;
    throw error;
  }
  const [first, ...others] = proofs;
  if (first) record({ type: "proof.finished", proof: others.reduce(joined, first), from: before, to: tree });
  return faults;
}

/** Each of its tests needs a reason. */
export function withReason(finding: Finding, reasons: readonly TestChange[]): Finding {
  if (!changesATest(finding)) return finding;
  const { file, message } = finding;
  const reasonFor = (name: string): string | undefined =>
    reasons.find(({ test }) => name.includes(test.trim()) || test === file || message.includes(`"${test}"`))
      ?.why;
  const whys = testsOf(finding).map(reasonFor);
  return whys.length === 0 || whys.includes(undefined)
    ? finding
    : { ...finding, why: [...new Set(whys)].join(" ") };
}

function sendsBack(finding: Finding, { onLook }: TestTerms): boolean {
  if (finding.level !== "look") return finding.level === "error";
  return onLook === "reject" || (changesATest(finding) && finding.why === undefined);
}

export function faultOf(finding: Finding): Fault {
  const { tests, failure, diff } = evidenceOf(finding);
  const detail = [...tests, ...failure, ...diff].join("\n");
  return {
    reason: "tests",
    code: finding.code,
    message: describeFinding(finding),
    ...(detail && { detail }),
  };
}

/** A job has one proof, whatever the number of its test commands. */
function joined(a: Proof, b: Proof): Proof {
  const fixed = [...new Set([...a.fixed, ...b.fixed])];
  const distinct = <Item>(items: Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const findings = distinct([...a.findings, ...b.findings]).filter(
    ({ code, level }) => code !== "UNPROVED" || level === "error" || fixed.length === 0,
  );
  return {
    verdict: verdictOf(findings),
    command: `${a.command}; ${b.command}`,
    tests: {
      passed: a.tests.passed + b.tests.passed,
      failed: a.tests.failed + b.tests.failed,
      skipped: a.tests.skipped + b.tests.skipped,
      perTest: a.tests.perTest && b.tests.perTest,
    },
    fixed,
    edited: distinct([...a.edited, ...b.edited]),
    marks: a.marks,
    findings,
  };
}

/** Tells which of a failed check's tests failed already. Gives the failures that the copy could still be the cause of. */
export async function compareWithBaselines(
  gate: Gate,
  { tree, failures, runs }: Checked,
): Promise<FailedCheck[]> {
  const cleared = new Set<FailedCheck>();
  for (const { terms, check } of provingCommands(gate, (each) => runs.get(each)?.perTest === true)) {
    const failure = failures.find((each) => each.check === check && check.expect === "pass");
    const run = check && runs.get(check);
    if (!failure || !run) continue;
    await recordBaseline(gate, terms, tree);
    const baseline = gate.progress.baselines.get(formatCommand(terms.run));
    if (baseline?.ok) cleared.add(failure);
    const earlier = new Set(baseline?.failing);
    const old = testsThat("failed", run).flatMap(({ id }) => (earlier.has(id) ? id : []));
    if (old.length > 0) {
      failure.fault.code = "STILL_FAILING";
      failure.fault.message += ` Before the job, too, it failed in ${formatList(old)}.`;
    }
  }
  return failures.filter((failure) => !cleared.has(failure));
}
