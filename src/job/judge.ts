import type { Fault, JobCheck } from "../journal/events/job-events.ts";
import { ignoredEntries } from "../proof/runs/ignored-files.ts";
import type { TestRun } from "../proof/runs/test-run.ts";
import { formatList } from "../text/format.ts";
import { lastBlock } from "../verify/block/last-block.ts";
import { readGuarded } from "../workspace/repository/guarded.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { blameCopy } from "./blame-copy.ts";
import { runChecks } from "./checks.ts";
import { copyPathFaults } from "./copy-paths.ts";
import { changedPaths } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import { inspect } from "./inspect.ts";
import type { Progress } from "./progress.ts";
import { proveChatTurn } from "./proving/prove-chat-turn.ts";
import { type Checked, compareWithBaselines, proveJob } from "./proving/prove-job.ts";
import { mayProveChecks } from "./proving/terms.ts";
import { dropStrays, undoGitChanges, undoStrays } from "./strays.ts";
import { putWipedBack } from "./wiped.ts";

type Answered = NonNullable<Progress["answer"]>;

/**
 * Finds everything that is wrong with an answer, and records the verdict. A stopped job gets none, and nor does
 * one whose copy is at fault: for that, this gives what to tell the user.
 */
export async function judge(gate: Gate, { attempt, answer, strayed }: Answered): Promise<string | undefined> {
  const { job, workspace, progress, record, signal } = gate;

  // Strays go first, so that neither a quote nor a check can profit from them.
  await undoStrays(gate, "scope", job.scope, progress);
  const wiped = await putWipedBack(gate, attempt);
  const { found, baseline, tree, readFiles, mayHaveWritten } = progress;
  const editedMeanwhile = !mayHaveWritten && found !== tree;
  const snapshots = { workspace, found, baseline, tree, editedMeanwhile, onDisk: !gate.snapshotsOnly };
  const read = lastBlock(answer);
  const { claims, faults: inAnswer } = await inspect(job, snapshots, { read, strayed, readFiles });
  const faults = [...wiped, ...copyPathFaults(gate), ...inAnswer];
  const isBlocked = faults.some(({ reason }) => reason === "blocked");
  const reasons = ("block" in read && read.block.testChanges) || [];

  if (job.chat && !isBlocked) {
    faults.push(...(await proveChatTurn(gate, reasons)));
    if (signal.aborted && job.chat.tests) return undefined;
  }
  if ((job.checks.length === 0 && !job.tests) || isBlocked) {
    record({ type: "attempt.judged", attempt, claims, faults, baseline, tree });
    return undefined;
  }
  const { forbidden, baseline: measuredFrom, ...checked } = await check(gate, tree);
  const suspects = signal.aborted ? [] : await compareWithBaselines(gate, checked);
  const blame = signal.aborted ? undefined : await blameCopy(gate, suspects, checked.tree);
  if (signal.aborted || blame) return blame;

  const inTests = await proveJob(gate, checked, reasons);
  if (typeof inTests === "string") return inTests;
  if (signal.aborted) return undefined;
  faults.push(...forbidden, ...checked.failures.map(({ fault }) => fault), ...inTests);
  record({ type: "attempt.judged", attempt, claims, faults, baseline: measuredFrom, tree: checked.tree });
  return undefined;
}

/**
 * Runs the job's checks on `tree`. What they write joins the baseline, since it is not the worker's change. But a
 * check runs code that the worker wrote, so what no job may change is put back, and is a fault.
 */
async function check(
  gate: Gate,
  tree: Snapshot,
): Promise<Checked & { forbidden: Fault[]; baseline: Snapshot }> {
  const { job, workspace, copy, confinement, progress, record, signal, owner } = gate;
  const runs = new Map<JobCheck, TestRun>();
  if (job.checks.length === 0) {
    return { failures: [], runs, wasPlain: false, forbidden: [], baseline: progress.baseline, tree };
  }

  const git = copy ? undefined : await readGuarded(workspace);
  const readsTests = mayProveChecks(job);
  const isPlain =
    readsTests &&
    copy !== undefined &&
    ignoredEntries(workspace, tree).every(({ kind }) => kind === "packages");
  const launch = { ...confinement.checks, owner, signal };
  const failures = await runChecks(job.checks, launch, { tree, record, runs: readsTests ? runs : undefined });

  const inGit = git ? await undoGitChanges(gate, git) : [];
  const written = await workspace.rescan(progress.before);
  const anywhere = { write: ["**"], bounds: [], protect: job.scope.protect };
  let checked = await undoStrays(gate, "scope", anywhere, { baseline: tree, tree: written });
  const paths = [...(await changedPaths(workspace, checked, written)), ...inGit];
  const message = `A check changed what no job may, and that was undone: ${formatList(paths, 20)}.`;
  const forbidden: Fault[] = paths.length > 0 ? [{ reason: "scope", code: "CHECK_WROTE", message }] : [];

  // What will not land must not help the next attempt to pass.
  if (copy) checked = await dropStrays(gate, tree, checked);
  const own = new Set(await changedPaths(workspace, progress.baseline, tree));
  const byChecks = (await changedPaths(workspace, tree, checked)).filter((path) => !own.has(path));
  return {
    failures,
    runs,
    wasPlain: isPlain && checked === tree,
    forbidden,
    baseline: await workspace.overlay(progress.baseline, checked, byChecks),
    tree: checked,
  };
}
