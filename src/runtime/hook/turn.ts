// One turn of the user's own agent, in the events with which the gate records a job.
import { applyChange, changedPaths } from "../../job/files.ts";
import type { KeyedEvent } from "../../journal/events/events.ts";
import { outcome, type Outcome } from "../../journal/events/outcome.ts";
import type { Proof } from "../../journal/events/proof.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Session } from "../run/session.ts";
import { baseAfterCheckout } from "./checked-out.ts";
import type { HookEvent, PromptEvent } from "./event.ts";
import { type Shared, sharedWithOthers } from "./neighbours.ts";
import { baseAfterPops } from "./stashes.ts";
import { attemptStarted, jobStarted, type Terms, turnBegan } from "./turn-events.ts";
import { readTurnStart, type TurnStart } from "./turn-start.ts";

type Of<Type> = Extract<KeyedEvent, { type: Type }>;

export class Turn {
  readonly session: Session;
  readonly phase: PhaseRecord;

  private constructor(session: Session, phase: PhaseRecord) {
    this.session = session;
    this.phase = phase;
  }

  static latest(session: Session): Turn | undefined {
    const phase = [...session.ledger.phases.values()].at(-1);
    return phase && new Turn(session, phase);
  }

  /** `base` is where its proof starts, if an earlier turn left changes that were never proved. */
  static begin(
    session: Session,
    event: PromptEvent,
    trees: { before: Snapshot; base: Snapshot | undefined; head: string | null },
  ): void {
    const { journal, ledger } = session;
    const key = `turn#${ledger.phases.size + 1}`;
    if (ledger.phases.size > 0) session.resume();
    const events = turnBegan(event, { ...trees, last: ledger.lane(MAIN_LANE).tree });
    for (const each of events) journal.append({ ...each, key });
  }

  /** The program's own id for it. */
  get id(): string | undefined {
    return this.session.journal.events.findLast((event) => event.type === "message.received")?.id;
  }

  get before(): Snapshot {
    return this.phase.before;
  }

  /** What its proof compares the files with. */
  get base(): Snapshot {
    return this.all("hook.moved").at(-1)?.base ?? this.firstBase;
  }

  /** That, before any commit was checked out or pulled. */
  get firstBase(): Snapshot {
    return this.all("job.started")[0]?.base ?? this.before;
  }

  /** Whether it has an earlier turn's changes to prove too. */
  get continuesEarlier(): boolean {
    return this.firstBase !== this.before;
  }

  /** The commit that was checked out when it began. */
  get head(): string | null {
    return this.all("job.started")[0]?.head ?? null;
  }

  get start(): TurnStart {
    const start = readTurnStart(this.session.journal.folder);
    if (!start) throw new Error("The record of the turn's start is gone.");
    return start;
  }

  /** The number of the latest attempt. */
  get attempt(): number {
    return this.all("attempt.started").length;
  }

  all<Type extends KeyedEvent["type"]>(type: Type): Of<Type>[] {
    return this.phase.history.filter((event) => event.type === type) as KeyedEvent[] as Of<Type>[];
  }

  proofOf(tree: Snapshot): Proof | undefined {
    return this.all("proof.finished").findLast(({ to }) => to === tree)?.proof;
  }

  readonly record = (event: KeyedEvent): void =>
    this.session.journal.append({ ...event, key: this.phase.key });

  recordTerms(terms: Terms): void {
    this.record(jobStarted(this.before, terms));
  }

  beginAttempt(event: HookEvent, prompt: string): void {
    this.record(attemptStarted(event, this.attempt + 1, prompt));
  }

  /** For a turn that went on after its end was recorded, as when another hook held it back. */
  reopen(event: HookEvent): void {
    if (this.session.ledger.ending || this.session.ledger.undone) this.session.resume();
    if (this.phase.outcome) this.record({ type: "phase.started", kind: "job", before: this.before });
    if (!this.phase.turn) this.beginAttempt(event, "");
  }

  /** Keeps what a pull, a checkout or an older stash brought out of its proof, and out of `undo`. */
  async setAsideCheckedOut(tree: Snapshot): Promise<void> {
    const { workspace, ledger } = this.session;
    const { time, stashes = [] } = this.start;
    const moved = await baseAfterCheckout(workspace, { base: this.firstBase, head: this.head, time }, tree);
    const base = await baseAfterPops(workspace, stashes, { base: moved, tree });
    if (base === this.base) return;
    const from = ledger.lane(MAIN_LANE).tree;
    const { tree: to } = await applyChange(workspace, { from: this.base, to: base }, from, "change");
    this.record({ type: "files.edited", from, to });
    this.record({ type: "hook.moved", base });
  }

  /** Keeps what may be another conversation's work out of this one's, so that `undo` leaves it alone. */
  async setAsideShared(tree: Snapshot): Promise<Shared | undefined> {
    const { workspace, ledger } = this.session;
    const changed = await changedPaths(workspace, this.base, tree);
    const shared =
      changed.length > 0 ? await sharedWithOthers(this.session, this.start, tree, changed) : undefined;
    if (!shared) return undefined;
    const from = ledger.lane(MAIN_LANE).tree;
    const to = await workspace.overlay(from, tree, shared.paths);
    if (from !== to) this.record({ type: "files.edited", from, to });
    this.record({ type: "hook.shared", ...shared });
    return shared;
  }

  async settleStopped(message: string, after: Snapshot): Promise<void> {
    const { before } = this;
    const changed = await changedPaths(this.session.workspace, before, after);
    this.record({ type: "turn.stopped", status: "interrupted", message, changed, before, after });
    await this.settle(outcome("failed", { message, verified: false }), after);
  }

  async settle(result: Outcome, after: Snapshot): Promise<void> {
    const { session, before, attempt: attempts } = this;
    const changed = await changedPaths(session.workspace, before, after);
    const executor = session.ledger.start.cli;
    this.record({ type: "phase.settled", ...result, attempts, executor, changed, before, after });
    const { status, reason, message } = this.phase.stop ?? result;
    session.settle(
      status === "accepted" || status === "skipped"
        ? { status: "accepted" }
        : { status, reason, message, phase: this.phase.key },
    );
  }
}
