// Where each item of a merge queue stands.
import type { EventOf, JournalEvent } from "../events/events.ts";
import type { Finding, Proof } from "../events/proof.ts";
import type { Ticket } from "../events/queue-events.ts";
import { KeyMap, keysAround } from "./key-map.ts";
import { Spend } from "./spend.ts";

export interface QueuedItem extends Ticket {
  readonly key: string;
  readonly group: string;
  readonly spend: Spend;
  landed: boolean;
  /** Why it has not landed. It is not worked on while it has one. */
  stop?: Omit<EventOf<"item.stopped">, "type" | "item"> | undefined;
  /** It had stopped, and has not begun to go on. */
  reopened?: boolean;
  /** The kind of its phase that began last, if that was in this process. */
  doing?: EventOf<"phase.started">["kind"] | undefined;
  /** The latest proof of its work. */
  proof?: Proof | undefined;
}

/** It failed or changed nothing, so that it goes on only if it is reopened. */
export const hasEnded = ({ stop }: QueuedItem): boolean => stop !== undefined && stop.status !== "paused";

export class Queue extends KeyMap<QueuedItem> {
  /** The items of one group, in their order. */
  of(group: string): QueuedItem[] {
    return this.within(group).flatMap(([, item]) => (item.group === group ? item : []));
  }

  /** The items that a phase lies in, the outermost first. */
  around(key: string): QueuedItem[] {
    return this.size === 0 ? [] : keysAround(key).flatMap((outer) => this.get(outer) ?? []);
  }

  /** The items that had ended, and that this event takes up again. An answer does that for a worker that was blocked. */
  reopenedBy(event: JournalEvent): QueuedItem[] {
    if (event.type !== "item.reopened" && event.type !== "pause.answered") return [];
    return this.around(event.type === "item.reopened" ? event.item : event.key).filter(hasEnded);
  }

  add(event: JournalEvent): void {
    for (const item of this.reopenedBy(event)) Object.assign(item, { stop: undefined, reopened: true });
    switch (event.type) {
      case "run.resumed":
        for (const item of this.values()) resume(item, event);
        return;
      case "run.settled":
        for (const item of this.values()) item.doing = undefined;
        return;
      case "items.queued":
        for (const { item: key, ...ticket } of event.items) {
          const landed = ticket.commit !== undefined;
          this.set(key, { ...ticket, key, group: event.key, spend: new Spend(), landed });
        }
        return;
      case "item.stopped":
        return this.#change(event.item, { stop: event });
      case "branch.moved":
        for (const { id, commit } of event.tasks) {
          const item = [...this.values()].find((each) => each.id === id && !each.landed);
          if (item) this.#change(item.key, { landed: true, commit, stop: undefined });
        }
        return;
      case "items.merged":
        for (const key of event.landed) this.#change(key, { landed: true, commit: event.commit });
        for (const { item } of event.conflicts) this.#change(item, { landed: false });
        return;
      default:
        if ("key" in event) for (const item of this.around(event.key)) advance(item, event);
    }
  }

  #change(key: string, changes: Partial<QueuedItem>): void {
    Object.assign(this.get(key) ?? {}, { doing: undefined, ...changes });
  }
}

/** A resume ends every pause that does not wait for a person. */
function resume(item: QueuedItem, { overrides }: EventOf<"run.resumed">): void {
  const { status, reason } = item.stop ?? {};
  const waits = reason === "question" || (reason === "approval" && !overrides.yes);
  if (status === "paused" && !waits) item.stop = undefined;
  item.doing = undefined;
}

function advance(item: QueuedItem, event: JournalEvent): void {
  item.spend.add(event);
  if (event.type === "phase.started") {
    Object.assign(item, { doing: event.kind, stop: undefined, reopened: false });
  } else if (event.type === "pause.answered") item.stop = undefined;
  else if (event.type === "proof.finished") item.proof = withReasonsOf(item.proof, event.proof);
}

/** A worker's reason for changing a test holds when its work is proved again on other files. */
function withReasonsOf(earlier: Proof | undefined, proof: Proof): Proof {
  const reasonFor = ({ code, test }: Finding): string | undefined =>
    earlier?.findings.find((it) => it.code === code && it.test === test)?.why;
  return { ...proof, findings: proof.findings.map((it) => ({ ...it, why: it.why ?? reasonFor(it) })) };
}
