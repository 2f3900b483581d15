// An answer's block: checking what it claims, and what is left of it once it has been checked.
import type { Claim, Fault } from "../journal/events/job-events.ts";
import type { Outcome, StoredFact } from "../journal/events/outcome.ts";
import type { Block } from "../verify/block/block.ts";
import { lastBlock } from "../verify/block/last-block.ts";
import { checkClaims } from "../verify/check-claims.ts";
import type { Check } from "../verify/check.ts";
import { isRecord } from "../verify/claims.ts";
import { feedbackFor } from "../verify/report/feedback.ts";
import type { Job } from "./job.ts";
import { conformData } from "./output-type.ts";
import { filesNow, type JobSnapshots } from "./snapshots.ts";

/** All that a block's check needs to know of a job. */
type ClaimTerms = Pick<Job, "verify" | "output" | "base" | "tests"> & { checks: readonly unknown[] };

export const isStrict = ({ verify }: ClaimTerms): boolean => verify === "strict" || verify === "relocate";

/** Every fact of a block: its own list first, then those in its typed output. */
function factsOf({ output }: ClaimTerms, block: Block): unknown[] {
  const facts = [...block.facts];
  if (output) conformData(output, block.data, (fact) => facts.push(fact));
  return facts;
}

export async function checkBlock(job: ClaimTerms, snapshots: JobSnapshots, block: Block): Promise<Check[]> {
  if (job.verify === "off") return [];
  const facts = factsOf(job, block);
  const { workspace, found, editedMeanwhile } = snapshots;
  const before = workspace.files(job.base ?? found);
  const checks = await checkClaims({ facts, absent: block.absent }, { after: filesNow(snapshots), before });
  if (!editedMeanwhile) return checks;

  const atStart = await checkClaims({ facts }, { after: workspace.files(found), before });
  return checks.map((check, index) =>
    check.status === "FAIL" && atStart[index]?.status === "PASS" ? atStart[index] : check,
  );
}

/** What a claim stands as after its check: itself, its correction under `relocate`, or nothing. */
function standing({ verify }: ClaimTerms, claim: Claim): unknown {
  if (claim.status === "PASS") return claim.fact;
  return verify === "relocate" && claim.correction ? { ...claim.correction, corrected: true } : undefined;
}

/** The different claims that stand. Saying one thing twice is one claim. */
export function trueClaims(
  job: ClaimTerms,
  claims: readonly Claim[],
): { facts: StoredFact[]; count: number } {
  const distinct = new Map<string, Record<string, unknown>>();
  for (const claim of claims.map((each) => standing(job, each)).filter(isRecord)) {
    const identity = JSON.stringify([
      claim.file,
      claim.startLine,
      claim.endLine,
      claim.at === "before",
      claim.text,
      claim.in,
    ]);
    if (!distinct.has(identity)) distinct.set(identity, claim);
  }
  return {
    facts: [...distinct.values()].filter((claim) => "file" in claim) as StoredFact[],
    count: distinct.size,
  };
}

export function falseClaims(job: ClaimTerms, checks: readonly Check[]): Fault[] {
  if (!isStrict(job)) return [];
  return checks.flatMap((check, claim) => {
    if (check.status === "PASS" || standing(job, check)) return [];
    const [message = "", ...detail] = feedbackFor(check).split("\n");
    return [{ reason: "facts", code: check.code, claim, message, detail: detail.join("\n") }];
  });
}

/** What later phases may use of an answer that has been judged. */
export function resultOf(
  job: ClaimTerms,
  answer: string,
  claims: readonly Claim[],
): Pick<Outcome, "output" | "data" | "facts" | "verified"> {
  const read = lastBlock(answer);
  const block = "block" in read ? read.block : undefined;
  let next = block?.facts.length ?? 0;
  const checked = (fact: unknown): unknown => {
    const claim = claims[next++];
    return (claim && standing(job, claim)) ?? fact;
  };
  const { facts, count } = trueClaims(job, claims);
  return {
    output: read.text || (block?.currentWork ?? ""),
    data: job.output ? conformData(job.output, block?.data, checked).value : null,
    facts,
    verified: isStrict(job) && (count > 0 || job.checks.length > 0 || job.tests !== undefined),
  };
}
