// The gate. Every job passes through `runJob`, whoever asked for it and wherever it runs.
import { count, formatList } from "../text/format.ts";
import { additionsFolder } from "../workspace/copies/additions.ts";
import { restoreAdditions } from "../workspace/copies/turn.ts";
import { adoptEdits } from "./baseline.ts";
import { writeBrief } from "./brief.ts";
import { confinementOf } from "../workspace/copies/confinement.ts";
import { conflictVerdict } from "./conflict.ts";
import { readContextFiles } from "./context-files.ts";
import type { NoAnswer } from "./executor.ts";
import { applyChange, changeFiles } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import type { GateContext, Job, JobResult } from "./job.ts";
import { judge } from "./judge.ts";
import { landAdditions } from "./land-ignored.ts";
import { advance, mayRepair, type Progress, progressAfter } from "./progress.ts";
import { runBaselines, withTestRunners } from "./proving/baselines.ts";
import { testBedFor, withConfinedSetup } from "./proving/test-bed.ts";
import { relocateJob } from "./relocate.ts";
import { startServer } from "./serve.ts";
import { settle, type Verdict } from "./settle.ts";
import { stopOf, timeLimit, withDeadline } from "./stop.ts";
import { getAnswer } from "./turn.ts";

export async function runJob(given: Job, context: GateContext): Promise<JobResult> {
  const job = context.copy ? relocateJob(given, context.copy.toCopy) : given;
  const progress = progressAfter(context.tree, context.history);
  const record: Gate["record"] = (event) => {
    context.record(event);
    advance(progress, event);
  };

  // The worker of a conversation is never confined. The tests that prove its change are.
  const sandbox = job.chat ? { ...context.sandbox, enabled: false } : context.sandbox;
  const confinement = await confinementOf({ ...context, sandbox }, job);
  const copyOwner = job.chat ? withConfinedSetup(context.copyOwner, context.sandbox) : context.copyOwner;
  const startedAt = Date.now();
  const gate: Gate = {
    ...context,
    job,
    progress,
    confinement,
    testBed: testBedFor({ ...context, copyOwner, record }, progress),
    record,
    deadline: { startedAt, endsAt: startedAt + job.timeoutMs },
  };

  await open(gate);
  const verdict = await withDeadline(context.signal, timeLimit("The job", job.timeoutMs), (signal) =>
    serving({ ...gate, signal }),
  ).finally(() => gate.testBed.close());
  return settle(gate, verdict);
}

/** On a resume, the user's edits since join the baseline, and work that was saved is put back. */
async function open(gate: Gate): Promise<void> {
  const { job, workspace, copy, progress, record, tree } = gate;
  await adoptEdits(gate, tree);
  if (copy && progress.turn) await restoreAdditions(copy, job.key);
  if (!progress.takenOut) return;
  // It began in a copy, and goes on in place.
  if (!copy) await landAdditions(gate, additionsFolder(gate.sandbox.folders.run, job.key), job.scope);

  const saved = { from: progress.takenOut.to, to: progress.takenOut.from };
  const work = await applyChange(workspace, saved, tree, "target");
  const getsNoTurn =
    progress.answer &&
    !progress.cutShort &&
    progress.comment === undefined &&
    !progress.verdict?.faults.length;
  if (work.conflicts.length > 0 && getsNoTurn) {
    record(await conflictVerdict(workspace, progress, saved, work.conflicts));
  }
  await changeFiles(gate, "resumed", tree, work.tree);
  if (work.conflicts.length > 0) {
    record({
      type: "notice",
      code: "KEPT_YOURS",
      text: `Kept your version of ${formatList(work.conflicts)}, where the job's saved work conflicts with it.`,
    });
  }
}

async function serving(gate: Gate): Promise<Verdict> {
  const { job, workspace, progress, owner, signal } = gate;
  if (!job.serve) return attempts(gate);

  const server = await startServer(job.serve, { ...gate.confinement.checks, owner, signal });
  if ("error" in server) {
    return signal.aborted ? stopOf(signal) : { status: "failed", reason: "command", message: server.error };
  }
  try {
    await adoptEdits(gate, await workspace.rescan(progress.before), "server");
    return await attempts(gate);
  } finally {
    await server.stop();
  }
}

/** Turn, verdict, turn again. Each pass does whatever the journal shows to be next. */
async function attempts(opened: Gate): Promise<Verdict> {
  const { progress, signal } = opened;
  const files = await readContextFiles(opened.workspace.disk(), opened.job.contextFiles);
  // On a resume, the worker may itself have removed a file that it was shown.
  if ("error" in files && !progress.turn) return { status: "failed", reason: "worker", message: files.error };
  await runBaselines(opened);
  const job = withTestRunners(opened);
  const gate = { ...opened, job };
  const brief = writeBrief(job, "text" in files ? files.text : "", [...progress.baselines.values()]);
  const out = new Map<string, NoAnswer>();

  for (;;) {
    const verdict = finalVerdict(job, progress);
    if (verdict) return verdict;
    if (signal.aborted) return stopOf(signal);

    if (progress.answer && !progress.verdict) {
      const message = await judge(gate, progress.answer);
      if (message) return { status: "failed", reason: "command", message };
    } else {
      const setback = await getAnswer(gate, brief, out);
      if (setback) return setback;
    }
  }
}

function finalVerdict(job: Job, progress: Progress): Verdict | undefined {
  const { verdict, answer, comment, forgiven } = progress;
  if (!verdict || comment !== undefined) return undefined;
  const { faults, attempt } = verdict;
  const blocked = faults.find(({ reason }) => reason === "blocked");
  const cause = blocked ?? faults[0];
  if (!cause) return { status: "accepted" };
  // In a conversation, a failing test may be what was asked for. A worker that keeps to it is not pressed.
  const insists = job.chat !== undefined && (progress.rejectedForTests?.times ?? 0) > 1;
  if (attempt === forgiven || (!blocked && !insists && mayRepair(job, progress, attempt))) return undefined;

  const others =
    faults.length > 1
      ? ` There ${faults.length === 2 ? "is" : "are"} ${count(faults.length - 1, "more problem")}.`
      : "";
  const denied = answer?.denied.length ? ` The worker was denied: ${formatList(answer.denied)}.` : "";
  return { status: "failed", reason: cause.reason, message: cause.message + others + denied };
}
