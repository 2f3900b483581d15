import { type EventOf, type JournalEvent, snapshotsIn } from "../events/events.ts";
import { couldNotRun, type Outcome, outcomeSchema } from "../events/outcome.ts";
import type { Ending, Overrides } from "../events/run-events.ts";
import { KeyMap, keysAround } from "./key-map.ts";
import { advanceLane, goOn, type LaneRecord, MAIN_LANE, newLane } from "./lanes.ts";
import { Queue, type QueuedItem } from "./queue.ts";
import { Spend } from "./spend.ts";

export interface PhaseRecord {
  readonly key: string;
  readonly kind: EventOf<"phase.started">["kind"];
  readonly lane: string;
  /** The files when it first began. */
  readonly before: string;
  /** Its own events, from which the gate takes a job up again. */
  readonly history: JournalEvent[];
  outcome?: Outcome | undefined;
  /** It is a conversation's turn that was cut short, and has not been taken up again. */
  stop?: EventOf<"turn.stopped"> | undefined;
  /** It failed, so did the run, and the run has been resumed since. */
  retry: boolean;
  /** It is a command that could not be run and that ended the run, which has been resumed since. */
  stoppedRun?: boolean;
  /** The latest question or request for approval since it began. */
  pause?: { request: EventOf<"pause.requested">; answer?: EventOf<"pause.answered"> } | undefined;
  /** A turn began and has not ended. In a run that is not live, the harness was killed during it. */
  turn?: EventOf<"attempt.started"> | undefined;
  /** The id under which it was sent to a remote worker, until it is back. */
  away?: string | undefined;
  /** It is at work in a copy of its own. */
  inCopy?: boolean;
}

export interface ItemRecord extends LaneRecord {
  /** For each of its snapshots from before it was last moved, the base that it had then. */
  readonly bases: Map<string, string>;
  /** The files that the merge of its group led to, once it has been part of one. */
  merged?: string | undefined;
  conflicts?: string[] | undefined;
  /** It conflicted, the run failed, and the run has been resumed since. */
  retry: boolean;
}

/** Whether `key` is `outer`, or names a round, an item or a phase inside it. */
export const isWithin = (key: string, outer: string): boolean =>
  key === outer || key.startsWith(`${outer}/`) || key.startsWith(`${outer}#`);

/** Where a run stands: a fold over its journal, the same for a live run and one that is read back. */
export class Ledger {
  readonly start: EventOf<"run.started">;
  readonly spend = new Spend();
  /** In the order they began. */
  readonly phases = new KeyMap<PhaseRecord>();
  readonly items = new KeyMap<ItemRecord>();
  /** Those items that land one by one, from before they begin. */
  readonly queue = new Queue();
  /** For a backlog: the commit of each snapshot that its branch has been at. */
  readonly commits = new Map<string, string>();
  /** Each snapshot of the run, with the `seq` up to which it holds the user's edits. */
  readonly snapshots = new Map<string, number>();
  overrides: Overrides;
  budget: EventOf<"run.started">["budget"];
  /** Absent while it runs, and after it was killed. */
  ending: Ending | undefined;
  undone = false;
  /** Of the last event. */
  seq = 0;
  /** A commit that was about to reach a backlog's branch, and is not known to have. */
  committing: EventOf<"item.committing"> | undefined;
  /** The branch that the run works on. Absent outside a repository, and in journals that do not say. */
  branch: string | undefined;

  readonly #main: LaneRecord;
  /** The `seq` at which the whole run was last undone. */
  #undoneAt = 0;

  constructor(events: readonly JournalEvent[]) {
    const [start] = events;
    if (start?.type !== "run.started") throw new Error("A ledger needs a journal that has begun.");
    this.start = start;
    this.overrides = start.overrides;
    this.budget = start.budget;
    this.branch = start.branch;
    this.#main = newLane(start.tree);
    this.snapshots.set(start.tree, start.seq);
    if (start.onto) this.commits.set(start.tree, start.onto.commit);
    for (const event of events) this.add(event);
  }

  /** A lane that is no parallel item's shares the run's own files. */
  lane(name: string): LaneRecord {
    return this.items.get(name) ?? this.#main;
  }

  /** A phase and those inside it. */
  within(key: string): PhaseRecord[] {
    return this.phases.within(key).map(([, phase]) => phase);
  }

