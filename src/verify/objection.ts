// For hosts with no gate, which can only send an agent's answer back: the Stop hook, and PI outside a run.
import { count } from "../text/format.ts";
import { lastBlock } from "./block/last-block.ts";
import { checkClaims } from "./check-claims.ts";
import { isRecord } from "./claims.ts";
import { filesAt, findRepository } from "./files/repository.ts";
import { feedbackFor } from "./report/feedback.ts";
import { stopReason } from "./report/stop-reason.ts";
import { type Revisions, statesOf } from "./states.ts";

/** How many times in a row an answer is sent back. */
export const MOST_OBJECTIONS = 3;

const HOW_TO_ANSWER = `Give your whole answer again, and end it with a block like this, in which exactText is whole lines of the file:
<HK_RESULT>
{ "currentWork": "what you did or found", "facts": [{ "file": "path/from/the/root", "startLine": 1, "endLine": 1, "exactText": "all of line 1" }] }
</HK_RESULT>
If you cannot back the answer up, say why in the block's "blocked" instead.`;

export interface Objection {
  /** One sentence, for a person. */
  summary: string;
  /** All that the model needs to mend its answer. */
  feedback: string;
}

interface Terms extends Pick<Revisions, "before"> {
  root: string;
  /** Whether an answer with no block is objected to. */
  required: boolean;
}

const objection = (summary: string, details: string[] = []): Objection => ({
  summary,
  feedback: stopReason(`harness-verify did not accept your answer. ${summary}`, details, [HOW_TO_ANSWER]),
});

/** Judges the last block against the disk. As at the gate, a `rev` in it is ignored. */
export async function objectionTo(answer: string, terms: Terms): Promise<Objection | undefined> {
  const found = lastBlock(answer);
  if ("problem" in found) {
    return found.problem.code === "NO_BLOCK" && !terms.required ? undefined : objection(found.problem.error);
  }

  const { facts, absent, blocked } = found.block;
  if (facts.length + absent.length === 0) {
    return blocked === undefined ? objection("The block makes no claim.") : undefined;
  }

  const states = await statesOf(terms.root, { before: terms.before });
  // With no snapshot of the turn's start, the last commit is the nearest thing to it.
  if (!states.before && facts.some((fact) => isRecord(fact) && fact.at === "before")) {
    const repository = findRepository(terms.root);
    states.before = repository && (await filesAt(repository, "HEAD"));
  }
  const checks = await checkClaims({ facts, absent }, states);
  const failures = checks.filter((check) => check.status === "FAIL");
  if (failures.length === 0) return undefined;

  const verb = failures.length === 1 ? "is" : "are";
  return objection(
    `${failures.length} of ${count(checks.length, "claim")} ${verb} false.`,
    failures.map(feedbackFor),
  );
}
