// Runs the checks of accepted jobs again: on merged files, or after the user has edited those that they passed on.
import { runChecks } from "../../job/checks.ts";
import { confinementOf } from "../../workspace/copies/confinement.ts";
import { relocateCommands } from "../../job/relocate.ts";
import { startServer } from "../../job/serve.ts";
import { withDeadline } from "../../job/stop.ts";
import type { EventOf } from "../../journal/events/events.ts";
import { unmask } from "../../journal/file/secrets.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { isWithin } from "../../journal/folds/ledger.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Failure, stoppedAt, type Visit } from "../run/stage.ts";
import { timeLeft } from "./budget.ts";
import { copyFailure, fillingFor, takeForLane } from "./copies.ts";
import { proveAgain } from "./prove-again.ts";
import { type Lane, type LiveRun, recorder } from "./run.ts";

type CheckedJob = Pick<EventOf<"job.started">, "key" | "checks" | "tests" | "serve">;

/**
 * The jobs whose checks an approval of `key` relies on: those in it, those that passed on the files that were shown,
 * and those whose own files have been edited. Each check is given once, with the latest job that has it.
 */
export function checkedJobs(
  { ledger }: LiveRun,
  key: string,
  shown: Snapshot,
  edited: readonly string[],
): CheckedJob[] {
  const seen = new Set<string>();
  const jobs: CheckedJob[] = [];
  for (const { outcome, history } of [...ledger.phases.values()].toReversed()) {
    const job = history.findLast((event) => event.type === "job.started");
    if (!job || outcome?.status !== "accepted") continue;
    const isCurrent = outcome.after === shown;
    if (!isCurrent && !isWithin(job.key, key) && !outcome.changed.some((path) => edited.includes(path))) {
      continue;
    }

    const checks = job.checks.filter(({ run, env, expect }) => {
      const identity = JSON.stringify([run, env]);
      // Later work is meant to make a check pass that had to fail.
      if (seen.has(identity) || (expect === "fail" && !isCurrent)) return false;
      seen.add(identity);
      return true;
    });
    const tests = seen.has(JSON.stringify(job.tests)) ? undefined : job.tests;
    if (tests) seen.add(JSON.stringify(tests));
    if (checks.length > 0 || tests) {
      jobs.unshift({ key: job.key, ...unmask({ checks, tests, serve: job.serve }, process.env).value });
    }
  }
  return jobs;
}

/** Runs them on the lane's files, which are at `tree`, in a copy unless the job worked in place. Gives the first fault. */
export async function checkAgain(
  run: LiveRun,
  lane: Lane,
  visit: Visit,
  jobs: readonly CheckedJob[],
  tree: Snapshot,
): Promise<string | undefined> {
  const origin = await lane.workspace();
  let copy: Copy | undefined;
  try {
    for (const job of jobs) {
      const phase = run.ledger.phases.get(job.key);
      const wasInPlace =
        !lane.isCopy &&
        phase?.lane === MAIN_LANE &&
        !phase.history.some(({ type }) => type === "job.returned");
      if (!wasInPlace) {
        copy ??= await takeForLane(
          run,
          fillingFor(run, visit.key, origin, tree, visit.signal),
          lane.isCopy ? [...run.ledger.phases.values()] : [],
        );
      }
      const files = { tree, copy: wasInPlace ? undefined : copy };
      const change = { before: phase?.outcome?.after ?? tree, after: tree, copy: files.copy };
      const failure =
        (await runChecksOf(run, visit, job, files)) ??
        (job.tests && (await proveAgain(run, visit, job.tests, change)).failure);
      if (failure) return failure.message;
    }
    return undefined;
  } catch (error) {
    return copyFailure(error, visit).message;
  } finally {
    if (copy) run.copies.give(copy);
  }
}

/** With no `copy`, they run in the user's own files. */
export function runChecksOf(
  run: LiveRun,
  visit: Pick<Visit, "key" | "signal">,
  job: CheckedJob,
  { tree, copy }: { tree: Snapshot; copy: Copy | undefined },
): Promise<Failure | undefined> {
  return withDeadline(visit.signal, timeLeft(run.ledger), async (signal): Promise<Failure | undefined> => {
    const { checks, serve } = copy ? relocateCommands(job, copy.toCopy) : job;
    const confinement = await confinementOf(
      { workspace: copy?.workspace ?? run.workspace, copy, sandbox: run.sandbox },
      job,
    );
    const launch = { ...confinement.checks, owner: run.id, signal };
    const server = serve && (await startServer(serve, launch));
    const fault: Pick<Failure, "message" | "detail"> | undefined =
      server && "error" in server
        ? { message: server.error }
        : (
            await runChecks(checks, launch, { tree, record: recorder(run, job.key) }).finally(() =>
              server?.stop(),
            )
          )[0]?.fault;
    if (signal.aborted) return stoppedAt(visit.key, signal);
    return fault && { key: visit.key, reason: "checks", message: fault.message, detail: fault.detail };
  });
}
