// An agent's process, and the protocol's connection over its standard input and output.
import { PassThrough } from "node:stream";
import {
  type AnyMessage,
  client,
  type ClientConnection,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import * as z from "zod";
import type { Exit, Launch } from "../../process/run.ts";
import { startProcess } from "../../process/start.ts";
import { startTimer } from "../../process/timer.ts";
import { count } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { tryParse } from "../../text/try-parse.ts";
import { isRecord } from "../../verify/claims.ts";
import { Breach, Disconnected, MOST_IN_A_TURN } from "./cut-short.ts";
import { type PermissionRequest, permissionRequestSchema } from "./messages.ts";
import type { Ask } from "./profile.ts";

/** If one of these throws, the connection closes with that error. */
interface Listeners {
  /** Any message has come. */
  heard(): void;
  update(params: unknown): void;
  permission(request: PermissionRequest): RequestPermissionResponse;
}

export interface Connection {
  ask: Ask;
  notify(method: string, params: object): void;
  /** Every request that is unanswered rejects with the reason. */
  abandon(reason: unknown): void;
  /** Gives the agent `patienceMs` to end by itself. When this settles, it and all that it started are gone. */
  close(patienceMs: number): Promise<Exit>;
}

/** Our own note in the inbox. No notification from the agent gets there. */
const EXITED = { jsonrpc: "2.0", method: "_exited" } as const;

export function connect(launch: Launch, listeners: Listeners): Connection {
  const stdin = new PassThrough();
  const unanswered = new Set<unknown>();
  let requests = 0;
  let inbox: ReadableStreamDefaultController<AnyMessage>;

  const guarded = <Result>(listen: () => Result): Result | undefined => {
    try {
      return connection.signal.aborted ? undefined : listen();
    } catch (error) {
      connection.close(error);
      return undefined;
    }
  };

  const connection: ClientConnection = client({ name: "harness-kit" })
    .onRequest(
      "session/request_permission",
      permissionRequestSchema,
      ({ params }) => guarded(() => listeners.permission(params)) ?? { outcome: { outcome: "cancelled" } },
    )
    .onNotification(EXITED.method, z.unknown(), () => connection.close(new Disconnected()))
    .connect({
      readable: new ReadableStream<AnyMessage>({
        start(controller) {
          inbox = controller;
        },
      }),
      writable: new WritableStream<AnyMessage>({
        write(message) {
          if ("method" in message && "id" in message) unanswered.add(message.id);
          if (stdin.writable) stdin.write(`${JSON.stringify(message)}\n`);
        },
      }),
    });

  // The library gets only requests and replies. It would queue a flood of updates without limit, and print to
  // the user's terminal about any that it does not know.
  function receive(line: string): void {
    const message = tryParse(line);
    if (message === undefined && /^\s*\{.*"jsonrpc"/.test(line.slice(0, 200))) {
      throw new Breach(`sent a message that is not valid JSON: ${oneLine(line, 200)}`);
    }
    // Any other line is no part of the protocol: a wrapper script may print a banner.
    if (!isRecord(message) || message.jsonrpc !== "2.0") return;
    if (!("id" in message)) {
      if (message.method === "session/update") listeners.update(message.params);
    } else if ("method" in message || unanswered.delete(message.id)) {
      if (++requests > MOST_IN_A_TURN.requests) {
        throw new Breach(`sent more than ${count(MOST_IN_A_TURN.requests, "request")} in one turn.`);
      }
      inbox.enqueue(message as AnyMessage);
    }
    listeners.heard();
  }

  const agent = startProcess({ ...launch, stdin, onLine: (line) => guarded(() => receive(line)) });
  // A reply that came just before the exit may still be in the inbox, so the exit takes its turn behind it.
  const endInbox = (): void => guarded(() => inbox.enqueue(EXITED));
  agent.exited.then(endInbox, endInbox);

  return {
    ask: (method, params) => connection.agent.request(method, params),
    notify: (method, params) => void connection.agent.notify(method, params).catch(() => {}),
    abandon: (reason) => connection.close(reason),
    close(patienceMs) {
      connection.close(new Disconnected());
      stdin.end();
      const cancel = startTimer(patienceMs, () => void agent.stop().catch(() => {}));
      return agent.exited.finally(cancel);
    },
  };
}
