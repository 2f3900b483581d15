import type { Readable } from "node:stream";
import type { NoAnswer, Reply, Turn } from "../job/executor.ts";
import type { ResumeToken } from "../journal/events/worker-events.ts";
import type { Variables } from "../process/environment.ts";
import { runProcess } from "../process/run.ts";
import type { SandboxPolicy } from "../process/sandbox.ts";
import { tryParse } from "../text/try-parse.ts";
import { ended, stalled } from "./failure.ts";
import { watchSilence } from "./silence.ts";

/** Follows the output of one launch of a CLI that prints a JSON event on each line. */
export interface EventReader {
  read(event: unknown): void;
  /** Called every so often, and at the end, to report what the CLI leaves out of its events. */
  poll(): void;
  /** Known once the CLI has opened or resumed it. */
  conversation(): ResumeToken | undefined;
  /** Set as soon as the turn is past saving, so that we stop the CLI instead of sitting out its retries. */
  hopeless(): NoAnswer | undefined;
  /** Whether its final event has come. */
  finished(): boolean;
  /** What the final event says. */
  reply(stderr: string): Reply;
}

interface Exchange {
  command: string[];
  env: Variables;
  /** Absent for a CLI that has a sandbox of its own. */
  sandbox?: SandboxPolicy | undefined;
  stdin: string | Readable;
  /** For a CLI that asks questions: takes each event, and answers on `stdin`. */
  respondTo?: (event: unknown) => void;
  reader: EventReader;
}

type Prepare = (prompt: string, resume: ResumeToken | undefined, emit: Turn["emit"]) => Exchange;

/** How long a CLI may take to exit after its final event. */
const LINGER_MS = 5000;
const POLL_MS = 1000;

/** Runs one turn in the worker's own conversation, or in a new one if there is none or it has been lost. */
export async function converse(name: string, turn: Turn, prepare: Prepare): Promise<Reply> {
  if (turn.followUp) {
    const { prompt, conversation } = turn.followUp;
    const reply = await exchange(name, turn, (emit) => prepare(prompt, conversation, emit));
    if (reply.ok || reply.conversation) return reply;
    if (reply.reason !== "worker" || turn.signal.aborted) return { ...reply, conversation };
    turn.emit({ type: "worker.notice", text: `Starting a new conversation. ${reply.message}` });
  }
  return exchange(name, turn, (emit) => prepare(turn.prompt, undefined, emit));
}

async function exchange(name: string, turn: Turn, prepare: (emit: Turn["emit"]) => Exchange): Promise<Reply> {
  const giveUp = new AbortController();
  const silence = watchSilence(AbortSignal.any([turn.signal, giveUp.signal]));
  const runningTools = new Set<string>();
  // A CLI that is being stopped for its silence may report that as a failure of its own.
  let finishedInTime = false;
  const heard = (): void => {
    if (!silence.expired()) finishedInTime = reader.finished();
    if (reader.hopeless()) giveUp.abort();
    if (reader.finished()) silence.allow(Math.min(LINGER_MS, turn.stallMs));
    else silence.allow(runningTools.size > 0 ? Infinity : turn.stallMs);
  };
  const { reader, respondTo, ...launch } = prepare((event) => {
    if (event.type === "tool.started") runningTools.add(event.id);
    if (event.type === "tool.finished") runningTools.delete(event.id);
    turn.emit(event);
    heard();
  });
  const onLine = (line: string): void => {
    // A line need not be JSON: a wrapper script may print a banner.
    const event = tryParse(line);
    reader.read(event);
    respondTo?.(event);
    heard();
  };

  const pollErrors: unknown[] = [];
  const polling = setInterval(() => {
    try {
      reader.poll();
    } catch (error) {
      pollErrors.push(error);
      giveUp.abort();
    }
  }, POLL_MS);

  heard();
  try {
    const exit = await runProcess({
      ...launch,
      env: { ...turn.copy?.worker.env, ...launch.env },
      cwd: turn.cwd,
      owner: turn.owner,
      signal: silence.signal,
      onLine,
    });
    if (pollErrors.length > 0) throw pollErrors[0];
    reader.poll();
    const reply = reader.hopeless() ?? (reader.finished() ? reader.reply(exit.stderr) : ended(name, exit));
    const wentSilent = silence.expired() && !finishedInTime && !reply.ok;
    return { ...(wentSilent ? stalled(name, turn.stallMs) : reply), conversation: reader.conversation() };
  } finally {
    clearInterval(polling);
    silence.close();
  }
}
