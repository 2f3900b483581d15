import type { Usage } from "../journal/events/worker-events.ts";
import { formatCommand, formatList } from "../text/format.ts";
import { learnSecrets } from "../verify/secrets/env-files.ts";
import { maskByLine } from "../verify/secrets/mask.ts";
import { isManifest } from "../workspace/copies/ignored-kinds.ts";
import { openTurn, type OpenTurn } from "../workspace/copies/turn.ts";
import { readGuarded } from "../workspace/repository/guarded.ts";
import { createScope } from "../workspace/scope.ts";
import type { Snapshot } from "../workspace/workspace.ts";
import { adoptEdits } from "./baseline.ts";
import type { Executor, NoAnswer, Permissions, Turn } from "./executor.ts";
import { changedPaths } from "./files.ts";
import type { Gate } from "./gate-state.ts";
import type { Job } from "./job.ts";
import { writePrompt } from "./prompt.ts";
import { type Stop, stopOf } from "./stop.ts";
import { findStrays, undoGitChanges, undoStrays } from "./strays.ts";
import { warnOfNoPrice, warnOfPartialCount } from "./unpriced.ts";
import { newlyWiped } from "./wiped.ts";

/** Why a job got no answer, once every executor has been tried. */
export type Setback = Stop | { status: "failed"; reason: "worker" | "auth" | "timeout"; message: string };

export const permissionsOf = (job: Job): Permissions => ({
  write: job.scope.write,
  commands: [
    ...job.allow,
    ...[...job.checks, ...(job.tests ? [job.tests] : [])].map(({ run }) => formatCommand(run)),
  ],
  network: job.network,
});

/** The part of a turn that follows from the job alone. */
export function turnSettings(
  job: Job,
): Pick<Turn, "key" | "permissions" | "mcp" | "system" | "maxTurns" | "settings" | "stallMs"> {
  const { key, mcp, maxTurns, settings, stallMs } = job;
  const system = job.system && maskByLine(job.system);
  return { key, permissions: permissionsOf(job), mcp, system, maxTurns, settings, stallMs };
}

/**
 * Gets one answer into the journal, or says why not. An executor that is unavailable, logged out or at its
 * usage limit gives way to the next, and spends no retry. `out` holds those, so that none is tried twice.
 */
export async function getAnswer(
  gate: Gate,
  brief: string,
  out: Map<string, NoAnswer>,
): Promise<Setback | undefined> {
  const { job, executors, workspace } = gate;
  const signal = AbortSignal.any([gate.signal, gate.allowance.signal]);

  const order = inOrder(gate);

  for (const [index, wanted] of order.entries()) {
    if (signal.aborted) return stopOf(signal);
    if (out.has(wanted)) continue;

    const model = wanted === job.executors[0] ? job.model : undefined;
    const found = await executors.find(wanted, { cwd: workspace.root, model, settings: job.settings });
    const setback =
      "executor" in found ? await takeTurn({ ...gate, signal }, { ...found, model }, brief) : found;
    if (!setback) return undefined;
    if (signal.aborted) return stopOf(signal);

    const { reason, message } = setback;
    if (reason === "budget") return { status: "paused", reason, message };
    if ("executor" in found && reason !== "limit" && reason !== "auth") {
      return { status: "failed", reason, message };
    }
    // The next worker may have no means to write, and then whatever it finds would count as the user's.
    await undoStrays(gate, "scope", job.scope, gate.progress);
    out.set(wanted, setback);
    const next = order[index + 1];
    if (next !== undefined) {
      gate.record({
        type: "notice",
        code: "FALLBACK",
        executor: wanted,
        text: `${message} Falling back to ${next}.`,
      });
    }
  }

  const setbacks = [...out.values()];
  const message = setbacks.map((setback) => setback.message).join(" ");
  const limits = setbacks.filter(({ reason }) => reason === "limit");
  if (limits.length === 0) {
    return { status: "failed", reason: setbacks.at(-1)?.reason === "auth" ? "auth" : "worker", message };
  }
  const [resetsAt] = limits.flatMap((limit) => limit.resetsAt ?? []).toSorted();
  return { status: "paused", reason: "limit", message, resetsAt };
}

/** The worker that has answered is asked first, since it has the conversation. */
function inOrder({ job: { executors }, progress: { answer, conversation } }: Gate): string[] {
  const first = executors.filter((name) => answer && name === conversation?.executor);
  return [...first, ...executors.filter((name) => !first.includes(name))];
}

