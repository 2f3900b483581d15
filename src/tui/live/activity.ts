// What each phase is doing now: a fold over the journal.
import type { EventOf, JournalEvent } from "../../journal/events/events.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { oneLine } from "../../text/text.ts";

export interface PhaseActivity {
  key: string;
  kind: EventOf<"phase.started">["kind"];
  state: "running" | "waiting" | "stopped" | EventOf<"phase.settled">["status"];
  startedAt: number;
  /** The time of its latest event. */
  heardAt: number;
  executor?: string;
  attempt: number;
  /** What it does while no tool runs. */
  doing: string;
  /** The calls that have not returned, by id. */
  tools: Map<string, string>;
  /** Whether the worker has the word, rather than the gate or a command. */
  withWorker: boolean;
  facts?: { passed: number; checked: number };
  outcome?: Pick<EventOf<"phase.settled">, "reason" | "verified">;
}

export class Activity {
  /** In the order they began. */
  readonly phases = new Map<string, PhaseActivity>();
  ledger: Ledger | undefined;
  /** The time of the latest event. */
  heardAt = Date.now();

  add(event: JournalEvent, ledger: Ledger): void {
    const takenUp = this.ledger !== ledger && ledger.start.kind !== "conversation";
    this.ledger = ledger;
    this.heardAt = Date.parse(event.ts);
    if (!takenUp && event.type !== "run.rewound") return this.#advance(event);

    // A resumed run begins with the phases that its journal holds.
    this.phases.clear();
    for (const { history } of ledger.phases.values()) for (const earlier of history) this.#advance(earlier);
    for (const phase of this.phases.values()) if (phase.state === "running") phase.state = "stopped";
  }

  clear(): void {
    this.phases.clear();
    this.ledger = undefined;
  }

  /** Text that streams in is a sign of life, though it is no event. */
  hear(key: string): void {
    const phase = this.phases.get(key);
    if (phase) Object.assign(phase, { heardAt: Date.now(), doing: "writing" });
  }

  #advance(event: JournalEvent): void {
    if (!("key" in event)) return;
    const { key } = event;
    const at = Date.parse(event.ts);
    if (event.type === "phase.started") {
      const begun = { state: "running", startedAt: at, heardAt: at, attempt: 0, withWorker: false } as const;
      this.phases.set(key, {
        ...begun,
        key,
        kind: event.kind,
        doing: oneLine(event.summary ?? ""),
        tools: new Map(),
      });
    }
    const phase = this.phases.get(key);
    if (phase) Object.assign(phase, { heardAt: at }, changeOf(phase, event));
  }
}

function changeOf(phase: PhaseActivity, event: JournalEvent): Partial<PhaseActivity> {
  switch (event.type) {
    case "copy.filling":
      return { doing: "making a copy" };
    case "job.sent":
      return { doing: "waiting for a worker" };
    case "job.taken":
      return { doing: `starting on ${oneLine(event.worker)}` };
    case "attempt.started":
      phase.tools.clear();
      return { executor: event.executor, attempt: event.attempt, doing: "working", withWorker: true };
    case "tool.started":
      phase.tools.set(event.id, oneLine(`${event.name} ${event.summary}`));
      return {};
    case "tool.finished":
      phase.tools.delete(event.id);
      return { doing: "thinking" };
    case "attempt.answered":
    case "attempt.stopped":
      phase.tools.clear();
      return { doing: "checking the answer", withWorker: false };
    case "check.started":
      return { doing: `checking: ${oneLine(event.command)}` };
    case "tests.started":
      return { doing: `running the tests (${event.run})` };
    case "attempt.judged": {
      const passed = event.claims.filter(({ status }) => status === "PASS").length;
      return { facts: { passed, checked: event.claims.length } };
    }
    case "pause.requested":
      return { state: "waiting" };
    case "pause.answered":
      return { state: event.decision === "approve" && phase.outcome ? "accepted" : "running" };
    case "phase.stopped":
      return { state: "stopped" };
    case "phase.settled":
      return { state: event.status, outcome: { reason: event.reason, verified: event.verified } };
    default:
      return {};
  }
}
