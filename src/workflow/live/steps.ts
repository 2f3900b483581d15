// Carries out one step, and says what it did to the files.
import { basename } from "node:path";
import { changedPaths } from "../../job/files.ts";
import { type Job, JOB_DEFAULTS, type JobResult } from "../../job/job.ts";
import { stopOf, timeLimit, withDeadline } from "../../job/stop.ts";
import { failed, type Outcome } from "../../journal/events/outcome.ts";
import { formatCommand } from "../../text/format.ts";
import { snapshotOfRevision } from "../../workspace/repository/revision.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Step, Visit } from "../run/stage.ts";
import { timeLeft } from "./budget.ts";
import { phaseCommitMessage } from "./commit-words.ts";
import { commit, firstFound, restore } from "./history.ts";
import { passGate } from "./jobs.ts";
import { askPerson } from "./pauses.ts";
import { runCommand, runScript } from "./programs.ts";
import type { Lane, LiveRun } from "./run.ts";

export function describeStep(step: Step): string | undefined {
  if (step.kind === "command") return formatCommand(step.command);
  return step.kind === "script" ? basename(step.script) : undefined;
}

/** The job, with a `base` that is a git revision made into a snapshot. */
async function withBase({ ledger, workspace }: LiveRun, job: Job): Promise<Job | Outcome> {
  if (job.base === undefined || ledger.snapshots.has(job.base)) return job;
  const base = await snapshotOfRevision(workspace, job.base);
  if (base !== undefined) return { ...job, base };
  return failed(
    "output",
    `base: ${JSON.stringify(job.base.slice(0, 80))} is not a snapshot of this run, or a git revision.`,
  );
}

export async function runStep(
  run: LiveRun,
  lane: Lane,
  visit: Visit,
  step: Step,
  tree: Snapshot,
): Promise<JobResult> {
  const { key, phase } = visit;
  if (step.kind === "ask") return askPerson(run, visit, step.question);

  const workspace = await lane.workspace();
  const copy = await lane.copy?.();
  return withDeadline(visit.signal, timeLeft(run.ledger), async (budgeted) => {
    if (step.kind === "job") {
      const job = await withBase(run, step.job);
      return "status" in job ? job : passGate(run, lane, job, tree, budgeted);
    }

    return withDeadline(
      budgeted,
      timeLimit(`The ${step.kind}`, phase.timeoutMs ?? JOB_DEFAULTS.timeoutMs),
      async (signal) => {
        const launch = { cwd: workspace.root, owner: run.id, signal, env: { ...copy?.env, HK_PHASE: key } };
        let result: Outcome;
        if (step.kind === "command") result = await runCommand(step, launch);
        else if (step.kind === "script") result = await runScript(step, launch);
        else if (step.kind === "restore") result = await restore(run, lane, key, step.snapshot, tree);
        else {
          const message = phaseCommitMessage(
            run.id,
            phase.kind === "commit" ? phase.message : "",
            step.message,
          );
          result = await commit(run, lane, message, tree, signal);
        }

        const after = await workspace.rescan(tree);
        if (signal.aborted && result.status === "failed") {
          const stop = stopOf(signal);
          if (stop.status !== "failed") return { ...stop, tree: after };
          result = failed(
            stop.reason,
            stop.message,
            result.output ? { output: result.output, outputCut: result.outputCut, attempts: 1 } : {},
          );
        }
        const before = await firstFound(run, key, tree);
        return { ...result, before, after, changed: await changedPaths(workspace, before, after) };
      },
    );
  });
}
