// Runs a merge queue's tests once before any worker is paid. The first items then all find that run remembered.
import { testBedFor } from "../../../job/proving/test-bed.ts";
import { checkRunnable, runBaseline } from "../../../proof/runs/four-runs.ts";
import { failuresOf, isClean, type TestRun } from "../../../proof/runs/test-run.ts";
import { formatList } from "../../../text/format.ts";
import { type Failure, stoppedAt } from "../../run/stage.ts";
import { copyFailure } from "../copies.ts";
import { recorder } from "../run.ts";
import { ItemCopy } from "./item-copy.ts";
import type { MergeQueue } from "./merge-queue.ts";

/** Gives a failure if they cannot be run at all. */
export async function tryTests(queue: MergeQueue): Promise<Failure | undefined> {
  const { run, lane, visit, tests: terms } = queue;
  if (!terms) return undefined;
  const { key, signal } = visit;
  const record = recorder(run, key);
  const before = run.ledger.lane(lane.name).tree;
  const lender = new ItemCopy(queue, key, signal);
  try {
    const copy = await lender.moveTo(before, before);
    const bed = testBedFor({ copy, copyOwner: run.copies.owner, sandbox: run.sandbox, record }, { before });
    const baseline = await runBaseline(bed, { before, onDisk: before, terms, signal }).finally(() =>
      bed.close(),
    );
    checkRunnable(terms, baseline.run);

    if (!isClean(baseline.run) && !terms.known && terms.onLook !== "accept" && !run.ledger.overrides.yes) {
      record({ type: "notice", code: "FAILING_ALREADY", text: failingAlready(baseline.run) });
    }
    return undefined;
  } catch (error) {
    return signal.aborted ? stoppedAt(key, signal) : copyFailure(error, visit);
  } finally {
    await lender.release();
  }
}

function failingAlready(run: TestRun): string {
  const failing = failuresOf(run)
    .map(({ id }) => id)
    .filter(Boolean);
  return failing.length > 0
    ? `These tests fail already: ${formatList(failing)}. Work that leaves one failing will wait for a look, unless \`known\` in the configuration's \`tests\` lists it.`
    : `The test command fails already: it ${run.ending}. Work that leaves it failing will wait for a look.`;
}
