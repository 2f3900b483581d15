import { RECEIPT_VERSION } from "../../verify/input/receipt.ts";
import type { EventOf, JournalEvent } from "../events/events.ts";
import type { RunState } from "../file/runs.ts";
import { type Attempt, Attempts, attemptSchema, checkResultOf, totalUsage } from "./attempts.ts";
import { MAIN_LANE } from "./lanes.ts";
import { Ledger, type PhaseRecord } from "./ledger.ts";
import type { PhaseReceipt, Receipt } from "./receipt.ts";
import { summarizePhase } from "./summary.ts";
import { tasksOf } from "./tasks.ts";
import { trustOf } from "./trust.ts";

/** All of a receipt but its standing claims, which take the snapshots to tell. */
export type Account = Omit<Receipt, "facts" | "absent" | "earlier">;

/** Without the approvals that were refused, because things had changed since the request. */
function answersThatCount(history: readonly JournalEvent[]): EventOf<"pause.answered">[] {
  const events = history.filter(({ type }) => type.startsWith("pause."));
  return events.flatMap((event, index) => {
    const next = events[index + 1];
    return event.type !== "pause.answered" || (next?.type === "pause.requested" && next.refusal) ? [] : event;
  });
}

/** Takes a journal's events in order, and can give an account at any point. */
export class Bookkeeper {
  readonly ledger: Ledger;
  readonly attempts = new Attempts();
  /** The working time at each event, by `seq`. */
  readonly #times: number[] = [];

  constructor(events: readonly JournalEvent[]) {
    this.ledger = new Ledger(events);
    for (const event of events) this.#time(event);
  }

  add(event: JournalEvent): void {
    this.ledger.add(event);
    this.#time(event);
  }

  /** Each phase's attempts, without those that `resume --from` or a conflict made void. */
  attemptsByPhase(): Map<string, Attempt[]> {
    const byPhase = new Map([...this.ledger.phases.keys()].map((key): [string, Attempt[]] => [key, []]));
    for (const attempt of this.attempts.all) {
      const began = this.ledger.phases.get(attempt.key)?.history[0]?.seq ?? Infinity;
      if (attempt.seq > began) byPhase.get(attempt.key)?.push(attempt);
    }
    return byPhase;
  }

  /** Whether the phase is being worked on now, in a run whose state is `run`. */
  isRunning(key: string, run: RunState): boolean {
    const phase = this.ledger.phases.get(key);
    return (
      (run === "running" || run === "open") &&
      phase !== undefined &&
      !phase.outcome &&
      !phase.stop &&
      phase.history.at(-1)?.type !== "phase.stopped"
    );
  }

  account(status: RunState): Account {
    const { start, ending, spend, phases } = this.ledger;
    const { task } = start.inputs;
    const attempts = this.attemptsByPhase();
    return {
      receipt: RECEIPT_VERSION,
      run: start.run,
      workflow: start.workflow,
      task: typeof task === "string" ? task : null,
      version: start.version,
      status,
      reason: ending?.reason ?? null,
      message: ending?.message,
      trust: trustOf(this.ledger),
      branch: start.onto?.branch ?? ending?.branch,
      started: start.ts,
      elapsedMs: spend.elapsedMs,
      usage: spend.usage,
      knownUsd: spend.knownUsd,
      before: start.tree,
      after: this.ledger.lane(MAIN_LANE).tree,
      phases: [...phases.values()].map((each) => this.#phase(each, attempts.get(each.key) ?? [], status)),
      ...(this.ledger.queue.size > 0 && { tasks: tasksOf(this.ledger) }),
    };
  }

  #time(event: JournalEvent): void {
    this.attempts.add(event);
    this.#times[event.seq] = this.attempts.nowMs;
  }

  #phase(record: PhaseRecord, attempts: Attempt[], run: RunState): PhaseReceipt {
    const { history, outcome, before } = record;
    const { key, kind, status, reason, message, verified, trust, exitCode, changed, after } = summarizePhase(
      this.ledger,
      record,
    );
    const settled = outcome && history.findLast(({ type }) => type === "phase.settled");

    const startMs = this.#times[history[0]?.seq ?? 0] ?? 0;
    const endMs = this.#times[settled?.seq ?? this.#times.length - 1] ?? startMs;
    return {
      key,
      kind,
      status: this.isRunning(key, run) ? (run === "open" ? run : "running") : status,
      reason,
      message,
      verified,
      trust,
      command: history.findLast((event) => event.type === "phase.started")?.summary,
      exitCode,
      confined: history.findLast((event) => event.type === "job.started")?.confined,
      executor: attempts.at(-1)?.executor ?? null,
      model: attempts.at(-1)?.model ?? null,
      attempts: attempts.map((attempt) => attemptSchema.parse(attempt)),
      changed,
      checks:
        kind === "job" ? [] : history.filter((event) => event.type === "check.finished").map(checkResultOf),
      proof: kind === "job" ? undefined : history.findLast((event) => event.type === "proof.finished")?.proof,
      approvals: answersThatCount(history).map(({ decision, text, by, ts }) => ({
        decision,
        text,
        by,
        at: ts,
      })),
      before,
      after,
      usage: totalUsage(attempts),
      startMs,
      elapsedMs: endMs - startMs,
    };
  }
}
