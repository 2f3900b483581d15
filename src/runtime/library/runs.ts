import type { JournalEvent } from "../../journal/events/events.ts";
import { followJournal } from "../../journal/file/follow.ts";
import { journalPath } from "../../journal/file/journal.ts";
import type { RunSummary } from "../../journal/folds/summary.ts";
import { UsageError } from "../../text/usage-error.ts";
import { planBacklog } from "../backlog/plan-backlog.ts";
import { type Plan, planDispatch } from "../plan/plan.ts";
import { findRun } from "../records/find-run.ts";
import { readStatus, type RunStatus } from "../records/status.ts";
import * as engine from "../run/resume.ts";
import { startRun } from "../run/run.ts";
import { checked, type CheckedOptions, optionsOf, text } from "./arguments.ts";
import { hostOf, settingsOf } from "./host.ts";
import type { BacklogOptions, BacklogTask, JobOptions, ResumeOptions, WorkflowOptions } from "./options.ts";
import { givenInputs, planOf } from "./plan.ts";

function start(plan: Plan, options: CheckedOptions & { isolate?: boolean | undefined }): Promise<RunSummary> {
  const { host, guard } = hostOf(options);
  const settings = { ...settingsOf(options), isolate: options.isolate };
  return guard(options.signal, (signal) => startRun(plan, settings, { ...host, signal }));
}

/** Runs one job through the gate, as `harness-agent dispatch` does. A rejected job is a result, not an error. */
export async function runJob(prompt: string, options: JobOptions = {}): Promise<RunSummary> {
  const given = checked("Wrong options for runJob", optionsOf.job, options);
  const { write, checks, test, prove, allow, retries, workspace } = given;
  const job = { prompt: text("The prompt", prompt), write, checks, test, prove, allow, retries };
  return start(planDispatch(job, { workspace }), given);
}

/** Starts a new run of a workflow, given by path or name. A failed or paused run is a result, not an error. */
export async function runWorkflow(workflow: string, options: WorkflowOptions = {}): Promise<RunSummary> {
  const given = checked("Wrong options for runWorkflow", optionsOf.workflow, options);
  return start(await planOf(workflow, given), given);
}

/** Works through the tasks, or those of a file or folder, as `harness-agent backlog` does. The result has `tasks`. */
export async function runBacklog(
  tasks: string | readonly (string | BacklogTask)[],
  options: BacklogOptions = {},
): Promise<RunSummary> {
  const given = checked("Wrong options for runBacklog", optionsOf.backlog, options);
  const source = Array.isArray(tasks) ? tasks : text("The tasks, unless they are a list,", tasks);
  const executors = Object.keys(given.executors ?? {});
  return start(await planBacklog(source, { ...given, inputs: givenInputs(given.inputs), executors }), given);
}

/** Goes on with a run, in the workspace where it began. Executors, tools and middleware must be given again. */
export async function resumeRun(run: string, options: ResumeOptions = {}): Promise<RunSummary> {
  const given = checked("Wrong options for resumeRun", optionsOf.resume, options);
  const { decision, from, task } = given;
  if (decision && from !== undefined) throw new UsageError("Give resumeRun a decision or from, not both.");
  const entry = findRun(text("The run's id", run), undefined);
  const { host, guard } = hostOf(given);
  return guard(given.signal, (signal) =>
    engine.resumeRun(entry, { ...settingsOf(given), decision, from, task }, { ...host, signal }),
  );
}

/** Where a run stands now, whichever process runs it. */
export async function runStatus(run: string): Promise<RunStatus> {
  return readStatus(findRun(text("The run's id", run), undefined));
}

/** A run's events from the first, and then each as it is written, until no process is running it. */
export async function* followRun(run: string): AsyncIterable<JournalEvent> {
  const { folder } = findRun(text("The run's id", run), undefined);
  yield* followJournal(journalPath(folder), { bytes: 0, seq: 0 }, {});
}
