import * as z from "zod";
import { agentEvents, memoryEvents } from "./agent-events.ts";
import { awayEvents } from "./away-events.ts";
import { hookEvents } from "./hook-events.ts";
import { jobEvents } from "./job-events.ts";
import { queueEvents } from "./queue-events.ts";
import { phaseEvents, runEvents } from "./run-events.ts";
import { FORMAT_VERSION } from "./version.ts";
import { workerEvents } from "./worker-events.ts";

export { FORMAT_VERSION };

const keyedEvents = [
  ...phaseEvents,
  ...jobEvents,
  ...awayEvents,
  ...queueEvents,
  ...hookEvents,
  ...workerEvents,
  ...agentEvents,
  ...memoryEvents,
] as const;

export type KeyedEvent = z.infer<(typeof keyedEvents)[number]>;

/** An event as it is handed to the journal. */
export type NewEvent = z.infer<(typeof runEvents)[number]> | (KeyedEvent & { key: string });

/** An event as it is read back. */
export type JournalEvent = NewEvent & { v: number; seq: number; ts: string };

export type EventOf<Type extends JournalEvent["type"]> = Extract<JournalEvent, { type: Type }>;

const envelope = {
  v: z.literal(FORMAT_VERSION),
  seq: z.number(),
  ts: z.string(),
  level: z.enum(["info", "warn", "error"]).optional(),
};

/** The schema of a whole line, for each type of event. */
export function lineSchemas(): Map<string, z.ZodObject> {
  const line = (event: z.ZodObject, extra: z.ZodRawShape): z.ZodObject =>
    z.object({ ...envelope, ...extra, ...event.shape }).describe(event.description ?? "");
  return new Map([
    ...runEvents.map((event) => [event.shape.type.value, line(event, {})] as const),
    ...keyedEvents.map((event) => [event.shape.type.value, line(event, { key: z.string() })] as const),
  ]);
}

/** `error` marks a rejection or a failure, and `warn` what the user should know of. */
export function levelOf(event: NewEvent): "info" | "warn" | "error" {
  switch (event.type) {
    case "run.settled":
    case "phase.settled":
      return event.status === "failed" ? "error" : "info";
    case "attempt.judged":
      return event.faults.length > 0 ? "error" : "info";
    case "check.finished":
      return event.ok ? "info" : "error";
    case "proof.finished":
      return ({ holds: "info", look: "warn", fails: "error" } as const)[event.proof.verdict];
    case "items.merged":
      return event.conflicts.length > 0 ? "error" : "info";
    case "item.stopped":
      return event.status === "failed" ? "error" : "warn";
    case "item.returned":
    case "attempt.stopped":
      return "error";
    case "notice":
    case "worker.notice":
      return "warn";
    default:
      return "info";
  }
}

const SNAPSHOT_FIELDS = ["before", "baseline", "base", "from", "to", "tree", "after"] as const;

export function snapshotsIn(event: NewEvent | KeyedEvent): string[] {
  const fields: Partial<Record<string, unknown>> = event;
  const refused = event.type === "pause.requested" ? event.refusal?.tree : undefined;
  return [...SNAPSHOT_FIELDS.map((name) => fields[name]), refused].filter(
    (value) => typeof value === "string",
  );
}
