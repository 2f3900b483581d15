// The stage on which things really happen. Each is written to the journal first.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { changedPaths } from "../../job/files.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import { currentBranch } from "../../workspace/repository/head.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Site, type Stage, Suspension, type Visit } from "../run/stage.ts";
import { fanOut, isDiskless } from "./fan-out.ts";
import { confirm } from "./pauses.ts";
import { runQueue } from "./queue/run-queue.ts";
import { currentFiles, type Lane, type LiveRun, recorder } from "./run.ts";
import { describeStep, runStep } from "./steps.ts";
import { changeOfPhase } from "./user-edits.ts";
import { changeValues, phaseValues } from "./values.ts";

export function liveStage(run: LiveRun, lane: Lane): Stage {
  const { ledger } = run;

  function begin({ key, phase, position }: Visit, before: Snapshot, summary?: string): void {
    recorder(
      run,
      key,
    )({
      type: "phase.started",
      kind: phase.kind,
      lane: lane.name || undefined,
      before,
      summary,
      ...position,
    });
  }

  function settle(visit: Visit, result: Outcome): Outcome {
    if (!ledger.phases.has(visit.key)) begin(visit, ledger.lane(lane.name).tree);
    // A verdict on a phase that has already ended says nothing new about the files.
    const after = ledger.phases.get(visit.key)?.outcome ? ledger.lane(lane.name).tree : result.after;
    recorder(run, visit.key)({ type: "phase.settled", ...result, after });
    return result;
  }

  /** The run follows a switch that its own program made. */
  async function noteSwitch(key: string, from: string): Promise<void> {
    const branch = await currentBranch(run.workspace);
    if (branch !== undefined && branch !== from) recorder(run, key)({ type: "branch.switched", branch });
  }

  async function site(key: string): Promise<Site> {
    const tree = await currentFiles(run, lane, key);
    if (lane.diskless) return { tree, isFile: (path) => run.workspace.holds(tree, path) };
    const { root } = await lane.workspace();
    return { tree, isFile: (path) => isFile(join(root, path)) };
  }

  return {
    settle,

    recall({ key, phase, replaying }) {
      const record = ledger.phases.get(key);
      const again = record?.retry && (!phase.continueOnFailure || record.stoppedRun) && !replaying;
      return record && { before: record.before, outcome: again ? undefined : record.outcome };
    },

    async perform(visit, resolve) {
      const here = await site(visit.key);
      const step = await resolve(here);
      begin(visit, here.tree, "kind" in step ? describeStep(step) : undefined);
      const isProgram = "kind" in step && (step.kind === "command" || step.kind === "script");
      const branch = isProgram && !lane.isCopy ? await currentBranch(run.workspace) : undefined;
      const result = "kind" in step ? await runStep(run, lane, visit, step, here.tree) : step;
      // A program may have written a `.env`, and printed it.
      if (isProgram) await learnSecrets((await lane.workspace()).root);
      if (branch !== undefined) await noteSwitch(visit.key, branch);
      if (!("tree" in result)) return settle(visit, result);

      const { tree, ...stop } = result;
      recorder(run, visit.key)({ type: "phase.stopped", tree });
      throw new Suspension(visit.key, stop);
    },

    async enclose(visit, body) {
      const here = await site(visit.key);
      const before = ledger.phases.get(visit.key)?.before ?? here.tree;
      begin(visit, here.tree);
      const failure = await body(before, here);
      const after = ledger.lane(lane.name).tree;
      const own = await changeOfPhase(run, visit.key, before, after);
      // A file that the user has rewritten stays among the changes, so that the group's diff omits none.
      const result = {
        before: own.before,
        after,
        changed: await changedPaths(run.workspace, own.before, own.after),
      };
      return settle(
        visit,
        failure ? failed(failure.reason, failure.message, result) : outcome("accepted", result),
      );
    },

    fanOut: (visit, items, width) =>
      fanOut({ run, lane, visit, stageOf: (inner) => liveStage(run, inner) }, items, width),
    queue: (visit, queueing) =>
      runQueue({ run, lane, visit, stageOf: liveStage, diskless: isDiskless({ run, visit }) }, queueing),
    confirm: (visit, result, onReject) => confirm(run, lane, visit, result, onReject),
    changeValues: (before, after, { key }) => changeValues(run, key, before, after),
    phaseValues: ({ key }, result, cursor) => phaseValues(run.workspace, key, result, cursor),
  };
}

function isFile(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
