// A worker's word that a job passed counts for no more than an agent's.
import type { Reported } from "../../journal/events/away-events.ts";
import type { Claim } from "../../journal/events/job-events.ts";
import type { Outcome } from "../../journal/events/outcome.ts";
import type { Block } from "../../verify/block/block.ts";
import { isRecord } from "../../verify/claims.ts";
import { changedPaths } from "../files.ts";
import { inspect } from "../inspect.ts";
import type { Job } from "../job.ts";
import { conformData } from "../output-type.ts";
import { progressAfter } from "../progress.ts";
import { inScope } from "../strays.ts";
import { accepts, type Home, type Judged, startOfTrip } from "./trip.ts";

/** This machine's own verdict on a result that the worker accepted. Nothing if the worker judged no answer. */
export async function judgeAgain(
  job: Job,
  home: Home,
  log: readonly Reported[],
  result: Outcome,
): Promise<Judged | undefined> {
  const { workspace, history } = home;
  const { sent, before } = await startOfTrip(home);
  const work = result.after ?? sent;
  const { answer, verdict: earlier, baseline: reported } = progressAfter(sent, history);
  const verdict = log.findLast(accepts) ?? earlier;
  if (!answer || !verdict) return undefined;

  const kept = await inScope(job, workspace, sent, work);
  const strayed = await changedPaths(workspace, kept, work);
  // Facts speak of the files before the checks ran, and a check may be a formatter.
  const after = job.checks.length > 0 ? await inScope(job, workspace, sent, answer.tree) : kept;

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
  const { claims: checked, faults } = await inspect(strict, snapshots, { read, strayed, readFiles: true });
  // The record must not show a claim as true on the word of a worker that has been found wrong.
  const claims = faults.some(({ reason }) => reason === "facts") ? checked : verdict.claims;
  const { attempt, baseline, tree } = verdict;
  return { type: "attempt.judged", attempt, claims, faults, baseline, tree };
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
