// A live run's phases, as templates and expressions read them.
import { changedPaths } from "../../job/files.ts";
import type { Outcome } from "../../journal/events/outcome.ts";
import { findingSchema, type Proof } from "../../journal/events/proof.ts";
import { checkClaims } from "../../verify/check-claims.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { Json } from "../model.ts";
import type { Cursor } from "../run/stage.ts";
import { Absent, Deferred, Refused, TAIL_LENGTH } from "../values/value.ts";
import type { LiveRun } from "./run.ts";
import { changeOfPhase } from "./user-edits.ts";

export function changeValues(
  run: LiveRun,
  key: string,
  before: Snapshot,
  after: Snapshot,
): Record<string, unknown> {
  const { workspace } = run;
  const own = (): ReturnType<typeof changeOfPhase> => changeOfPhase(run, key, before, after);
  return {
    before,
    after,
    changed: new Deferred(() => own().then((change) => changedPaths(workspace, change.before, change.after))),
    diff: new Deferred(() => own().then((change) => workspace.diff(change.before, change.after))),
  };
}

/** Marks each fact that was true when its phase ended and that a change since has overtaken. */
async function markStale(workspace: Workspace, { facts, after }: Outcome, now: Snapshot): Promise<Json> {
  const doubtful = facts.filter(
    ({ file, at }) => at !== "before" && workspace.differs(after ?? now, now, file),
  );
  const checks = await checkClaims({ facts: doubtful }, { after: workspace.files(now) });
  const stale = new Set(doubtful.filter((_, index) => checks[index]?.status === "FAIL"));
  return facts.map((fact) => (stale.has(fact) ? { ...fact, stale: true } : fact)) as Json;
}

function dataOf(key: string, { status, data = null, dataProblem }: Outcome): unknown {
  if (status !== "accepted") return null;
  return dataProblem === undefined ? data : new Absent(`${key} has no data: it ${dataProblem}`);
}

/** A template may read any field of a finding. */
function withEveryField(proof: Proof): unknown {
  const blank = Object.fromEntries(Object.keys(findingSchema.shape).map((name) => [name, null]));
  return {
    ...proof,
    findings: proof.findings.map((finding) => ({ ...blank, ...JSON.parse(JSON.stringify(finding)) })),
  };
}

export function phaseValues(
  workspace: Workspace,
  key: string,
  outcome: Outcome,
  cursor: Cursor,
): Record<string, unknown> {
  const { status, output, changed, before = cursor.tree, after = before } = outcome;
  const values = {
    status,
    ok: status === "accepted",
    output: outcome.outputCut
      ? new Refused(
          `${key} printed more than the 4 MiB that are kept, so its output is not whole. Have it write a file`,
        )
      : output,
    data: dataOf(key, outcome),
    exitCode: outcome.exitCode ?? null,
    reason: outcome.reason ?? null,
    executor: outcome.executor ?? null,
    verified: outcome.verified ?? false,
    proof: outcome.proof ? withEveryField(outcome.proof) : null,
    before,
    after,
    changed,
    diff: new Deferred(() => workspace.diff(before, after, changed)),
    // Staleness depends on when they are read.
    get facts() {
      return new Deferred(() => markStale(workspace, outcome, cursor.tree));
    },
  };
  // Not enumerable, so that a phase that is printed whole does not say its output twice.
  return Object.defineProperty(values, "tail", {
    get: () => maskByLine(output).slice(-TAIL_LENGTH).toWellFormed(),
  });
}
