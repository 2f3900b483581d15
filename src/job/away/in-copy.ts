// A job's trip to a copy on this machine.
import { failed } from "../../journal/events/outcome.ts";
import { additionsFolder } from "../../workspace/copies/additions.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import { CopyError } from "../../workspace/copies/setup.ts";
import { runJob } from "../gate.ts";
import type { GateContext, Job, JobResult } from "../job.ts";
import { landAdditions } from "../land-ignored.ts";
import { progressAfter } from "../progress.ts";
import { stopOf } from "../stop.ts";
import { comeHome, recall } from "./come-home.ts";
import { accepts, type AwayContext, type Judged } from "./trip.ts";

/** `copy` must hold `context.tree`. */
export async function runInCopy(
  job: Job,
  context: AwayContext & Pick<GateContext, "executors" | "owner" | "copyOwner" | "sandbox" | "isRunsOwn">,
  copy: Copy,
): Promise<JobResult> {
  const { history, record, tree } = context;
  record({ type: "job.copied", folder: copy.workspace.root, tree });

  let held: Judged | undefined;
  const holdAcceptance: GateContext["record"] = (event) => {
    if (accepts(event)) held = event;
    else record(event);
  };
  let result: JobResult;
  try {
    result = await runJob(job, {
      ...context,
      workspace: copy.workspace,
      copy,
      history: [...history],
      record: holdAcceptance,
    });
  } catch (error) {
    if (!(error instanceof CopyError)) throw error;
    return recall(
      job,
      context,
      context.signal.aborted ? stopOf(context.signal) : failed("command", error.message),
    );
  }

  // A server may have written after the last scan.
  if (result.status === "accepted") copy.noteAccepted(job.serve ? undefined : result.after);
  const verdict = held ?? progressAfter(tree, history).verdict;
  const onLanding = (): Promise<void> =>
    landAdditions(context, additionsFolder(copy.owner.runFolder, job.key), job.scope);
  return comeHome(job, context, result, verdict && { verdict, onLanding });
}
