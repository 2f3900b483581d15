// What the events of a merge queue say, as they happen.
import { oneLine } from "../../text/text.ts";
import type { JournalEvent } from "../events/events.ts";
import type { Ledger } from "../folds/ledger.ts";
import { statusOf } from "../folds/tasks.ts";
import { line, type Line } from "./line.ts";
import { describeProof } from "./proof-words.ts";
import { nameOf } from "./task-words.ts";

const LONGEST_DETAIL = 400;

const STOPS = {
  question: "asks a question",
  look: "needs a look",
  failed: "failed",
  unchanged: "changed nothing",
  waiting: "waits",
  landed: "landed",
};

/** Nothing for an event that is not about a task as a whole. */
export function taskLines(event: JournalEvent, { queue }: Ledger): Line[] | undefined {
  if (event.type === "branch.moved") {
    return [
      line("warning", `The branch has moved to ${event.commit.slice(0, 8)}. The run goes on from there.`),
    ];
  }
  const key = event.type === "items.merged" ? event.landed[0] : "item" in event ? event.item : undefined;
  const task = queue.get(key ?? "");
  if (!task) return undefined;
  const name = oneLine(nameOf(task));

  switch (event.type) {
    case "item.started":
      return [line("plain", `${name}: started`)];
    case "item.returned":
      return [
        line(
          "warning",
          `${name}: goes back to its worker`,
          oneLine(event.faults[0]?.message ?? "", LONGEST_DETAIL),
        ),
      ];
    case "item.stopped": {
      const status = statusOf(task);
      const text = `${name}: ${STOPS[status]}${event.resetsAt ? ` until ${event.resetsAt}` : ""}`;
      const detail =
        status === "look" || status === "unchanged" ? "" : oneLine(event.message, LONGEST_DETAIL);
      return [line(status === "failed" ? "bad" : "warning", text, detail)];
    }
    case "items.merged": {
      const commit = event.commit ? ` as ${event.commit.slice(0, 8)}` : "";
      return [line("good", `${name}: landed${commit}${task.proof ? ` · ${describeProof(task.proof)}` : ""}`)];
    }
    default:
      return undefined;
  }
}

/** Of all that happens inside a backlog's task, the little that is shown unasked. Nothing for any other event. */
export function briefLines(event: JournalEvent, { start, queue }: Ledger): Line[] | undefined {
  const [task] =
    start.onto && "key" in event && event.type !== "item.returned" ? queue.around(event.key) : [];
  if (!task) return undefined;
  const name = oneLine(nameOf(task));
  if (event.type === "notice" || event.type === "worker.notice") {
    return [line("warning", `${name}: ${event.text}`)];
  }
  if (event.type !== "attempt.judged") return [];
  const [fault] = event.faults;
  if (!fault || event.faults.some(({ reason }) => reason === "blocked")) return [];
  return [
    line("bad", `${name}: attempt ${event.attempt} is not accepted`, oneLine(fault.message, LONGEST_DETAIL)),
  ];
}