  /** Whether it has been undone since it began, by itself or with the whole run. */
  hasSeenUndo({ history }: PhaseRecord): boolean {
    const byItself = history.some((event) => event.type === "files.changing" && event.cause === "undo");
    return byItself || (history[0]?.seq ?? 0) < this.#undoneAt;
  }

  /** The files on which one of a lane's snapshots was made. */
  baseOf(lane: string, snapshot: string): string {
    const { base, tree } = this.lane(lane);
    return snapshot === tree ? base : (this.items.get(lane)?.bases.get(snapshot) ?? base);
  }

  add(event: JournalEvent): void {
    this.seq = event.seq;
    for (const item of this.queue.reopenedBy(event)) this.#reopen(item);
    this.spend.add(event);
    this.queue.add(event);
    switch (event.type) {
      case "run.started":
      case "run.recovering":
      case "items.queued":
      case "item.stopped":
      case "item.reopened":
        return;
      case "run.resumed":
        return this.#resume(event);
      case "run.rewound":
        return this.#forgetFrom(event.phase);
      case "run.settled":
        this.ending = event;
        goOn(this.#main);
        return;
      case "run.undone":
        this.undone = true;
        this.#undoneAt = event.seq;
        goOn(this.#main);
        return;
      case "branch.switched":
        this.branch = event.branch;
        return;
      case "item.started":
        if (this.items.has(event.item)) this.#forgetItem(event.item);
        this.items.set(event.item, { ...newLane(event.base), retry: false, bases: new Map() });
        return;
      case "item.moved":
        return this.#move(event);
      case "item.returned":
        this.#move(event);
        this.#goBackTo(event.key, event.item);
        return this.#advance(event);
      case "item.committing":
        this.committing = event;
        return;
      case "branch.moved":
        this.commits.set(event.tree, event.commit);
        this.snapshots.set(event.tree, event.seq);
        return advanceLane(this.#main, event, false);
      case "items.merged":
        if (event.commit) this.commits.set(event.to, event.commit);
        this.committing = undefined;
        for (const item of event.landed) Object.assign(this.items.get(item) ?? {}, { merged: event.to });
        for (const { item, paths } of event.conflicts) {
          Object.assign(this.items.get(item) ?? {}, { merged: event.to, conflicts: paths });
        }
        return this.#advance(event);
      case "phase.started": {
        const { key, kind, before, lane = MAIN_LANE } = event;
        if (!this.phases.has(key)) {
          this.phases.set(key, { key, kind, lane, before, history: [], retry: false });
        }
        return this.#advance(event);
      }
      default:
        return this.#advance(event);
    }
  }

  #advance(event: JournalEvent & { key: string }): void {
    const phase = this.phases.get(event.key);
    const lane = this.lane(
      event.type === "files.edited" ? (event.lane ?? MAIN_LANE) : (phase?.lane ?? MAIN_LANE),
    );
    const isAway = phase?.inCopy || phase?.away !== undefined;
    const ofCopy = isAway && !["files.edited", "job.returned"].includes(event.type);
    if (!ofCopy) advanceLane(lane, event, phase?.turn?.canWrite === false);
    if (lane === this.#main) this.snapshots.set(lane.tree, event.seq);
    else if (!this.snapshots.has(lane.tree)) {
      this.snapshots.set(lane.tree, this.snapshots.get(lane.base) ?? 0);
    }
    const before = event.type === "job.started" || event.type === "phase.settled" ? event.before : undefined;
    if (before && !this.snapshots.has(before)) this.snapshots.set(before, event.seq);
    if (phase) advancePhase(phase, event);
  }

  #resume(event: EventOf<"run.resumed">): void {
    this.overrides = event.overrides;
    this.budget = event.budget;
    if (this.ending?.status === "failed") {
      for (const phase of this.phases.values()) phase.retry = phase.outcome?.status === "failed";
      const last = this.phases.get(this.ending.phase ?? "");
      if (last?.outcome) last.stoppedRun = couldNotRun(last.outcome);
      for (const item of this.items.values()) item.retry = item.conflicts !== undefined;
    }
    this.ending = undefined;
    // Only a conversation goes on after an undo, and its later turns can be undone in their turn.
    this.undone = false;
  }

  #move(event: EventOf<"item.moved" | "item.returned">): void {
    const { item, base, tree } = event;
    const record = this.items.get(item);
    if (!record) return;
    // A landing speaks of files that lie on later bases.
    const phases = this.within(item).filter(({ kind }) => kind !== "land");
    for (const snapshot of phases.flatMap(({ history }) => history.flatMap(snapshotsIn))) {
      if (!record.bases.has(snapshot)) record.bases.set(snapshot, record.base);
    }
    for (const snapshot of snapshotsIn(event)) record.bases.set(snapshot, base);
    this.snapshots.set(tree, this.snapshots.get(base) ?? 0);
    Object.assign(record, { base, tree });
  }

  /** Reopens one of an item's jobs and the groups around it, and forgets the phases that began after it. */
  #goBackTo(job: string, item: string): void {
    const phases = this.within(item);
    for (const phase of phases.slice(phases.findIndex(({ key }) => key === job))) {
      if (!isWithin(phase.key, job)) this.#forgetItem(phase.key);
    }
    for (const phase of phases.filter(({ key }) => isWithin(job, key))) {
      phase.outcome = undefined;
      phase.pause = undefined;
    }
  }

