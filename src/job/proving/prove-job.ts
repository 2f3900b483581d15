// The proof of a worker's change, as faults for it to repair.
import type { Fault, JobCheck } from "../../journal/events/job-events.ts";
import { type Finding, type Proof, type TestTerms } from "../../journal/events/proof.ts";
import { describeFinding, evidenceOf } from "../../journal/words/proof-words.ts";
import { changesATest } from "../../proof/findings/present.ts";
import { prove } from "../../proof/prove.ts";
import { type TestRun, testsThat } from "../../proof/runs/test-run.ts";
import { formatCommand, formatList } from "../../text/format.ts";
import type { TestChange } from "../../verify/block/block.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { FailedCheck } from "../checks.ts";
import type { Gate } from "../gate-state.ts";
import { recordBaseline } from "./baselines.ts";
import { joined } from "./joined.ts";
import { withReason } from "./reasons.ts";
import { defines, type ProvingCommand, provingCommands, startOfChange } from "./terms.ts";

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
    for (const { terms, check } of await commandsToProve(gate, checked)) {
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

/** A check counts if it runs tests on either side, so that replacing its runner does not switch the proof off. */
async function commandsToProve(gate: Gate, { tree, runs }: Checked): Promise<ProvingCommand[]> {
  const { workspace, progress } = gate;
  const edited = (await workspace.changes(progress.before, tree)).filter(({ kind }) => kind === "modified");
  const isRead = (check: JobCheck): boolean => runs.get(check)?.perTest === true;
  const mayHaveBeenRead = (check: JobCheck): boolean =>
    !isRead(check) && edited.some(({ path }) => defines(path, check));
  for (const { terms } of provingCommands(gate, mayHaveBeenRead)) await recordBaseline(gate, terms, tree);
  return provingCommands(
    gate,
    (check, command) => isRead(check) || Boolean(progress.baselines.get(command)?.runners.length),
  );
}

export function sendsBack(finding: Finding, { onLook }: TestTerms): boolean {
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
