// The proof of a conversation's turn. Most turns only talk, so no test runs until one has changed a file.
import type { Fault } from "../../journal/events/job-events.ts";
import { runBaseline } from "../../proof/runs/four-runs.ts";
import { tally } from "../../proof/runs/test-run.ts";
import { prove } from "../../proof/prove.ts";
import { formatCommand } from "../../text/format.ts";
import type { TestChange } from "../../verify/block/block.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Gate } from "../gate-state.ts";
import { faultOf, sendsBack } from "./prove-job.ts";
import { withReason } from "./reasons.ts";

/** Tests that cannot be run fail no turn: the user is told why it was not proved. */
export async function proveChatTurn(gate: Gate, reasons: readonly TestChange[]): Promise<Fault[]> {
  const { job, progress, testBed, record, signal } = gate;
  const { before, tree } = progress;
  const terms = job.chat?.tests;
  if (!terms || tree === before) return [];
  const notProved = (why: string): Fault[] => {
    record({ type: "notice", code: "NOT_PROVED", text: `Not proved: ${why}` });
    return [];
  };
  if ("problem" in terms) return notProved(terms.problem);

  try {
    const request = { before, onDisk: tree, terms, signal };
    const { run: baseline } = await runBaseline(testBed, request);
    if (baseline.timedOut) {
      return notProved(`\`${formatCommand(terms.run)}\` ran past its limit, which \`tests.timeout\` sets.`);
    }
    const found = await prove(testBed, { ...request, after: tree });
    const { passed, failed } = tally(baseline);
    const empty = found.findings.find(({ code }) => code === "NOTHING_RAN");
    // A project that has no tests yet has lost none.
    if (empty && passed + failed === 0) return notProved(empty.message);

    const findings = found.findings.map((finding) => withReason(finding, reasons));
    record({ type: "proof.finished", proof: { ...found, findings }, from: before, to: tree });
    return findings.filter((finding) => sendsBack(finding, terms)).map(faultOf);
  } catch (error) {
    if (signal.aborted) return [];
    if (error instanceof CopyError) return notProved(error.message);
    throw error;
  }
}