  /** An item goes on at the phase that failed. One with nothing to go on from begins anew. */
  #reopen({ key: item, stop }: QueuedItem): void {
    const { status, reason, phase: key = "" } = stop ?? {};
    const around = keysAround(item).flatMap((outer) => this.phases.get(outer) ?? []);
    for (const phase of [...around, ...this.within(item)]) phase.retry = phase.outcome?.status === "failed";
    const last = this.phases.get(key);
    const isRefused = last?.kind === "land" && reason !== "command";
    if (status === "unchanged" || isRefused || this.items.get(item)?.conflicts) return this.#forgetItem(item);
    if (last?.outcome) last.stoppedRun = couldNotRun(last.outcome);
  }

  #forgetItem(item: string): void {
    for (const records of [this.phases, this.items]) {
      for (const [key] of records.within(item)) records.delete(key);
    }
    for (const [key] of this.queue.within(item)) if (key !== item) this.queue.delete(key);
  }

  /** Forgets a phase and everything that began after it, and reopens the groups around them. */
  #forgetFrom(from: string): void {
    const keys = [...this.phases.keys()];
    const forgotten = keys.slice(keys.indexOf(from));
    for (const key of forgotten) this.phases.delete(key);
    const reopened = new Set(forgotten.flatMap(keysAround));
    const used = new Set<string>();
    for (const phase of this.phases.values()) {
      used.add(phase.lane);
      if (reopened.has(phase.key)) {
        phase.outcome = undefined;
        phase.pause = undefined;
      }
    }
    for (const key of this.items.keys()) if (!used.has(key)) this.items.delete(key);
    for (const { key, group } of this.queue.values()) if (!this.phases.has(group)) this.queue.delete(key);
  }
}

function advancePhase(phase: PhaseRecord, event: JournalEvent): void {
  phase.history.push(event);
  switch (event.type) {
    case "phase.started":
      phase.outcome = undefined;
      phase.stop = undefined;
      phase.retry = false;
      phase.stoppedRun = false;
      // An answer that came with a resume is for the phase that now begins again.
      if (phase.pause?.request.reason !== "question") phase.pause = undefined;
      break;
    case "phase.settled":
      phase.outcome = outcomeSchema.parse(event);
      if (phase.pause?.request.reason === "question") phase.pause = undefined;
      break;
    case "turn.stopped":
      phase.stop = event;
      break;
    case "job.sent":
      phase.away = event.id;
      break;
    case "job.copied":
      phase.inCopy = true;
      break;
    case "job.returned":
      phase.away = undefined;
      phase.inCopy = false;
      break;
    case "attempt.started":
      phase.turn = event;
      break;
    case "attempt.answered":
    case "attempt.stopped":
      phase.turn = undefined;
      break;
    case "pause.requested":
      phase.pause = { request: event };
      break;
    case "pause.answered":
      if (phase.pause) phase.pause.answer = event;
      break;
    default:
  }
  if (phase.outcome?.verifiedIfApproved) {
    const { decision, by } = phase.pause?.answer ?? {};
    phase.outcome.verified = decision === "approve" && by === "person";
  }
}
