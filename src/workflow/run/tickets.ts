// Fills in a group's `land`: what each item is called, and which others it needs.
import type { Ticket } from "../../journal/events/queue-events.ts";
import { formatList } from "../../text/format.ts";
import type { GroupPhase } from "../model.ts";
import { type Names, ValueError } from "../values/value.ts";
import type { Frame } from "./frame.ts";
import { renderOptional, renderWords } from "./render.ts";
import { renderTests } from "./resolve.ts";
import type { Item, Queueing } from "./stage.ts";

type Land = NonNullable<GroupPhase["land"]>;

export interface NamedItem extends Item {
  /** Its id by default: its number in the list, or the name of its phase. */
  name: string;
  names: Names;
}

export async function queueingOf(
  land: Land,
  given: NamedItem[],
  width: number,
  frame: Frame,
): Promise<Queueing> {
  const items = [];
  for (const item of given) items.push({ ...item, ticket: await ticketOf(land, item) });
  const tickets = items.map(({ ticket }) => ticket);
  // A dry run may have values that only a run can give.
  if (!frame.stage.rehearsal) checkOrder(tickets);
  return { items, width, tests: await renderTests(land, frame) };
}

async function ticketOf(land: Land, { name, names }: NamedItem): Promise<Ticket> {
  const id = (await renderOptional(land.id, names)) ?? name;
  return {
    id,
    title: (await renderOptional(land.title, names)) ?? id,
    after: await renderWords(land.after, names),
    commit: await renderOptional(land.commit, names),
  };
}

/** Every item must be able to start, once those before it have landed. */
function checkOrder(tickets: readonly Ticket[]): void {
  const ids = new Set<string>();
  for (const { id } of tickets) {
    if (ids.has(id)) throw new ValueError(`land.id is ${JSON.stringify(id)} for two items.`);
    ids.add(id);
  }
  const unknown = tickets.flatMap(({ after }) => after).find((id) => !ids.has(id));
  if (unknown !== undefined) {
    throw new ValueError(`land.after names ${JSON.stringify(unknown)}, which is no item's id.`);
  }

  for (let left = Infinity; ids.size < left;) {
    left = ids.size;
    for (const { id, after } of tickets) if (!after.some((other) => ids.has(other))) ids.delete(id);
  }
  if (ids.size > 0) {
    throw new ValueError(`land.after goes in a circle, so these could never start: ${formatList([...ids])}.`);
  }
}
