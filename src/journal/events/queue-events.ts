// What the journal says of a merge queue: a parallel group whose items land one by one.
import * as z from "zod";
import { faultSchema } from "./job-events.ts";
import { failureReasonSchema, pauseReasonSchema, snapshotSchema } from "./outcome.ts";

const item = z.string().describe("Its key, such as `tasks#3`.");

const ticketSchema = z.object({
  id: z.string(),
  title: z.string(),
  after: z.array(z.string()).describe("The ids of the items that must land first."),
  commit: z.string().optional().describe("It is on the branch already, from an earlier run."),
});
/** What a merge queue knows of an item before it runs. */
export type Ticket = z.infer<typeof ticketSchema>;

const move = {
  item,
  base: snapshotSchema.describe("The files that its work lies on from now on."),
  tree: snapshotSchema.describe("Those, with its work."),
};

export const queueEvents = [
  z
    .object({ type: z.literal("items.queued"), items: z.array(ticketSchema.extend({ item })) })
    .describe("The items of a group that lands them one by one."),
  z
    .object({ type: z.literal("item.moved"), ...move })
    .describe("An item that goes on after a stop was given what landed meanwhile."),
  z
    .object({
      type: z.literal("item.returned"),
      ...move,
      before: snapshotSchema.describe("`tree` without the work of this job."),
      faults: z.array(faultSchema),
      meanwhile: z.array(z.string()).describe("What landed since it began: a title and its files, for each."),
    })
    .describe("An item could not land, and goes back to this job. Its later phases will run again."),
  z
    .object({
      type: z.literal("item.stopped"),
      item,
      status: z.enum(["failed", "unchanged", "paused"]),
      reason: z.union([failureReasonSchema, pauseReasonSchema]).optional(),
      message: z.string(),
      phase: z.string().optional().describe("The key of the phase that failed or is waiting."),
      outside: z
        .literal(true)
        .optional()
        .describe("The cause is not its work, but such as a login or the disk."),
      resetsAt: z.string().optional().describe("When a usage limit lifts."),
    })
    .describe("An item has not landed, and nobody works on it now."),
  z
    .object({ type: z.literal("item.reopened"), item })
    .describe("An item that had stopped is to be tried again."),
  z
    .object({ type: z.literal("item.committing"), item, commit: z.string(), tree: snapshotSchema })
    .describe("The branch is about to move to this commit. `items.merged` shows that it did."),
  z
    .object({
      type: z.literal("branch.moved"),
      commit: z.string(),
      tree: snapshotSchema,
      tasks: z
        .array(z.object({ id: z.string(), commit: z.string() }))
        .describe("Those that the new commits name. They have landed."),
    })
    .describe("Someone else added to the branch that the run lands on. The run goes on from there."),
] as const;
