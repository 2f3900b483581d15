// Runs the checks of accepted jobs again, after the user has edited the files that they passed on.
import { runChecks } from "../../job/checks.ts";
import { startServer } from "../../job/serve.ts";
import { withDeadline } from "../../job/stop.ts";
import type { EventOf } from "../../journal/events/events.ts";
import { unmask } from "../../journal/file/secrets.ts";
import { isWithin } from "../../journal/folds/ledger.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { stoppedAt, type Visit } from "../run/stage.ts";
import { timeLeft } from "./budget.ts";
import { type Lane, type LiveRun, recorder } from "./run.ts";

type CheckedJob = Pick<EventOf<"job.started">, "key" | "checks" | "serve">;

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
    if (checks.length > 0) {
      jobs.unshift({ key: job.key, ...unmask({ checks, serve: job.serve }, process.env).value });
    }
  }
  return jobs;
}

/** Runs them on the lane's files, which are at `tree`. Gives what went wrong first, if anything did. */
export function checkAgain(
  run: LiveRun,
  lane: Lane,
  visit: Visit,
  jobs: readonly CheckedJob[],
  tree: Snapshot,
): Promise<string | undefined> {
  return withDeadline(visit.signal, timeLeft(run.ledger), async (signal) => {
    const launch = { cwd: (await lane.workspace()).root, owner: run.id, signal };
    for (const { key, checks, serve } of jobs) {
      const server = serve && (await startServer(serve, launch));
      if (server && "error" in server) {
        return signal.aborted ? stoppedAt(visit.key, signal).message : server.error;
      }
      const [fault] = await runChecks(checks, launch, { tree, record: recorder(run, key) }).finally(() =>
        server?.stop(),
      );
      if (signal.aborted) return stoppedAt(visit.key, signal).message;
      if (fault) return fault.message;
    }
    return undefined;
  });
}
