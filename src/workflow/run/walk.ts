// The interpreter. A resume is the same walk, over a stage that remembers.
import { stopOf, timeLimit, withDeadline } from "../../job/stop.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import type { OnReject } from "../../journal/events/run-events.ts";
import type { GroupPhase, Phase, UsePhase } from "../model.ts";
import { ValueError } from "../values/value.ts";
import { holdsTrue } from "./conditions.ts";
import type { Frame } from "./frame.ts";
import { type Group, runGroup, visiblePhases } from "./groups.ts";
import { ScopeError } from "./render.ts";
import { resolveStep } from "./resolve.ts";
import { type Failure, type Site, stoppedAt, type Visit } from "./stage.ts";
import { noteIfUnrunnable } from "./unrunnable.ts";

/** Runs phases in order, up to the first failure that is not passed over. */
export async function runPhases(phases: readonly Phase[], frame: Frame): Promise<Failure | undefined> {
  for (const phase of phases) {
    const { signal, replaying, position } = frame;
    const key = frame.prefix + phase.name;
    const visit = { key, phase, signal, replaying, position };
    if (signal.aborted && !replaying) return stoppedAt(key, signal);
    // The group around it was cut short here, and its record says why.
    if (replaying && !frame.stage.recall(visit)) return { key, reason: "timeout", message: "" };

    const failure = await runPhase(visit, frame);
    const outOfTime = signal.aborted && stopOf(signal).status === "failed";
    if (failure && (!phase.continueOnFailure || outOfTime)) return failure;
  }
  return undefined;
}

async function runPhase(visit: Visit, frame: Frame): Promise<Failure | undefined> {
  const { key, phase } = visit;
  const { stage, cursor } = frame;
  const group: Group = { runPhases, results: [], fields: {} };

  let result = await reach(visit, frame, group);
  while (result.status === "accepted" && (phase.humanConfirm || result.asksForLook)) {
    const comment = await stage.confirm(visit, result, onRejectOf(phase, frame));
    if (comment === undefined) {
      if (result.verifiedIfApproved) result = { ...result, verified: stage.recall(visit)?.outcome?.verified };
      break;
    }
    result =
      phase.kind === "job"
        ? await perform(visit, frame, group)
        : stage.settle(visit, {
            ...result,
            status: "failed",
            reason: "approval",
            message: `A person rejected it: ${comment}`,
            output: comment,
          });
  }

  cursor.tree = result.after ?? cursor.tree;
  const value = stage.phaseValues(visit, result, cursor);
  if (phase.kind === "group" || phase.kind === "use") completeGroup({ ...visit, phase }, frame, group, value);
  frame.values[phase.name] = value;
  if (phase.kind === "command") noteIfUnrunnable(key, result, value);

  if (result.status !== "failed") return undefined;
  return { key: group.failure?.key ?? key, reason: result.reason ?? "worker", message: result.message ?? "" };
}

function onRejectOf({ kind, name, continueOnFailure }: Phase, { until, mayFail }: Frame): OnReject {
  if (kind === "job") return "repair";
  if (continueOnFailure && until?.trim() === `${name}.ok`) return "round";
  return continueOnFailure || mayFail ? "continue" : "stop";
}

/** The phase's outcome: the one on record, a skip, or that of running it now. */
async function reach(visit: Visit, frame: Frame, group: Group): Promise<Outcome> {
  const { phase } = visit;
  const earlier = frame.stage.recall(visit);
  if (earlier?.outcome) {
    if (earlier.outcome.status !== "skipped" && (phase.kind === "group" || phase.kind === "use")) {
      const site = { tree: earlier.before, isFile: () => false };
      await enter({ ...visit, phase, replaying: true }, frame, group, earlier.before, site);
    }
    return earlier.outcome;
  }
  if (visit.replaying) return outcome("skipped");

  const wanted = phase.when === undefined || (await holdsTrue(phase.when, frame.names).catch(asFailure));
  if (wanted === undefined) frame.stage.rehearsal?.assume(visit, "when", phase.when ?? "");
  if (wanted === true || wanted === undefined) return perform(visit, frame, group);
  return frame.stage.settle(visit, wanted === false ? outcome("skipped") : wanted);
}

function perform(visit: Visit, frame: Frame, group: Group): Promise<Outcome> {
  const { key, phase } = visit;
  if (phase.kind === "group" || phase.kind === "use") {
    return frame.stage.enclose(visit, (before, site) =>
      withDeadline(visit.signal, timeLimit(`The group ${key}`, phase.timeoutMs), (signal) =>
        enter({ ...visit, phase, signal }, frame, group, before, site),
      ),
    );
  }
  return frame.stage.perform({ ...visit, phase }, (site) => {
    frame.cursor.tree = site.tree;
    return resolveStep(key, phase, frame, site).catch(asFailure);
  });
}

async function enter(
  visit: Visit<GroupPhase | UsePhase>,
  frame: Frame,
  group: Group,
  before: string,
  site: Site,
): Promise<Failure | undefined> {
  frame.cursor.tree = before;
  group.failure = await runGroup(visit, frame, group, { ...site, before }).catch((error: unknown) => {
    const { reason = "output", message = "" } = asFailure(error);
    return { key: visit.key, reason, message };
  });
  return group.failure;
}

/** Adds what only a group has to its value, and marks the phases that it never reached as skipped. */
function completeGroup(
  visit: Visit<GroupPhase | UsePhase>,
  frame: Frame,
  group: Group,
  value: Record<string, unknown>,
): void {
  const { phase } = visit;
  const skipped = (inner: Phase): unknown =>
    frame.stage.phaseValues({ ...visit, phase: inner }, outcome("skipped"), frame.cursor);
  const scopes =
    phase.kind === "use" ? [(group.fields.phases ??= {}) as Record<string, unknown>] : [...group.results];
  if (phase.kind === "group" && phase.forEach === undefined) scopes.push(frame.values);
  for (const scope of scopes) {
    for (const inner of visiblePhases(phase.kind === "use" ? phase.workflow.phases : phase.phases)) {
      scope[inner.name] ??= skipped(inner);
    }
  }
  const fields = { results: group.results, round: null, previous: null, item: null, ...group.fields };
  Object.defineProperties(value, Object.getOwnPropertyDescriptors(fields));
  frame.stage.rehearsal?.amend(visit, value);
}

/** A value that cannot be computed fails its phase. Anything else is no fault of the workflow's. */
function asFailure(error: unknown): Outcome {
  if (!(error instanceof ValueError)) throw error;
  return failed(error instanceof ScopeError ? "scope" : "output", error.message);
}
