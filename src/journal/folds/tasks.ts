// The items of a run's merge queues, as a person or a program is shown them.
import * as z from "zod";
import { failureReasonSchema, pauseReasonSchema } from "../events/outcome.ts";
import { proofSchema } from "../events/proof.ts";
import { trustSchema } from "../events/trust.ts";
import { usageSchema } from "../events/worker-events.ts";
import type { Ledger } from "./ledger.ts";
import type { QueuedItem } from "./queue.ts";
import { trustOf } from "./trust.ts";

export const taskSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  key: z.string().describe("What the keys of its phases begin with."),
  status: z.enum(["landed", "look", "question", "unchanged", "failed", "waiting"]),
  commit: z.string().nullable(),
  reason: z
    .union([failureReasonSchema, pauseReasonSchema, z.literal("after")])
    .nullable()
    .describe("Why it has not landed. `after` says that a task which it needs has not."),
  message: z.string().nullable().describe("Its question, its failure, or what it waits for."),
  proof: proofSchema.nullable().describe("The latest. For a task that this run landed, that of its commit."),
  trust: trustSchema,
  usage: usageSchema,
});
export type TaskSummary = z.infer<typeof taskSummarySchema>;

/** What is being done about a task whose status is `waiting`. `limit` is the wait for a usage limit to lift. */
export type TaskState = "working" | "landing" | "limit";

/** In the order of the list. */
export function tasksOf(ledger: Ledger): TaskSummary[] {
  const items = [...ledger.queue.values()];
  const landed = new Set(items.flatMap(({ landed, group, id }) => (landed ? `${group} ${id}` : [])));
  return items.map((item) => {
    const { id, title, key, group, commit = null, proof = null, spend } = item;
    const awaited = item.after.filter((other) => !landed.has(`${group} ${other}`));
    return {
      id,
      title,
      key,
      ...standingOf(item, awaited),
      commit,
      proof,
      trust: trustOf(ledger, key),
      usage: spend.usage,
    };
  });
}

export function statusOf({ landed, stop }: QueuedItem): TaskSummary["status"] {
  if (landed) return "landed";
  if (stop?.reason === "blocked" || stop?.reason === "question") return "question";
  if (stop?.status === "paused" && stop.reason === "approval") return "look";
  return stop && stop.status !== "paused" ? stop.status : "waiting";
}

export const needsPerson = (item: QueuedItem): boolean => ["look", "question"].includes(statusOf(item));

/** For a run that is live. Nothing for a task that has not begun, or has stopped. */
export function stateOf({ ending, queue }: Ledger, key: string): TaskState | undefined {
  const item = queue.get(key);
  if (!item || item.landed || ending) return undefined;
  if (item.stop) return item.stop.reason === "limit" ? "limit" : undefined;
  return item.doing && (item.doing === "land" ? "landing" : "working");
}

function standingOf(item: QueuedItem, awaited: string[]): Pick<TaskSummary, "status" | "reason" | "message"> {
  const status = statusOf(item);
  if (item.stop) return { status, reason: item.stop.reason ?? null, message: item.stop.message };
  return status === "waiting" && awaited.length > 0
    ? { status, reason: "after", message: `It waits for ${awaited.join(", ")} to land.` }
    : { status, reason: null, message: null };
}
