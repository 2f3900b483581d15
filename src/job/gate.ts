// The gate. Every job passes through `runJob`, whoever asked for it and wherever it runs.
import { failed, type FailureReason, outcome, type Outcome } from "../journal/events/outcome.ts";
import { count, formatList } from "../text/format.ts";
import { adoptEdits } from "./baseline.ts";
import { writeBrief } from "./brief.ts";
import { resultOf } from "./claims.ts";
import { readContextFiles } from "./context-files.ts";
import type { NoAnswer } from "./executor.ts";
import { applyChange, changedPaths, changeFiles } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import type { GateContext, Job, JobResult } from "./job.ts";
import { judge } from "./judge.ts";
import { advance, type Progress, progressAfter } from "./progress.ts";
import { startServer } from "./serve.ts";
import { type Stop, stopOf, timeLimit, withDeadline } from "./stop.ts";
import { undoStrays } from "./strays.ts";
import { getAnswer } from "./turn.ts";

type Verdict = { status: "accepted" } | { status: "failed"; reason: FailureReason; message: string } | Stop;

export async function runJob(job: Job, context: GateContext): Promise<JobResult> {
  const progress = progressAfter(context.tree, context.history);
  const record: Gate["record"] = (event) => {
    context.record(event);
    advance(progress, event);
  };
  const startedAt = Date.now();
  const gate: Gate = {
    ...context,
    job,
    progress,
    record,
    deadline: { startedAt, endsAt: startedAt + job.timeoutMs },
  };

  await open(gate);
  const verdict = await withDeadline(context.signal, timeLimit("The job", job.timeoutMs), (signal) =>
    serving({ ...gate, signal }),
  );
  return settle(gate, verdict);
}

/** On a resume, the user's edits since join the baseline, and work that was rejected is put back. */
async function open(gate: Gate): Promise<void> {
  const { workspace, progress, record, tree } = gate;
  await adoptEdits(gate, tree);
  if (!progress.takenOut) return;

  const work = await applyChange(
    workspace,
    { from: progress.takenOut.to, to: progress.takenOut.from },
    tree,
    "target",
  );
  await changeFiles(gate, "resumed", tree, work.tree);
  if (work.conflicts.length > 0) {
    record({
      type: "notice",
      text: `Kept your version of ${formatList(work.conflicts)}, where the rejected work conflicts with it.`,
    });
  }
}

async function serving(gate: Gate): Promise<Verdict> {
  const { job, workspace, progress, owner, signal } = gate;
  if (!job.serve) return attempts(gate);

  const server = await startServer(job.serve, { cwd: workspace.root, owner, signal });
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
async function attempts(gate: Gate): Promise<Verdict> {
  const { job, progress, signal } = gate;
  const files = await readContextFiles(gate.workspace.disk(), job.contextFiles);
  // On a resume, the worker may itself have removed a file that it was shown.
  if ("error" in files && !progress.turn) return { status: "failed", reason: "worker", message: files.error };
  const brief = writeBrief(job, "text" in files ? files.text : "");
  const out = new Map<string, NoAnswer>();

  for (;;) {
    const verdict = finalVerdict(job, progress);
    if (verdict) return verdict;
    if (signal.aborted) return stopOf(signal);

    if (progress.answer && !progress.verdict) await judge(gate, progress.answer);
    else {
      const setback = await getAnswer(gate, brief, out);
      if (setback) return setback;
    }
  }
}

function finalVerdict(
  { retries }: Job,
  { verdict, answer, comment, forgiven }: Progress,
): Verdict | undefined {
  if (!verdict || comment !== undefined) return undefined;
  const { faults, attempt } = verdict;
  const blocked = faults.find(({ reason }) => reason === "blocked");
  const cause = blocked ?? faults[0];
  if (!cause) return { status: "accepted" };
  if (attempt === forgiven || (!blocked && attempt - forgiven <= retries)) return undefined;

  const others =
    faults.length > 1
      ? ` There ${faults.length === 2 ? "is" : "are"} ${count(faults.length - 1, "more problem")}.`
      : "";
  const denied = answer?.denied.length ? ` The worker was denied: ${formatList(answer.denied)}.` : "";
  return { status: "failed", reason: cause.reason, message: cause.message + others + denied };
}

async function settle(gate: Gate, verdict: Verdict): Promise<JobResult> {
  const { job, workspace, progress } = gate;
  // Work in scope stays, for a resume. Anything else could change the configuration that the resume reads.
  if (verdict.status === "paused" || verdict.status === "interrupted") {
    return { ...verdict, tree: await undoStrays(gate, "scope", job.scope, progress) };
  }

  const { before, answer, turn } = progress;
  const common: Partial<Outcome> = {
    ...(answer && resultOf(job, answer.answer, progress.verdict?.claims ?? [])),
    attempts: turn?.attempt ?? 0,
    executor: turn?.executor,
    before,
  };
  const changed = (): Promise<string[]> => changedPaths(workspace, progress.baseline, progress.tree);
  if (verdict.status === "accepted") {
    return outcome("accepted", { ...common, changed: await changed(), after: progress.tree });
  }

  if (job.chat) await undoStrays(gate, "scope", job.scope, progress);
  else if (progress.mayHaveWritten) {
    await changeFiles(gate, "rejected", await workspace.rescan(before), before);
  }
  const kept = job.chat ? await changed() : [];
  return failed(verdict.reason, verdict.message, {
    ...common,
    data: null,
    verified: false,
    changed: kept,
    after: progress.tree,
  });
}
