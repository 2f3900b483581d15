// Follows jobs from the queue to their end.
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../../text/format.ts";
import type { Queue, Standing } from "./queue.ts";
import { causeOf } from "./settings.ts";

/** Each job is asked about once a second, or less often when there are more than this many. */
const LOOKS_A_SECOND = 50;
/** Longer than a dead worker's silence, after which the server ends a cancelled job itself. */
const LONGEST_CANCEL_MS = 20_000;
const LONGEST_OUTAGE_MS = 10 * 60_000;
const PATIENCE_MS = 5000;

interface Watch {
  /** Cancels the job. */
  signal: AbortSignal;
  /** An error in here is taken for an outage, and the look is made again. */
  onStanding: (standing: Standing) => Promise<void>;
  notice: (text: string) => void;
}

export class JobMonitor {
  readonly #queue: Queue;
  #watched = 0;
  /** When one of the jobs was last seen with a worker. */
  #busyAt = 0;
  #saidIdle = false;
  #saidOutage = false;

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** Gives the job's last standing: `running` only if it was cancelled and did not stop in time. */
  async follow(id: string, watch: Watch): Promise<Standing> {
    const done = new AbortController();
    this.#watched += 1;
    try {
      return await this.#follow(id, watch, done.signal);
    } finally {
      this.#watched -= 1;
      done.abort();
    }
  }

  async #follow(id: string, { signal, onStanding, notice }: Watch, done: AbortSignal): Promise<Standing> {
    let alarm = new AbortController();
    const wake = (): void => alarm.abort();
    void this.#queue.ended(id, done).then(wake);
    signal.addEventListener("abort", wake, { signal: done });

    const began = Date.now();
    let answeredAt = began;
    let stoppedAt: number | undefined;
    let cancelled = false;
    for (;;) {
      alarm = new AbortController();
      if (signal.aborted) stoppedAt ??= Date.now();
      try {
        // Cancelling a job that has just ended fails, and the look shows how it did.
        if (signal.aborted && !cancelled) {
          cancelled = await this.#queue.cancel(id).then(
            () => true,
            () => false,
          );
        }
        const standing = await this.#queue.standing(id);
        await onStanding(standing);
        answeredAt = Date.now();
        if (standing.state === "queued") await this.#explainWait(began, notice);
        else this.#busyAt = answeredAt;
        if (standing.state !== "queued" && standing.state !== "running") return standing;
      } catch (error) {
        const problem = `Cannot follow the remote jobs: ${causeOf(error)}`;
        if (Date.now() - answeredAt > LONGEST_OUTAGE_MS) {
          throw new Error(`${problem}\nResume the run to pick them up.`, { cause: error });
        }
        if (!this.#saidOutage && Date.now() - answeredAt > PATIENCE_MS) {
          this.#saidOutage = true;
          notice(`${problem}\nTrying again for ${formatDuration(LONGEST_OUTAGE_MS)}.`);
        }
      }
      if (stoppedAt !== undefined && Date.now() - stoppedAt > LONGEST_CANCEL_MS) return { state: "running" };
      const pause = 1000 * Math.max(1, signal.aborted ? 1 : this.#watched / LOOKS_A_SECOND);
      await sleep(pause, undefined, { signal: alarm.signal }).catch(() => {});
    }
  }

  async #explainWait(since: number, notice: Watch["notice"]): Promise<void> {
    const patience = PATIENCE_MS * Math.max(1, this.#watched / LOOKS_A_SECOND);
    if (this.#busyAt > Date.now() - patience) this.#saidIdle = false;
    if (this.#saidIdle || Math.max(since, this.#busyAt) > Date.now() - patience) return;
    this.#saidIdle = true;
    const { taskQueue, namespace, connection } = this.#queue.settings;
    const where = `the task queue ${taskQueue} (namespace ${namespace})`;
    const cure = `The job waits for one: harness-agent worker --temporal ${connection.address} --git-remote URL`;
    notice(
      (await this.#queue.hasListeners())
        ? `The workers on ${where} are all busy, or have just stopped. ${cure}`
        : `No worker is listening on ${where}. ${cure}`,
    );
  }
}
