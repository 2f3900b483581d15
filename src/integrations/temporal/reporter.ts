import { setTimeout as sleep } from "node:timers/promises";
import { treeAfter } from "../../job/away/trip.ts";
import type { JobResult } from "../../job/job.ts";
import type { Reported } from "../../journal/events/away-events.ts";
import type { Address, GitRemote } from "../../workspace/remote/git-remote.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Progress, type Report, reportReader, type Request, snapshotsOf } from "./protocol.ts";

/** Temporal warns of a payload over 256 KB, and stores each heartbeat. */
const HEARTBEAT_CHARACTERS = 16_000;
const LAST_PUSH_TRIES = 4;

interface Route {
  remote: GitRemote;
  asked: Address;
  /** This worker's own, which a worker that was given up on cannot overwrite. */
  ref: string;
}

/**
 * A worker's account of one job. An event rides in heartbeats while it is small and names no new snapshot,
 * and otherwise waits for a report to be pushed. A worker that takes over goes on from the last heartbeat
 * that the server accepted, so the account only ever grows.
 */
export class Reporter {
  readonly log: Reported[];
  readonly #route: Route;
  readonly #sent: Snapshot;
  /** The snapshots that the run has, or can fetch. */
  readonly #shared: Set<Snapshot>;
  #latest: Address | undefined;
  #reported: number;
  #pushing: Promise<void> | undefined;

  private constructor(
    route: Route,
    { job, tree, history }: Request,
    reported: Reported[],
    inherited: Progress,
  ) {
    this.#route = route;
    this.#sent = tree;
    this.log = [...reported, ...inherited.events];
    this.#shared = new Set([tree, job.base ?? tree, ...snapshotsOf([...history, ...this.log])]);
    this.#latest = inherited.report;
    this.#reported = reported.length;
  }

  static async open(route: Route, request: Request, inherited: Progress): Promise<Reporter> {
    const { events } = await reportReader(route.remote)(inherited.report);
    return new Reporter(route, request, events, inherited);
  }

  get tree(): Snapshot {
    return treeAfter(this.#sent, this.log);
  }

  /** What the next heartbeat says. If that is not all, a report is pushed for a later one. */
  beat(onError: (error: unknown) => void): Progress {
    const waiting = this.log.slice(this.#reported);
    let size = 0;
    const cut = waiting.findIndex((event) => {
      size += JSON.stringify(event).length;
      return size > HEARTBEAT_CHARACTERS || snapshotsOf([event]).some((tree) => !this.#shared.has(tree));
    });
    const progress = { report: this.#latest, events: cut === -1 ? waiting : waiting.slice(0, cut) };
    if (cut !== -1) {
      this.#pushing ??= this.#push()
        .catch(onError)
        .finally(() => (this.#pushing = undefined));
    }
    return progress;
  }

  async finish(result: JobResult, signal: AbortSignal): Promise<Progress> {
    // It is never cleared again, so no heartbeat pushes a report after the last.
    await this.#pushing;
    this.#pushing = Promise.resolve();
    for (let tries = 1; ; tries++) {
      try {
        await this.#push(result);
        return { report: this.#latest, events: [] };
      } catch (error) {
        if (tries === LAST_PUSH_TRIES || signal.aborted) throw error;
        await sleep(1000 * 2 ** tries);
      }
    }
  }

  async #push(result?: JobResult): Promise<void> {
    const { remote, asked, ref } = this.#route;
    const content: Report = { events: this.log.slice(this.#reported), result };
    const ending = result && ("tree" in result ? result.tree : result.after);
    const fresh = [...snapshotsOf(content.events), ...(ending ? [ending] : [])].filter(
      (tree) => !this.#shared.has(tree),
    );
    const commit = remote.write({ parent: (this.#latest ?? asked).commit, content }, this.tree, fresh);
    await remote.reply({ ref, commit }, asked);
    this.#latest = { ref, commit };
    this.#reported += content.events.length;
    for (const tree of fresh) this.#shared.add(tree);
  }
}