/** Whether what changes from now on can be put down to the worker. */
async function mayJudge(gate: Gate): Promise<boolean> {
  const files = await gate.guard?.begin();
  if (typeof files === "object" && files.tree !== gate.progress.tree) await adoptEdits(gate, files.tree);
  return files !== "busy";
}

async function takeTurn(
  gate: Gate,
  { name, executor, model }: { name: string; executor: Executor; model: string | undefined },
  brief: string,
): Promise<NoAnswer | undefined> {
  const { job, progress, workspace, copy, record, signal, owner, deadline } = gate;
  const cwd = workspace.root;
  await learnSecrets(cwd);
  const settings = turnSettings(job);
  // A turn that names no folder was in the user's own.
  const hasMoved =
    executor.tiedToFolder && (progress.conversation?.cwd ?? copy?.owner.home.root ?? cwd) !== cwd;
  const words = writePrompt(job, brief, name, hasMoved ? { ...progress, conversation: undefined } : progress);
  const attempt = (progress.answer?.attempt ?? 0) + 1;
  const maxUsd = gate.allowance.usdLeft();
  if (maxUsd !== undefined && (await executor.unpriced?.(model))) warnOfNoPrice(gate, name);

  // An MCP server is a program of its own, and can write whatever the worker's permissions are.
  const canWrite = (job.mcp.length > 0 || executor.canWrite(settings.permissions)) && (await mayJudge(gate));
  // A copy's hooks and configuration are its own, and stay behind.
  const git = canWrite && !copy ? await readGuarded(workspace) : undefined;
  const inCopy = canWrite && copy ? openTurn(copy, job.key, progress.before, job.scope) : undefined;
  record({
    type: "attempt.started",
    attempt,
    executor: name,
    model,
    cwd,
    canWrite,
    git,
    prompt: (words.followUp ?? words).prompt,
  });

  let usage: Usage | undefined;
  const reply = await executor.run({
    ...settings,
    ...words,
    attempt,
    model,
    maxUsd,
    cwd,
    copy: gate.confinement.turn,
    owner,
    deadline,
    signal,
    emit(event) {
      if (event.type === "worker.usage") usage = event.usage;
      record(event);
    },
  });
  // The worker may have written a `.env`, which its answer or a check is about to show.
  await learnSecrets(workspace.root);
  if (maxUsd !== undefined && reply.ok && typeof usage?.usd !== "number") warnOfNoPrice(gate, name);
  if (usage?.partial && reply.ok && attempt === 1) warnOfPartialCount(gate, name);

  const strayedInGit = git ? await undoGitChanges(gate, git) : [];
  const tree = await workspace.rescan(progress.before);
  // If that fails, the turn's work must still reach the journal.
  const unready = await (inCopy && reviewIgnored(gate, inCopy, tree))?.catch((error: unknown) => error);
  const { conversation } = reply;
  if (reply.ok) {
    const strayed = canWrite
      ? await findStrays(workspace, job.scope, { baseline: progress.baseline, tree })
      : [];
    record({
      type: "attempt.answered",
      attempt,
      answer: reply.text,
      conversation,
      denied: reply.denied,
      strayed: [...strayed, ...strayedInGit],
      tree,
    });
  } else {
    const stop = signal.aborted ? stopOf(signal) : reply;
    const why =
      "reason" in stop
        ? { reason: stop.reason, message: stop.message }
        : { reason: "interrupted" as const, message: "Interrupted." };
    record({ type: "attempt.stopped", attempt, ...why, outage: reply.outage, conversation, tree });
  }
  inCopy?.close();
  if (unready) throw unready;
  return reply.ok ? undefined : reply;
}

async function reviewIgnored(gate: Gate, turn: OpenTurn, tree: Snapshot): Promise<void> {
  const { job, workspace, progress, record, signal } = gate;
  const all = await changedPaths(workspace, progress.baseline, tree);
  // A manifest that is about to be put back must keep its packages.
  const wiped = all.some(isManifest) ? await newlyWiped(gate, tree) : [];
  const changed = all.filter((path) => !wiped.includes(path));
  const scope = createScope(job.scope.write, job.scope);
  const undone = await turn.review({ tree, changed, scope, signal });
  if (undone.length === 0) return;
  const text = `The worker changed or removed ignored files. Its copy has yours again: ${formatList(undone)}.`;
  record({ type: "notice", code: "PUT_BACK", text });
}
