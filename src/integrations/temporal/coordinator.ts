// Sends a run's jobs to the workers, and brings their work back.
import { randomBytes } from "node:crypto";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { endedAt, recall } from "../../job/away/come-home.ts";
import { bringBack, relay, withoutGit } from "../../job/away/relay.ts";
import { type AwayContext, tripOf } from "../../job/away/trip.ts";
import type { Job, JobResult } from "../../job/job.ts";
import { stopOf } from "../../job/stop.ts";
import { failed } from "../../journal/events/outcome.ts";
import type { FleetRun, RemoteRun } from "../../runtime/plan/host.ts";
import { GitRemote } from "../../workspace/remote/git-remote.ts";
import { foldersOf } from "./folders.ts";
import { JobMonitor } from "./job-monitor.ts";
import { refsOf, type Report, reportReader, type Request, snapshotsOf } from "./protocol.ts";
import type { Queue, Standing } from "./queue.ts";
import { forTravel } from "./secrets.ts";
import { causeOf } from "./settings.ts";

const WHY_NO_RESULT: Partial<Record<Standing["state"], string>> = {
  lost: "the server no longer has the job.",
  done: "its report is malformed.",
};

export class Coordinator implements RemoteRun {
  readonly #run: FleetRun;
  readonly #queue: Queue;
  readonly #remote: GitRemote;
  readonly #monitor: JobMonitor;
  /** The parent of every request, so that each sends only what differs from the first. */
  #base: string | undefined;

  constructor(run: FleetRun, queue: Queue, gitUrl: string) {
    this.#run = run;
    this.#queue = queue;
    this.#remote = new GitRemote(run.workspace, gitUrl);
    this.#monitor = new JobMonitor(queue);
  }

  readonly runJob = async (job: Job, context: AwayContext): Promise<JobResult> => {
    const signal = AbortSignal.any([context.signal, context.allowance.signal]);
    let { tree } = context;
    const trip = tripOf(context.history);
    if (trip?.sent.type === "job.sent") {
      if ((await this.#queue.standing(trip.sent.id)).state !== "lost") {
        return this.#await(trip.sent.id, job, context, signal);
      }
      await recall(job, context, { status: "interrupted" });
      tree = await context.currentFiles();
    }

    const id = `${this.#run.id}/${randomBytes(6).toString("hex")}`;
    const ref = `${refsOf(id)}/request`;
    const commit = signal.aborted ? undefined : await this.#push(ref, job, { ...context, tree, signal });
    if (commit === undefined) return endedAt(tree, stopOf(signal));
    context.record({ type: "job.sent", id, tree });
    await this.#queue.start(id, { version: manifest.version, request: { ref, commit } }, job);
    return this.#await(id, job, context, signal);
  };

  /** Gives the request's commit, or nothing if the run was stopped first. */
  async #push(
    ref: string,
    job: Job,
    { tree, history, allowance, signal, record }: AwayContext,
  ): Promise<string | undefined> {
    if (this.#base === undefined) {
      const text = `Sending the workspace to ${this.#queue.settings.gitRemote}, uncommitted work included. Ignored files are never sent.`;
      record({ type: "notice", text });
      this.#base = this.#remote.write({ parent: undefined, content: null }, tree);
    }
    const content: Request = {
      ...(await forTravel(job, this.#run.workspace.files(tree))),
      tree,
      history: history.map(withoutGit),
      executors: this.#run.executors,
      usdLeft: allowance.usdLeft(),
      unpriced: [...allowance.unpriced],
      folders: foldersOf(this.#run.workspace.root),
    };
    const others = [...snapshotsOf(history), job.base ?? tree];
    const commit = this.#remote.write({ parent: this.#base, content }, tree, others);
    try {
      await this.#remote.publish({ ref, commit, signal });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return signal.aborted ? undefined : commit;
  }

  async #await(id: string, job: Job, context: AwayContext, signal: AbortSignal): Promise<JobResult> {
    const read = reportReader(this.#remote);
    let report: Report = { events: [] };
    const onStanding = async ({ progress }: Standing): Promise<void> => {
      if (!progress) return;
      try {
        const { events, result } = await read(progress.report);
        report = { events: [...events, ...progress.events], result };
      } catch (error) {
        // Asking again would not mend it, as it does an outage. The job ends with no result.
        if (!(error instanceof z.ZodError)) throw error;
      }
      relay(job, context, report.events);
    };
    const notice = (text: string): void => context.record({ type: "notice", text });
    const { state, failure } = await this.#monitor.follow(id, { signal, onStanding, notice });

    const { events, result } = report;
    const stop = signal.aborted ? stopOf(signal) : undefined;
    // A worker knows only that it was cancelled, and not why.
    if (result) {
      return bringBack(
        job,
        context,
        events,
        result.status === "interrupted" && stop ? endedAt(result.tree, stop) : result,
      );
    }
    if (state === "running") notice("The job's worker has not confirmed that it stopped.");
    const why = failure ?? WHY_NO_RESULT[state] ?? "it was cancelled in Temporal.";
    return recall(job, context, stop ?? failed("worker", `No remote worker finished the job: ${why}`));
  }

  /** The refs of jobs that are still away stay, for a resume. */
  async close(): Promise<string | undefined> {
    const { id, ledger } = this.#run;
    const away = [...ledger.phases.values()].flatMap((phase) =>
      phase.away ? [`${refsOf(phase.away)}/`] : [],
    );
    try {
      await this.#remote.clear(refsOf(id), (ref) => away.some((folder) => ref.startsWith(folder)));
      return undefined;
    } catch (error) {
      return `The refs below ${refsOf(id)} are still on the git remote: ${causeOf(error)}`;
    } finally {
      this.#remote.close();
      await this.#queue.close();
    }
  }
}
