// A row for each task of a backlog, or for as many as there is room for.
import type { Ledger } from "../../journal/folds/ledger.ts";
import { stateOf, type TaskSummary, tasksOf } from "../../journal/folds/tasks.ts";
import { byUrgency, nameOf, tallyOf } from "../../journal/words/task-words.ts";
import { oneLine } from "../../text/text.ts";
import { paint, Row, Rows } from "../screen/parts.tsx";
import type { Panel } from "../screen/stack.tsx";
import type { PhaseActivity } from "./activity.ts";
import { PhaseRow } from "./phase-row.tsx";
import type { ReactElement } from "react";

/** The rest of the row is for what it is doing. */
const LONGEST_AT_WORK = 36;

const MARKS: Record<TaskSummary["status"], string> = {
  landed: paint("green", "✓"),
  look: paint("yellow", "!"),
  question: paint("yellow", "?"),
  unchanged: paint("yellow", "="),
  failed: paint("red", "✗"),
  waiting: paint("dim", "·"),
};

function StillRow({ task, isStarting }: { task: TaskSummary; isStarting: boolean }): ReactElement {
  const { status, reason, commit } = task;
  const why = status === "failed" || status === "waiting" ? reason && `(${reason})` : commit?.slice(0, 8);
  const end = paint("dim", isStarting ? "making a copy" : why ? `${status} ${why}` : status);
  return <Row start={`${MARKS[status]} `} text={oneLine(nameOf(task))} end={end} />;
}

/** The rows keep the list's order. Where not all fit, those at work win, and then those that need a person. */
export function taskRows(
  ledger: Ledger,
  phases: ReadonlyMap<string, PhaseActivity>,
  rows: number,
  now: number,
): Panel {
  const tasks = tasksOf(ledger);
  const atWork = new Map(
    tasks.flatMap((task) => {
      const isAtWork = ["working", "landing"].includes(stateOf(ledger, task.key) ?? "");
      const own = isAtWork ? ledger.within(task.key).flatMap(({ key }) => phases.get(key) ?? []) : [];
      const phase = own.findLast(({ state }) => state === "running") ?? own.at(-1);
      // Between its last phase and its turn to land, a task is not done.
      const queued = phase && { ...phase, state: "running" as const, doing: "waiting to land" };
      return phase && queued ? [[task, phase.state === "running" ? phase : queued] as const] : [];
    }),
  );
  // A task's first phase begins only when its copy is ready.
  const starting = tasks.filter(
    ({ key, status, reason }) =>
      status === "waiting" && !reason && ledger.items.has(key) && ledger.within(key).length === 0,
  );
  const begun = [...atWork.keys(), ...starting];
  const kept = new Set([...new Set([...begun, ...byUrgency(tasks)])].slice(0, Math.max(0, rows - 1)));
  // Before any task begins, the group tries the tests.
  const group = ledger.items.size === 0 ? [...phases.values()].at(-1) : undefined;
  const footer = [tallyOf(tasks, begun.length), group?.doing].filter(Boolean).join(" · ");
  const node = (
    <>
      {tasks
        .filter((task) => kept.has(task))
        .map((task) => {
          const phase = atWork.get(task);
          if (!phase) return <StillRow key={task.key} task={task} isStarting={starting.includes(task)} />;
          return (
            <PhaseRow
              key={task.key}
              branch={{ phase, depth: 0, label: oneLine(nameOf(task), LONGEST_AT_WORK) }}
              now={now}
            />
          );
        })}
      {rows > 0 && <Rows rows={[paint("dim", footer)]} />}
    </>
  );
  return { node, height: rows > 0 ? kept.size + 1 : 0 };
}
