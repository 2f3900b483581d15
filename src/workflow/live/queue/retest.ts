// Tries the very files that an item is about to land as, on this machine.
import { faultOf } from "../../../job/proving/prove-job.ts";
import type { Work } from "../../../job/land.ts";
import type { Fault } from "../../../journal/events/job-events.ts";
import { type Finding, type Proof, type TestTerms, testsOf } from "../../../journal/events/proof.ts";
import { approvedIn } from "../../../journal/folds/approvals.ts";
import type { PhaseRecord } from "../../../journal/folds/ledger.ts";
import { formatCommand } from "../../../text/format.ts";
import type { Failure, Visit } from "../../run/stage.ts";
import { runChecksOf } from "../check-again.ts";
import { Demands } from "../demands.ts";
import { proveAgain } from "../prove-again.ts";
import type { ItemCopy } from "./item-copy.ts";
import type { MergeQueue } from "./merge-queue.ts";

export interface Trial {
  /** What the worker must mend. */
  faults: Fault[];
  /** A proof with findings that a person has yet to approve. */
  toRead?: Proof | undefined;
  /** The tests could not be run. */
  failure?: Failure | undefined;
}

export interface Landing extends Pick<Visit, "key" | "signal"> {
  item: string;
  copy: ItemCopy;
}

export async function retest(queue: MergeQueue, landing: Landing, change: Work): Promise<Trial> {
  const { run, tests: ofGroup, landed } = queue;
  const phases = run.ledger.within(landing.item);
  const demands = new Demands(landed.demands).add(phases, run.ledger.lane(landing.item).tree);
  if (ofGroup) demands.addTests(ofGroup);

  const trial: Trial = { faults: [] };
  const isApproved = approvedIn(phases);
  for (const terms of demands.tests) {
    const known = provedAlready(phases, terms, change);
    const { proof, failure } = known
      ? { proof: known, failure: undefined }
      : await proveAgain(run, landing, terms, {
          before: change.from,
          after: change.to,
          ...(await landing.copy.asLender()),
        });
    if (!proof) return { faults: [], failure };
    const looks = proof.findings.filter((finding) => finding.level === "look" && !isApproved(finding));
    const errors = proof.findings.filter(
      (finding) => finding.level === "error" || undoesAFix(finding, demands.proofs),
    );
    trial.faults.push(...[...errors, ...(terms.onLook === "reject" ? looks : [])].map(faultOf));
    if (looks.length > 0 && terms.onLook !== "accept") trial.toRead ??= proof;
  }

  const proved = new Set(demands.tests.map((terms) => formatCommand(terms.run)));
  const checks = demands.checks.filter(
    (check) =>
      !(
        check.expect === "pass" &&
        Object.keys(check.env).length === 0 &&
        proved.has(formatCommand(check.run))
      ) && !passedAlready(phases, formatCommand(check.run), change),
  );
  if (trial.faults.length > 0 || checks.length === 0) return trial;
  const files = { tree: change.to, copy: await landing.copy.moveTo(change.from, change.to) };
  const failure = await runChecksOf(run, landing, { key: landing.key, checks }, files);
  if (failure?.reason !== "checks") return { ...trial, failure };
  return { faults: [{ reason: "checks", message: failure.message, detail: failure.detail }] };
}

/** A test that the item made pass alone, and that fails with what has landed. */
const undoesAFix = (finding: Finding, own: readonly Proof[]): boolean =>
  finding.code === "STILL_FAILING" &&
  own.some(({ fixed }) => testsOf(finding).some((test) => fixed.includes(test)));

/** The events of those phases that ran on this machine. A remote worker's word does not spare a run. */
const eventsHere = (phases: readonly PhaseRecord[]): PhaseRecord["history"] =>
  phases.flatMap(({ history }) => (history.some(({ type }) => type === "job.sent") ? [] : history));

function provedAlready(
  phases: readonly PhaseRecord[],
  { run }: TestTerms,
  { from, to }: Work,
): Proof | undefined {
  return eventsHere(phases)
    .filter((event) => event.type === "proof.finished")
    .findLast((event) => event.from === from && event.to === to && event.proof.command === formatCommand(run))
    ?.proof;
}

const passedAlready = (phases: readonly PhaseRecord[], command: string, { to }: Work): boolean =>
  eventsHere(phases).some(
    (event) => event.type === "check.finished" && event.ok && event.tree === to && event.command === command,
  );
