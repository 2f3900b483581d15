// A worker's word that a job passed counts for no more than an agent's.
import type { Reported } from "../../journal/events/away-events.ts";
import type { Claim } from "../../journal/events/job-events.ts";
import { failed, type Outcome } from "../../journal/events/outcome.ts";
import { formatList } from "../../text/format.ts";
import type { Block } from "../../verify/block/block.ts";
import { isRecord } from "../../verify/claims.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import { applyChange, changedPaths } from "../files.ts";
import { inspect } from "../inspect.ts";
import type { Job } from "../job.ts";
import { conformData } from "../output-type.ts";
import { progressAfter } from "../progress.ts";
import { findStrays } from "../strays.ts";
import { accepts, type AwayContext } from "./trip.ts";

interface Ends {
  /** The files that were sent. */
  sent: Snapshot;
  /** Those, without the work of the job's earlier trips. */
  before: Snapshot;
  /** The worker's copy. */
  work: Snapshot;
  /** The run's files now. */
  now: Snapshot;
}

/** `tree`, without what it changes outside the job's scope. */
export async function inScope(
  job: Job,
  workspace: Workspace,
  sent: Snapshot,
  tree: Snapshot,
): Promise<Snapshot> {
  return workspace.overlay(tree, sent, await findStrays(workspace, job.scope, { baseline: sent, tree }));
}

/** Records this machine's own verdict on a result that the worker accepted. */
export async function judgeAgain(
  job: Job,
  { workspace, history, record }: AwayContext,
  log: readonly Reported[],
  result: Outcome,
  { sent, before, work, now }: Ends,
): Promise<Outcome> {
  const { answer, verdict: earlier, baseline: reported } = progressAfter(sent, history);
  const verdict = log.findLast(accepts) ?? earlier;
  if (!answer || !verdict) {
    return failed("worker", "The remote worker accepted the job without judging an answer.");
  }

  const kept = await inScope(job, workspace, sent, work);
  const strays = await changedPaths(workspace, kept, work);
  const own = new Set(await changedPaths(workspace, verdict.baseline, work));
  const strayed = strays.filter((path) => own.has(path));
  // Facts speak of the files before the checks ran, and a check may be a formatter.
  const after = job.checks.length > 0 ? await inScope(job, workspace, sent, answer.tree) : kept;
  const { conflicts } = await applyChange(workspace, { from: sent, to: kept }, now, "target");

  const snapshots = {
    workspace,
    found: before,
    baseline: await inScope(job, workspace, sent, reported),
    tree: after,
    onDisk: false,
  };
  // Corrections have been made already.
  const strict: Job = job.verify === "relocate" ? { ...job, verify: "strict" } : job;
  const read = { text: result.output, block: blockOf(job, result, verdict.claims) };
  const { claims: checked, faults } = await inspect(strict, snapshots, { read, strayed, usedTools: true });
  // The record must not show a claim as true on the word of a worker that has been found wrong.
  const claims = faults.some(({ reason }) => reason === "facts") ? checked : verdict.claims;
  if (conflicts.length > 0) {
    const message = `Its changes conflict with edits made meanwhile in ${formatList(conflicts)}.`;
    faults.push({ reason: "conflict", message });
  }
  const { attempt, baseline, tree } = verdict;
  record({ type: "attempt.judged", attempt, claims, faults, baseline, tree });

  const [fault] = faults;
  if (fault) {
    const { output, attempts, executor } = result;
    return failed(fault.reason, fault.message, { output, attempts, executor, verified: false });
  }
  if (strays.length > 0) {
    record({ type: "notice", text: `Left on the worker, as out of scope: ${formatList(strays)}.` });
  }
  return result;
}

/** All that an accepted result claims. Its answer will not do, since the worker has masked the secrets in that. */
function blockOf({ output }: Job, { facts, data }: Outcome, claims: readonly Claim[]): Block {
  const inData = new Set<string>();
  if (output) conformData(output, data, (fact) => inData.add(JSON.stringify(fact)));
  return {
    currentWork: "",
    facts: facts.filter((fact) => !inData.has(JSON.stringify(fact))),
    absent: claims
      .filter(({ status, fact }) => status === "PASS" && isRecord(fact) && !("file" in fact))
      .map(({ fact }) => fact),
    data,
  };
}
