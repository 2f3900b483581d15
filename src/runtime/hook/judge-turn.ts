// All that is wrong with a turn: its quotes, if it has any, and the proof of what it changed.
import { checkBlock, falseClaims, resultOf } from "../../job/claims.ts";
import { withReason } from "../../job/proving/reasons.ts";
import type { Claim, Fault } from "../../journal/events/job-events.ts";
import type { Outcome } from "../../journal/events/outcome.ts";
import type { Proof } from "../../journal/events/proof.ts";
import { lastBlock } from "../../verify/block/last-block.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Proved, proveTurn } from "./prove-turn.ts";
import { faultsIn } from "./send-back.ts";
import type { Turn } from "./turn.ts";

const STRICT = { verify: "strict", checks: [] } as const;

export interface Judgement {
  claims: Claim[];
  faults: Fault[];
  said: Pick<Outcome, "output" | "facts">;
  proof?: Proof;
  /** Why there is no proof, although files changed. */
  notProved?: string;
}

export async function judgeTurn(
  turn: Turn,
  answer: string,
  tree: Snapshot,
  signal: AbortSignal,
): Promise<Judgement> {
  const { workspace } = turn.session;
  const read = lastBlock(answer);
  const snapshots = { workspace, found: turn.before, baseline: turn.before, tree, onDisk: true };
  const claims = "block" in read ? await checkBlock(STRICT, snapshots, read.block) : [];
  const faults = falseClaims(STRICT, claims);
  if ("problem" in read && read.problem.code === "BAD_BLOCK") {
    faults.push({ reason: "facts", code: read.problem.code, message: read.problem.error });
  }
  const { output, facts } = resultOf(STRICT, answer, claims);
  const quotes = { claims, faults, said: { output, facts } };
  if (tree === turn.base) return quotes;

  const proved = await proveTurn(turn, tree, signal).catch((error: unknown): Proved => {
    return { notProved: `harness-kit failed: ${error instanceof Error ? error.message : String(error)}` };
  });
  if ("notProved" in proved) return { ...quotes, ...proved };

  const reasons = ("block" in read && read.block.testChanges) || [];
  const findings = proved.proof.findings.map((finding) => withReason(finding, reasons));
  const own = findings.filter((finding) => !proved.inherited.includes(finding));
  return { ...quotes, faults: [...faults, ...faultsIn(turn, own)], proof: { ...proved.proof, findings } };
}
