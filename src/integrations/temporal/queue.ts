// The run's side of Temporal. Each job is a standalone activity, so no workflow code is needed.
import type { Client, Connection } from "@temporalio/client";
import { UsageError } from "../../text/usage-error.ts";
import type { ClientPackage } from "./packages.ts";
import { ACTIVITY, type Progress, progressSchema, type Ticket } from "./protocol.ts";
import { causeOf, type Settings, unusable } from "./settings.ts";

/** A worker that is silent for this long is taken for dead. It beats once a second. */
const SILENCE_MS = 10_000;
const MOST_WORKERS = 5;
const LONGEST_WAIT_MS = 24 * 60 * 60_000;
/** On top of a job's own timeout, for the transfers and `fork.setup`. */
const PREPARATION_MS = 2 * 60 * 60_000;
const CALL_MS = 15_000;
const UNIMPLEMENTED = 12;

export interface Standing {
  /** `lost` means that the server has no such job. */
  state: "queued" | "running" | "done" | "cancelled" | "failed" | "lost";
  /** Left out if it is malformed. */
  progress?: Progress | undefined;
  /** Why its latest worker did not finish. */
  failure?: string | undefined;
}

export class Queue {
  readonly settings: Settings;
  readonly #temporal: ClientPackage;
  readonly #connection: Connection;
  readonly #client: Client;

  private constructor(temporal: ClientPackage, settings: Settings, connection: Connection) {
    this.settings = settings;
    this.#temporal = temporal;
    this.#connection = connection;
    this.#client = new temporal.Client({ connection, namespace: settings.namespace });
  }

  /** Throws a `UsageError` unless the server answers, and can run our jobs in that namespace. */
  static async connect(temporal: ClientPackage, settings: Settings): Promise<Queue> {
    try {
      const queue = new Queue(temporal, settings, await temporal.Connection.connect(settings.connection));
      await queue.hasListeners();
      await queue.standing("none");
      return queue;
    } catch (error) {
      if ((error as { cause?: { code?: number } }).cause?.code !== UNIMPLEMENTED) {
        throw unusable(settings, error);
      }
      throw new UsageError(
        `Temporal at ${settings.connection.address} does not run standalone activities. They need server 1.31 or later, with activity.enableStandalone on.`,
      );
    }
  }

  async start(
    id: string,
    ticket: Ticket,
    { key, timeoutMs }: { key: string; timeoutMs: number },
  ): Promise<void> {
    const options = {
      id,
      args: [ticket],
      summary: key.slice(0, 100),
      taskQueue: this.settings.taskQueue,
      heartbeatTimeout: SILENCE_MS,
      scheduleToStartTimeout: LONGEST_WAIT_MS,
      startToCloseTimeout: timeoutMs + PREPARATION_MS,
      retry: { maximumAttempts: MOST_WORKERS, initialInterval: 1000, backoffCoefficient: 1.5 },
    };
    await this.#call(() => this.#client.activity.start(ACTIVITY, options));
  }

  async standing(id: string): Promise<Standing> {
    const details = { includeHeartbeatDetails: true, includeOutcome: true, includeLastFailure: true };
    let job;
    try {
      job = await this.#call(() => this.#client.activity.getHandle(id).describe(details));
    } catch (error) {
      if (error instanceof this.#temporal.ActivityNotFoundError) return { state: "lost" };
      throw error;
    }
    if (job.status === "COMPLETED") {
      return { state: "done", progress: progressSchema.safeParse(await job.getResult()).data };
    }

    const error = (await job.getOutcomeFailure()) ?? (await job.getLastFailure());
    const rest = {
      progress: progressSchema.safeParse(await job.getHeartbeatDetails()).data,
      failure: error && causeOf(error),
    };
    if (job.status === "RUNNING") {
      return { ...rest, state: job.runState === "SCHEDULED" ? "queued" : "running" };
    }
    return { ...rest, state: job.status === "CANCELED" ? "cancelled" : "failed" };
  }

  /** Resolves as soon as the job has ended, or the server cannot say. */
  async ended(id: string, signal: AbortSignal): Promise<void> {
    const handle = this.#client.activity.getHandle(id);
    await this.#connection.withAbortSignal(signal, () => handle.result()).catch(() => {});
  }

  cancel(id: string): Promise<void> {
    return this.#call(() => this.#client.activity.getHandle(id).cancel("The run was stopped."));
  }

  /** The server remembers a worker for some minutes after it has gone. */
  async hasListeners(): Promise<boolean> {
    const { namespace, taskQueue: name } = this.settings;
    const ACTIVITIES = 2;
    const request = { namespace, taskQueue: { name }, taskQueueType: ACTIVITIES };
    const { pollers } = await this.#call(() => this.#connection.workflowService.describeTaskQueue(request));
    return pollers.length > 0;
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  #call<T>(call: () => Promise<T>): Promise<T> {
    return this.#connection.withDeadline(Date.now() + CALL_MS, call);
  }
}
