// What a run and its workers say to each other. Temporal carries addresses and the latest few events; the
// job, the files and the whole account of the work travel as parcels through the git remote.
import * as z from "zod";
import type { Job, JobResult } from "../../job/job.ts";
import type { PastEvent } from "../../job/progress.ts";
import { type Reported, reportedSchema } from "../../journal/events/away-events.ts";
import { snapshotsIn } from "../../journal/events/events.ts";
import { outcomeSchema, snapshotSchema } from "../../journal/events/outcome.ts";
import type { Secret } from "../../verify/secrets/recognize.ts";
import type { Workflow } from "../../workflow/model.ts";
import type { Address, GitRemote } from "../../workspace/remote/git-remote.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Folders } from "./folders.ts";

export const ACTIVITY = "harness-kit.job";

/** A job's id is its run's, a slash and a name. Below it are `request`, and one ref for each worker that took it. */
export const refsOf = (id: string): string => `refs/harness-kit/${id}`;

const addressSchema = z.object({
  ref: z.string().regex(/^refs\/harness-kit(\/[\w-]+){3}$/),
  commit: z.string().regex(/^[0-9a-f]{40}$/),
});

/** The activity's argument. */
export const ticketSchema = z.object({ version: z.string(), request: addressSchema });
export type Ticket = z.infer<typeof ticketSchema>;

export interface Request {
  job: Job;
  tree: Snapshot;
  history: PastEvent[];
  /** Those that the workflow declares. All others are the worker's own. */
  executors: Workflow["executors"];
  usdLeft: number | undefined;
  /** The executors that the run has warned report no price. */
  unpriced: string[];
  folders: Folders;
  /** The secrets that the job holds anyway, in a check say, so that the worker can mask them too. */
  secrets: Secret[];
}

/** A heartbeat's details, and the activity's result: the latest report, and the events since. */
export const progressSchema = z.object({ report: addressSchema.optional(), events: z.array(reportedSchema) });
export type Progress = z.infer<typeof progressSchema>;

const resultSchema: z.ZodType<JobResult> = z.union([
  outcomeSchema.extend({ status: z.enum(["accepted", "failed"]) }),
  z.object({ status: z.literal("interrupted"), tree: snapshotSchema }),
  z.object({
    status: z.literal("paused"),
    reason: z.enum(["budget", "limit"]),
    message: z.string(),
    resetsAt: z.string().optional(),
    tree: snapshotSchema,
  }),
]);

/** The events since the report before it. The last one has the result. */
const reportSchema = z.object({ events: z.array(reportedSchema), result: resultSchema.optional() });
export type Report = z.infer<typeof reportSchema>;

export const snapshotsOf = (events: readonly PastEvent[]): Snapshot[] => events.flatMap(snapshotsIn);

/**
 * Follows a job's reports, reading each once. Each call gives all of them so far, as one. Throws a `ZodError`
 * if one holds what no worker may say.
 */
export function reportReader(remote: GitRemote): (latest: Address | undefined) => Promise<Report> {
  let read: { commit?: string; report: Report } = { report: { events: [] } };

  return async (latest) => {
    if (!latest || latest.commit === read.commit) return read.report;
    await remote.fetch(latest.ref);
    const reports: Report[] = [];
    // Reading on past the request makes snapshots of all the trees that came with it.
    let commit: string | undefined = latest.commit;
    while (commit !== undefined && commit !== read.commit) {
      const { parent, content } = await remote.read(commit);
      if (content !== null && !Object.hasOwn(content as object, "job")) {
        reports.unshift(reportSchema.parse(content));
      }
      commit = parent;
    }
    const earlier: Reported[] = commit === undefined ? [] : read.report.events;
    const events = [...earlier, ...reports.flatMap((report) => report.events)];
    read = { commit: latest.commit, report: { events, result: reports.at(-1)?.result } };
    return read.report;
  };
}

export async function fetchRequest(remote: GitRemote, { ref, commit }: Address): Promise<Request> {
  await remote.fetch(ref);
  const request = await remote.read(commit);
  for (let { parent } = request; parent !== undefined;) ({ parent } = await remote.read(parent));
  return request.content as Request;
}
