// What must hold of a list as a whole.
import { quote, suggest } from "../../../text/nearest.ts";
import { type Entry, refuse, refuseIfTooMany } from "./entry.ts";
import { taskOf } from "./task-of.ts";
import type { Task } from "./task.ts";

type Placed = ReadonlyMap<string, { task: Task; place: string }>;

/** The tasks in the order that they were written. */
export function checkedTasks(source: string, entries: readonly Entry[]): Task[] {
  if (entries.length === 0) refuse(source, "there is no task to do");
  refuseIfTooMany(source, entries.length);

  const byId = new Map<string, { task: Task; place: string }>();
  for (const entry of entries) {
    const task = taskOf(entry);
    const first = byId.get(task.id);
    if (first) {
      refuse(
        entry.place,
        `the id ${quote(task.id)} is also that of ${first.place}; give each its own title or id`,
      );
    }
    byId.set(task.id, { task, place: entry.place });
  }
  for (const { task, place } of byId.values()) {
    const unknown = task.after.find((id) => !byId.has(id));
    if (unknown) {
      refuse(place, `after names ${quote(unknown)}, which is no task's id${suggest(unknown, byId.keys())}`);
    }
  }
  refuseCircles(byId);
  return [...byId.values()].map(({ task }) => task);
}

function refuseCircles(byId: Placed): void {
  const cleared = new Set<string>();
  const path: string[] = [];
  function visit(id: string): void {
    const found = byId.get(id);
    if (!found || cleared.has(id)) return;
    if (path.includes(id)) {
      const circle = [...path.slice(path.indexOf(id)), id].join(" after ");
      refuse(found.place, `these tasks wait for each other in a circle: ${circle}`);
    }
    path.push(id);
    found.task.after.forEach(visit);
    path.pop();
    cleared.add(id);
  }
  for (const id of byId.keys()) visit(id);
}
