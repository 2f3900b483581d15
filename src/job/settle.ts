// The end of a job at the gate: what becomes of its files, and what later phases are told.
import { failed, type FailureReason, outcome, type Outcome } from "../journal/events/outcome.ts";
import { resultOf } from "./claims.ts";
import { changedPaths, changeFiles } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import type { Job, JobResult } from "./job.ts";
import { relocateResult } from "./relocate.ts";
import type { Stop } from "./stop.ts";
import { dropStrays, undoStrays } from "./strays.ts";
import { discardedWork } from "./wiped.ts";

export type Verdict =
  | { status: "accepted" }
  | { status: "failed"; reason: FailureReason; message: string }
  | Stop;

export async function settle(gate: Gate, verdict: Verdict): Promise<JobResult> {
  const { job, workspace, copy, progress } = gate;
  // Work in scope stays, for a resume. Anything else could change the configuration that the resume reads.
  if (verdict.status === "paused" || verdict.status === "interrupted") {
    return { ...verdict, tree: await undoStrays(gate, "scope", job.scope, progress) };
  }

  const { before, answer, turn, proof } = progress;
  const said = answer && resultOf(job, answer.answer, progress.verdict?.claims ?? []);
  const common: Partial<Outcome> = {
    ...(said && copy ? relocateResult(said, copy.toHome) : said),
    attempts: turn?.attempt ?? 0,
    executor: turn?.executor,
    ...(proof && { proof }),
    before,
  };
  const changed = (): Promise<string[]> => changedPaths(workspace, progress.baseline, progress.tree);
  if (verdict.status === "accepted") {
    const discarded = await discardedWork(gate);
    const after = copy ? await dropStrays(gate, before, progress.tree) : progress.tree;
    return outcome("accepted", {
      ...common,
      changed: await changed(),
      after,
      ...(discarded.length > 0 && { discarded }),
      ...(proof?.verdict === "look" && untilLookedAt(job, said?.verified)),
    });
  }

  if (job.chat) await undoStrays(gate, "scope", job.scope, progress);
  else if (progress.mayHaveWritten) {
    await changeFiles(
      gate,
      verdict.reason === "command" ? "saved" : "rejected",
      await workspace.rescan(before),
      before,
    );
  }
  const kept = job.chat ? await changed() : [];
  return failed(verdict.reason, verdict.message, {
    ...common,
    data: null,
    verified: false,
    changed: kept,
    after: progress.tree,
  });
}

/** Only a person can clear a proof's findings. Those of an ordinary check do not wait for one. */
function untilLookedAt({ tests }: Job, verified: boolean | undefined): Partial<Outcome> {
  const asks = tests !== undefined && tests.onLook !== "accept";
  return {
    verified: false,
    ...(verified && { verifiedIfApproved: true }),
    ...(asks && { asksForLook: true }),
  };
}
