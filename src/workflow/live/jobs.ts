// Where a job works: on another machine, in a copy of its own, or in its lane's files.
import { endedAt, needsRepair, recall } from "../../job/away/come-home.ts";
import { runInCopy } from "../../job/away/in-copy.ts";
import type { AwayContext, Home } from "../../job/away/trip.ts";
import { runJob } from "../../job/gate.ts";
import type { GateContext, Job, JobResult } from "../../job/job.ts";
import { stopOf } from "../../job/stop.ts";
import { permissionsOf } from "../../job/turn.ts";
import { failed } from "../../journal/events/outcome.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { whyNoSandbox } from "../../process/sandbox.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { guardCheckout } from "./checkout-guard.ts";
import { fillingFor, lastFolder } from "./copies.ts";
import { currentFiles, type Lane, type LiveRun, recorder } from "./run.ts";

export async function passGate(
  run: LiveRun,
  lane: Lane,
  job: Job,
  first: Snapshot,
  signal: AbortSignal,
): Promise<JobResult> {
  const phase = run.ledger.phases.get(job.key);
  const home: Home = {
    workspace: await lane.workspace(),
    history: phase?.history ?? [],
    record: recorder(run, job.key),
    currentFiles: () => currentFiles(run, lane, job.key),
    onDisk: !lane.diskless,
  };
  let tree = first;
  // A killed run left the job with a remote worker, and has been resumed without them.
  if (phase?.away && !run.away) {
    await recall(job, home, { status: "interrupted" });
    tree = await home.currentFiles();
  }

  for (; ; tree = await home.currentFiles()) {
    const context = { ...home, tree, signal, allowance: run.allowance };
    const staysHere =
      lane.isCopy ||
      job.inPlace ||
      job.chat ||
      run.executors.candidates(job.executors).some(({ inPlace }) => inPlace);
    if (staysHere && !run.away) return inLane(run, lane, job, context);
    const result = await (run.away ? run.away(job, context) : inOwnCopy(run, job, context));
    if (!needsRepair(job, home, result)) return result;
  }
}

function gateParts({
  executors,
  id,
  sandbox,
  ledger,
  workspace,
  copies,
}: LiveRun): Pick<GateContext, "executors" | "owner" | "copyOwner" | "sandbox" | "isRunsOwn"> {
  const isRunsOwn: GateContext["isRunsOwn"] = (path, head) =>
    workspace.store.trees.leaf(ledger.start.tree, path)?.id === head?.id &&
    !ledger.lane(MAIN_LANE).edits.some(({ from, to }) => workspace.differs(from, to, path));
  return { executors, owner: id, copyOwner: copies.owner, sandbox, isRunsOwn };
}

async function inLane(run: LiveRun, lane: Lane, job: Job, context: AwayContext): Promise<JobResult> {
  const copy = await lane.copy?.();
  const guard = guardCheckout(run, lane, job.key);
  run.working.set(job.key, { workspace: context.workspace, copy });
  try {
    return await runJob(job, { ...context, ...gateParts(run), history: [...context.history], copy, guard });
  } finally {
    guard.end();
    run.working.delete(job.key);
  }
}

async function inOwnCopy(run: LiveRun, job: Job, context: AwayContext): Promise<JobResult> {
  const { workspace, tree, signal } = context;
  // The trial takes a process, which can run while the copy is made.
  if (run.sandbox.enabled) void whyNoSandbox();
  const wanted = {
    ...fillingFor(run, job.key, workspace, tree, signal),
    preferred: lastFolder(run.ledger.within(job.key).slice(0, 1)),
  };
  async function work(copy: Copy): Promise<JobResult> {
    run.working.set(job.key, { workspace: copy.workspace, copy });
    return runInCopy(job, { ...context, ...gateParts(run) }, copy).finally(() => run.working.delete(job.key));
  }
  try {
    if (onlyReads(run, job)) return await run.copies.share(wanted, work);
    const copy = await run.copies.take(wanted);
    return await work(copy).finally(() => run.copies.give(copy));
  } catch (error) {
    if (!(error instanceof CopyError)) throw error;
    return endedAt(tree, signal.aborted ? stopOf(signal) : failed("command", error.message));
  }
}

function onlyReads({ executors }: LiveRun, job: Job): boolean {
  const runsPrograms = job.checks.length > 0 || job.mcp.length > 0 || job.serve !== undefined;
  return (
    !runsPrograms &&
    executors.candidates(job.executors).every((executor) => !executor.canWrite(permissionsOf(job)))
  );
}
