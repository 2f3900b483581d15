import type { Overrides } from "../../journal/events/run-events.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { blockedQuestion, type Request } from "../../journal/folds/blocked.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { isWithin, type Ledger } from "../../journal/folds/ledger.ts";
import { type RunSummary, summarize } from "../../journal/folds/summary.ts";
import { nestingDepth } from "../../process/environment.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { mayWrite } from "../../workflow/live/may-write.ts";
import type { Decision } from "../../workflow/live/person.ts";
import { recover } from "../../workflow/live/recover.ts";
import type { Host } from "../plan/host.ts";
import { planAgain } from "../plan/plan-again.ts";
import { checkOverrides } from "../plan/plan.ts";
import { overlaid } from "../config/overlaid.ts";
import { requestOfTask, taskNamed, tasksToReopen } from "./resume-tasks.ts";
import { carryOut, type RunOptions } from "./run.ts";
import { Session } from "./session.ts";

export interface ResumeOptions extends Omit<RunOptions, "isolate"> {
  /** A person's word on what the run is waiting for. */
  decision?: Decision | undefined;
  /** The `seq` of the request that the person saw. The decision is refused if the run waits for another. */
  request?: number | undefined;
  /** The id of the task that the decision is for. With no decision, that task is tried again. */
  task?: string | undefined;
  /** The key or the name of a phase to run again, with all that came after it. */
  from?: string | undefined;
}

export async function resumeRun(entry: RunEntry, options: ResumeOptions, host: Host): Promise<RunSummary> {
  const { id, start } = entry;
  const { decision, overrides = {} } = options;
  if (start.cli) throw new UsageError(`${id} is a conversation of ${start.cli}. Go on with it there.`);
  if (start.kind === "conversation") {
    throw new UsageError(`${id} is a conversation. Go on with \`harness-agent --session ${id}\`.`);
  }
  if ((decision || overrides.yes) && nestingDepth() > 0) {
    throw new UsageError("Only a person can answer a paused run, and this command was started by a run.");
  }

  const session = await Session.reopen(entry, host);
  const { journal, ledger } = session;
  try {
    if (ledger.undone) {
      throw new UsageError(`Run ${id} was undone, so its results no longer hold. Start a new one.`);
    }
    if (journal.events.some((event) => event.type === "files.changing" && event.cause === "undo")) {
      throw new UsageError(`Run ${id} is partly undone. Finish that with \`harness-agent undo ${id}\`.`);
    }
    const task = taskNamed(ledger, options);
    const request = task ? requestOfTask(ledger, task) : openRequest(ledger);
    const waiting =
      decision && waitingFor(task ? `The task ${task.id}` : `Run ${id}`, request, decision, options.request);
    const reopened = tasksToReopen(ledger, task, decision);
    const from = options.from === undefined ? undefined : phaseToRewindTo(ledger, options.from);
    if (ledger.ending?.status === "accepted" && from === undefined) return summarize(ledger, journal.path);

    // A killed worker may have changed the configuration, which is therefore read only once that is undone.
    await closeKilledRun(session);
    const added = Object.keys(host.executors ?? {});
    const plan = await planAgain(start, added);
    checkOverrides(overrides, plan.config, plan.workflow, added);
    if (!host.findFleet && [...ledger.phases.values()].some(({ away }) => away)) {
      throw new UsageError(
        `Run ${id} has jobs on remote workers. Pick them up with \`harness-agent resume ${id}\`.`,
      );
    }
    const fleet = await host.findFleet?.(plan, overlaid(ledger.overrides, overrides));
    if (!start.isolate && plan.workflow.phases.some(mayWrite)) session.hold();

    session.resume({
      overrides: laterOverrides(ledger.overrides, overrides),
      budget: overlaid(ledger.budget, options.budget),
    });
    if (from !== undefined) journal.append({ type: "run.rewound", phase: from });
    for (const { key, group } of reopened) journal.append({ type: "item.reopened", key: group, item: key });
    if (decision && waiting) {
      journal.append({ type: "pause.answered", key: waiting, ...decision, by: "person" });
    }
    return await carryOut(session, plan, host, fleet);
  } finally {
    await session.close();
  }
}

/** Flags that are not given again still hold, but a model's name means nothing to another executor. */
export function laterOverrides(earlier: Overrides, given: Overrides): Overrides {
  const sameExecutor = (given.executor ?? earlier.executor) === earlier.executor;
  return overlaid(sameExecutor ? earlier : { ...earlier, model: undefined }, given);
}

/** Leaves a run that was killed, while it ran or while it was being undone, as if it had been interrupted. */
export async function closeKilledRun(session: Session): Promise<void> {
  const { ledger } = session;
  if (ledger.ending && !ledger.lane(MAIN_LANE).changing) return;
  const unfinished =
    ledger.lane(MAIN_LANE).changing !== undefined ||
    [...ledger.phases.values()].some(({ turn }) => turn?.canWrite);
  if (unfinished && !ledger.start.isolate) session.hold();
  session.journal.append({ type: "run.recovering" });
  await recover(session);
}

/** The request that a person's next decision is for. */
export function openRequest(ledger: Ledger): Request | undefined {
  const open = [...ledger.phases.values()].flatMap(({ pause }) =>
    pause && !pause.answer ? pause.request : [],
  );
  return blockedQuestion(ledger) ?? open.find(({ key }) => key === ledger.ending?.phase) ?? open[0];
}

function waitingFor(
  who: string,
  request: Request | undefined,
  { decision }: Decision,
  seen: number | undefined,
): string {
  if (!request) throw new UsageError(`${who} is not waiting for an approval or an answer.`);

  const { key, seq, reason, text } = request;
  if (seen !== undefined && seen !== seq) {
    throw new UsageError(`The run has moved on since you looked, and ${key} is waiting now.`);
  }
  if (reason === "question" && decision !== "answer") {
    throw new UsageError(`${key} is a question, which takes --answer TEXT: ${text}`);
  }
  if (reason === "approval" && decision === "answer") {
    throw new UsageError(`${key} is waiting for --approve or --reject TEXT.`);
  }
  return key;
}

const nameOf = (key: string): string => key.slice(key.lastIndexOf("/") + 1);

/** A phase that ran in a copy can only run again with its whole parallel group. */
function phaseToRewindTo(ledger: Ledger, wanted: string): string {
  if (ledger.start.onto) {
    throw new UsageError("A backlog's commits stay. To try one task again, give --task ID.");
  }
  const phases = [...ledger.phases.values()];
  const phase =
    phases.find(({ key }) => isWithin(key, wanted)) ?? phases.find(({ key }) => nameOf(key) === wanted);
  if (!phase) {
    const names = new Set(phases.map(({ key }) => nameOf(key)));
    throw new UsageError(
      `Run ${ledger.start.run} has not reached a phase ${JSON.stringify(wanted)}${suggest(wanted, names)}`,
    );
  }
  return (phases.findLast(({ key, lane }) => lane === MAIN_LANE && isWithin(phase.key, key)) ?? phase).key;
}
