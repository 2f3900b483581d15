// What the journal says of a job that works away from the run's files: in a copy, or on another machine.
import * as z from "zod";
import { agentEvents, memoryEvents } from "./agent-events.ts";
import { jobEvents } from "./job-events.ts";
import { snapshotSchema } from "./outcome.ts";
import { workerEvents } from "./worker-events.ts";

const taken = z
  .object({ type: z.literal("job.taken"), worker: z.string() })
  .describe("A remote worker began the job, or took it over from one that was lost.");

export const awayEvents = [
  z
    .object({ type: z.literal("job.copied"), folder: z.string(), tree: snapshotSchema })
    .describe("The job got a copy of these files. Until it returns, its events describe that copy."),
  z
    .object({
      type: z.literal("job.sent"),
      id: z.string().describe("What the queue knows it by."),
      tree: snapshotSchema,
    })
    .describe("The job left for a remote worker. Until it returns, its events describe that worker's copy."),
  taken,
  z
    .object({
      type: z.literal("job.returned"),
      before: snapshotSchema.describe("What a rejection puts back."),
      from: snapshotSchema,
      to: snapshotSchema,
    })
    .describe("The job is back, and what is kept of its work is about to reach the files."),
] as const;
export type AwayEvent = z.infer<(typeof awayEvents)[number]>;

const [noted] = memoryEvents;

/** All that a remote worker may say. It cannot settle a phase or answer a pause. */
export const reportedSchema = z.discriminatedUnion("type", [
  taken,
  ...jobEvents,
  ...workerEvents,
  ...agentEvents,
  // The name becomes that of a file.
  noted.extend({ name: z.string().regex(/^[\w-]+$/) }),
]);
export type Reported = z.infer<typeof reportedSchema>;
