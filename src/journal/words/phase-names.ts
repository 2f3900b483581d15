// A phase's key, such as `tasks#2/@land`, as a person would say it.
import { keysAround } from "../folds/key-map.ts";
import type { Ledger } from "../folds/ledger.ts";
import { nameOf } from "./task-words.ts";

/** The names of the groups, rounds and items that it lies in, and then its own. */
export function namesOf(ledger: Ledger, key: string): string[] {
  const names: string[] = [];
  for (const outer of keysAround(key)) {
    const [, name = "", number] = /([^/#]*)(?:#(\d+))?$/.exec(outer) ?? [];
    const task = ledger.queue.get(outer);
    if (task) names.push(nameOf(task));
    else if (number === undefined) names.push(name === "@land" ? "landing" : name);
    else {
      const position = positionOf(ledger, outer);
      if (position) names.push(position);
      else names.splice(-1, 1, `${name} ${number}`);
    }
  }
  // All of a backlog is one group.
  return ledger.start.onto && names.length > 1 ? names.slice(1) : names;
}

function positionOf(ledger: Ledger, key: string): string | undefined {
  const [first] = ledger.within(key)[0]?.history ?? [];
  if (first?.type !== "phase.started") return undefined;
  return first.round === undefined ? first.label : `round ${first.round}`;
}
