// Finds what is wrong with an answer. It runs nothing, undoes nothing and needs no executor.
import type { Claim, Fault } from "../journal/events/job-events.ts";
import { formatList } from "../text/format.ts";
import { lastBlock } from "../verify/block/last-block.ts";
import { checkBlock, falseClaims, isStrict } from "./claims.ts";
import { missingChange, missingEvidence, textsPresent } from "./evidence.ts";
import { changedPaths } from "./files.ts";
import type { Job } from "./job.ts";
import { conformData } from "./output-type.ts";
import type { JobSnapshots } from "./snapshots.ts";

export interface Inspected {
  read: ReturnType<typeof lastBlock>;
  /** The paths that its worker changed outside the scope, which are not in `tree`. */
  strayed: readonly string[];
  readFiles: boolean;
}

export async function inspect(
  job: Job,
  snapshots: JobSnapshots,
  answer: Inspected,
): Promise<{ claims: Claim[]; faults: Fault[] }> {
  const outOfScope = scopeFaults(job, answer.strayed);
  const blocked = "block" in answer.read ? answer.read.block.blocked : undefined;
  if (blocked !== undefined) {
    return {
      claims: [],
      faults: [...outOfScope, { reason: "blocked", message: `The worker is blocked: ${blocked}` }],
    };
  }
  const { claims, faults } = await inspectBlock(job, snapshots, answer);
  return { claims, faults: [...outOfScope, ...faults, ...(await textsPresent(job, snapshots))] };
}

function scopeFaults({ scope: { write } }: Job, strayed: readonly string[]): Fault[] {
  if (strayed.length === 0) return [];
  return [
    {
      reason: "scope",
      code: "OUT_OF_SCOPE",
      message: `Changed outside its scope, and undone: ${formatList(strayed, 20)}.`,
      detail: write.length > 0 ? `You may change only ${write.join(", ")}.` : "This job is read-only.",
    },
  ];
}

async function inspectBlock(
  job: Job,
  snapshots: JobSnapshots,
  { read, readFiles }: Inspected,
): Promise<{ claims: Claim[]; faults: Fault[] }> {
  const changed = await changedPaths(snapshots.workspace, snapshots.baseline, snapshots.tree);
  // A turn that changed nothing may have nothing to quote. If it read nothing either, it needs no block.
  const justTalk = job.chat !== undefined && changed.length === 0;

  if ("problem" in read) {
    const { code, error } = read.problem;
    const excused = !isStrict(job) || (justTalk && !readFiles && code === "NO_BLOCK");
    const fault: Fault = { reason: isStrict(job) ? "facts" : "output", code, message: `${code}: ${error}` };
    return {
      claims: [],
      faults: [...(excused && !job.output ? [] : [fault]), ...missingChange(job, changed)],
    };
  }

  const claims = await checkBlock(job, snapshots, read.block);
  const mistyped = job.output ? conformData(job.output, read.block.data, (fact) => fact).errors : [];
  const faults = [
    ...falseClaims(job, claims),
    ...missingChange(job, changed),
    ...(isStrict(job) && !justTalk ? await missingEvidence(job, snapshots, claims) : []),
    ...mistyped.map((message): Fault => ({ reason: "output", message })),
  ];
  return { claims, faults };
}
