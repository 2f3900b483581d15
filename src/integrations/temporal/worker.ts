// `harness-agent worker`: takes jobs from the task queue until it is told to drain.
import { hostname } from "node:os";
import type { Overrides } from "../../journal/events/run-events.ts";
import { createMask } from "../../journal/file/secrets.ts";
import { loadConfig } from "../../runtime/config/config.ts";
import { count } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";
import { type Context, HEARTBEAT_MS, type Station, takeJob } from "./activity.ts";
import { Depot } from "./depot.ts";
import { loadWorker } from "./packages.ts";
import { ACTIVITY } from "./protocol.ts";
import { gitUrlOf, settingsOf, unusable } from "./settings.ts";

/** Each job has a timeout of its own, so a drain needs none. */
const LONGEST_DRAIN = "7 days";

export interface WorkerOptions extends Pick<Overrides, "temporal" | "gitRemote"> {
  root: string;
  concurrency: number;
  /** Takes no more jobs, and ends once the running ones have. */
  drain: AbortSignal;
  say: (text: string) => void;
}

export async function runWorker({ root, concurrency, drain, say, ...flags }: WorkerOptions): Promise<void> {
  const config = loadConfig(root);
  const settings = settingsOf(root, config, flags);
  if (!settings) {
    throw new UsageError("A worker needs --temporal ADDRESS, or temporal.address in the configuration.");
  }
  const mask = createMask(process.env);
  // With the key, an agent could send commands to every other worker.
  delete process.env.TEMPORAL_API_KEY;

  const { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } = loadWorker(root);
  const gitUrl = await gitUrlOf(root, settings);
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger("ERROR", ({ message }) => say(`Temporal: ${message}`)),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: "ERROR", other: "ERROR" }), forward: {} },
    },
  });
  const refuse = (error: unknown): never => {
    throw unusable(settings, error);
  };
  const connection = await NativeConnection.connect(settings.connection).catch(refuse);
  const depot = await Depot.open(root, gitUrl);
  try {
    const name = `${hostname()}:${process.pid}`;
    const station: Station = {
      name,
      owner: depot.owner,
      workspace: depot.workspace,
      config,
      mask,
      depot,
      say,
    };
    const { namespace, taskQueue } = settings;
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      identity: name,
      activities: { [ACTIVITY]: (context: Context, ticket: unknown) => takeJob(station, context, ticket) },
      // This hands the activity its context, which otherwise takes a third package.
      interceptors: {
        activity: [
          (context) => ({
            inbound: { execute: (input, next) => next({ ...input, args: [context, ...input.args] }) },
          }),
        ],
      },
      maxConcurrentActivityTaskExecutions: concurrency,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
      shutdownGraceTime: LONGEST_DRAIN,
    }).catch(refuse);

    const running = worker.run();
    const stop = (): void => {
      say("Draining: running jobs finish, and no more are taken.");
      worker.shutdown();
    };
    say(
      `Worker ${name} is listening on ${taskQueue} at ${settings.connection.address}, for ${count(concurrency, "job")} at a time.`,
    );
    if (drain.aborted) stop();
    else drain.addEventListener("abort", stop);
    await running;
  } finally {
    await depot.close();
    await connection.close();
  }
}
