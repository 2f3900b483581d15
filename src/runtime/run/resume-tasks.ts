// What a resume means for the tasks of a backlog, or the items of any group with `land`.
import { blockedQuestion, type Request } from "../../journal/folds/blocked.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { hasEnded, type QueuedItem } from "../../journal/folds/queue.ts";
import { needsPerson, statusOf } from "../../journal/folds/tasks.ts";
import { formatList } from "../../text/format.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Decision } from "../../workflow/live/person.ts";

interface Wish {
  task?: string | undefined;
  decision?: Decision | undefined;
  request?: number | undefined;
}

/** The task that the resume is about. A decision needs no id where it can be for only one. */
export function taskNamed(ledger: Ledger, { task: id, decision, request }: Wish): QueuedItem | undefined {
  const tasks = [...ledger.queue.values()];
  if (id !== undefined) {
    const named = tasks.filter((each) => each.id === id);
    const task = named.find(({ landed }) => !landed) ?? named[0];
    if (task) return task;
    const ids = tasks.map((each) => each.id);
    throw new UsageError(`Run ${ledger.start.run} has no task ${JSON.stringify(id)}${suggest(id, ids)}`);
  }
  const asking = decision ? tasks.filter(needsPerson) : [];
  const seen = asking.find((task) => requestOfTask(ledger, task)?.seq === request);
  if (seen || asking.length <= 1) return seen ?? asking[0];
  const ids = formatList(
    asking.map((task) => task.id),
    20,
  );
  throw new UsageError(`Several tasks wait for a person. Say which with --task: ${ids}.`);
}

export function requestOfTask(ledger: Ledger, { key, stop }: QueuedItem): Request | undefined {
  const open = ledger.within(key).find(({ pause }) => pause && !pause.answer);
  return open?.pause?.request ?? blockedQuestion(ledger, stop?.phase ?? "");
}

/**
 * The tasks to try again. Unasked, a task whose own work failed is paid for again only when the run has failed, so
 * that nothing else is left to do.
 */
export function tasksToReopen(
  ledger: Ledger,
  task: QueuedItem | undefined,
  decision: Decision | undefined,
): QueuedItem[] {
  if (task && !decision && needsPerson(task)) {
    const wanted = statusOf(task) === "look" ? "--approve or --reject TEXT" : "--answer TEXT";
    throw new UsageError(`The task ${task.id} is waiting for ${wanted}.`);
  }
  if (task) return hasEnded(task) && !decision ? [task] : [];
  return [...ledger.queue.values()].filter(
    (each) =>
      statusOf(each) === "failed" &&
      (ledger.ending?.status === "failed" || (each.stop?.outside && !ledger.phases.get(each.group)?.outcome)),
  );
}
