// Proves work again that was accepted on other files: after a merge, or after the user's edit.
import { testBedFor } from "../../job/proving/test-bed.ts";
import { withDeadline } from "../../job/stop.ts";
import { type Finding, type Proof, type TestTerms, testsOf } from "../../journal/events/proof.ts";
import { titleOf } from "../../journal/words/proof-words.ts";
import { changesATest } from "../../proof/findings/present.ts";
import { prove } from "../../proof/prove.ts";
import type { Trees } from "../../proof/sides/sides.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Failure, stoppedAt, type Visit } from "../run/stage.ts";
import { timeLeft } from "./budget.ts";
import { copyFailure } from "./copies.ts";
import { type LiveRun, recorder } from "./run.ts";

interface Change extends Trees {
  /** It lends its packages. Without one, the user's own files do. */
  copy: Copy | undefined;
  /** The files that the lender holds, if they are not `after`. */
  onDisk?: Snapshot;
  /** The proofs of the pieces that were merged into `after`. */
  parts?: readonly Proof[];
}

export function proveAgain(
  run: LiveRun,
  { key, signal: outer }: Pick<Visit, "key" | "signal">,
  terms: TestTerms,
  { before, after, copy, onDisk = after, parts }: Change,
): Promise<{ proof?: Proof; failure?: Failure | undefined }> {
  return withDeadline(outer, timeLeft(run.ledger), async (signal) => {
    const record = recorder(run, key);
    const bed = testBedFor({ copy, copyOwner: run.copies.owner, sandbox: run.sandbox, record }, { before });
    try {
      // Each job has shown by itself that its tests need it.
      const proof = await prove(bed, {
        before,
        after,
        onDisk,
        terms: { ...terms, prove: false },
        signal,
      });
      record({ type: "proof.finished", proof, from: before, to: after });
      const error =
        proof.findings.find(({ level }) => level === "error") ?? (parts && newInTheWhole(proof, parts));
      return {
        proof,
        failure: error && { key, reason: "tests", message: `${titleOf(error)}: ${error.message}` },
      };
    } catch (error) {
      return { failure: signal.aborted ? stoppedAt(key, signal) : copyFailure(error, { key, signal }) };
    } finally {
      await bed.close();
    }
  });
}

/** What nobody has looked at: a test that a part fixed and the whole fails, or one that only the whole silences. */
function newInTheWhole({ findings }: Proof, parts: readonly Proof[]): Finding | undefined {
  const fixed = new Set(parts.flatMap((part) => part.fixed));
  const seen = new Set(parts.flatMap((part) => part.findings.filter(changesATest).flatMap(testsOf)));
  const isLost = ({ code }: Finding): boolean => code === "SILENCED" || code === "DROPPED";
  return findings.find((finding) =>
    testsOf(finding).some((test) =>
      finding.code === "STILL_FAILING" ? fixed.has(test) : isLost(finding) && !seen.has(test),
    ),
  );
}
