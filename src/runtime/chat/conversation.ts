// A conversation is a run whose phases are its turns, each a job that may write anywhere and is never undone.
import { randomUUID } from "node:crypto";
import pLimit, { type LimitFunction } from "p-limit";
import { settleNotes } from "../../agent/knowledge/notes.ts";
import type { Compaction } from "../../executors/agent/options.ts";
import { finishChange } from "../../job/files.ts";
import { type Job, JOB_DEFAULTS } from "../../job/job.ts";
import { failed, outcome } from "../../journal/events/outcome.ts";
import type { Ending, Overrides } from "../../journal/events/run-events.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { Ledger, PhaseRecord } from "../../journal/folds/ledger.ts";
import { type PhaseSummary, summarizePhase } from "../../journal/folds/summary.ts";
import { UsageError } from "../../text/usage-error.ts";
import { recorder } from "../../workflow/live/run.ts";
import { liveStage } from "../../workflow/live/stage.ts";
import { Suspension } from "../../workflow/run/stage.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Host } from "../plan/host.ts";
import { checkOverrides, dispatchPhase } from "../plan/plan.ts";
import { whoMayAnswer } from "../plan/readiness.ts";
import type { Session } from "../run/session.ts";
import { type Undone, undoSince, unfinishedUndo } from "../run/undo.ts";
import type { WiredRun } from "../run/wired-run.ts";
import { attachments } from "./attachments.ts";
import { type ConversationOptions, openConversation } from "./open-conversation.ts";
import { recordStop } from "./stopped-turn.ts";
import { testsOfTurn } from "./turn-tests.ts";
import { Turns } from "./turns.ts";

const MOST_QUEUED = 20;
const KILLED = "The harness was killed during this turn.";

export type { ConversationOptions };
export type TurnResult = PhaseSummary & { messageId: string; repeated: boolean };

export function refuseWhenFull(messages: LimitFunction): void {
  if (messages.pendingCount >= MOST_QUEUED) {
    throw new UsageError(`${MOST_QUEUED} messages are waiting already, which is the limit.`);
  }
}

const movedOn = (key: string): UsageError =>
  new UsageError(`The conversation has moved on since you looked, and is at ${key} now.`);

export class ConversationRun {
  readonly #session: Session;
  readonly #run: WiredRun;
  readonly #options: ConversationOptions;
  readonly #queue = pLimit(1);
  readonly #turns: Turns;

  private constructor(session: Session, run: WiredRun, options: ConversationOptions) {
    this.#session = session;
    this.#run = run;
    this.#options = options;
    this.#turns = new Turns(session.ledger);
    session.journal.follow((event) => this.#turns.add(event));
  }

  static async open(options: ConversationOptions, host: Host): Promise<ConversationRun> {
    const { session, run } = await openConversation(options, host);
    const conversation = new ConversationRun(session, run, options);
    try {
      await conversation.#closeKilledTurn();
      return conversation;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  get id(): string {
    return this.#session.id;
  }

  get ledger(): Ledger {
    return this.#session.ledger;
  }

  get journal(): Session["journal"] {
    return this.#session.journal;
  }

  /** Changes the executor or the model from the next turn on. */
  override(overrides: Overrides): void {
    checkOverrides(overrides, this.#run.config, undefined, this.#run.executors.names());
    this.#session.resume({ overrides: { ...this.ledger.overrides, ...overrides } });
  }

  /** Who would take the next turn, or why nobody can. */
  executor(): ReturnType<WiredRun["executors"]["find"]> {
    const { config, executors, workspace } = this.#run;
    const { executor, model } = this.ledger.overrides;
    const names = whoMayAnswer(config, { executor, provider: this.#options.provider });
    const request = { cwd: workspace.root, model };
    return names.length > 1 ? executors.firstReady(names, request) : executors.find(names[0] ?? "", request);
  }

  /** What a turn changed, whether it was accepted, failed or was stopped. */
  async diff(key: string): Promise<string> {
    const { before, after } = summarizePhase(this.ledger, this.#turn(key));
    return before && after && after !== before ? this.#run.workspace.diff(before, after) : "";
  }

  /** Messages are answered in order. One whose id and text have been answered before gets that answer again. */
  async send(
    text: string,
    {
      messageId = randomUUID(),
      signal,
    }: { messageId?: string | undefined; signal?: AbortSignal | undefined } = {},
  ): Promise<TurnResult> {
    if (text.trim() === "") throw new UsageError("The message is empty.");
    refuseWhenFull(this.#queue);
    return this.#queue(() => this.#take(text, messageId, signal));
  }

  /**
   * Asks the last message again. A turn that was cut short goes on from where it stopped, and any other is followed
   * by a new one. `seen` is the key of the turn that the person takes for the last.
   */
  retry({ seen, signal }: { seen?: string; signal?: AbortSignal } = {}): Promise<TurnResult> {
    return this.#queue(() => {
      const { lastMessage: message, latest: turn } = this.#turns;
      if (!message) throw new UsageError("There is no message to try again.");
      if (seen !== undefined && seen !== message.key) throw movedOn(message.key);
      const isOver = turn !== undefined && !this.#turns.canGoOn(turn);
      return this.#take(message.text, isOver ? randomUUID() : message.id, signal);
    });
  }

  /**
   * Takes back the changes of the latest turn that still has any, or finishes an undo that failed. `seen` is the
   * key of the turn that the person takes for that one.
   */
  undo(seen?: string): Promise<Undone> {
    return this.#queue(() => {
      const paths = this.ledger.lane(MAIN_LANE).changing?.failed ? unfinishedUndo(this.#session) : [];
      return this.#holding(async () => {
        const turn = paths.length === 0 && this.#turns.latestChange();
        if (!turn) return { paths };
        if (seen !== undefined && seen !== turn.key) throw movedOn(turn.key);
        const result = await undoSince(this.#session, turn.key, turn);
        // No other event may follow for a long time, and after a kill the undo must not be made again.
        const { changing, tree } = this.ledger.lane(MAIN_LANE);
        if (changing) recorder(this.#run, turn.key)({ type: "files.finished", tree });
        return result;
      });
    });
  }

  /** Has our own agent replace its history with a hand-off. */
  compact(signal: AbortSignal): Promise<Compaction> {
    return this.#queue(async () => {
      const earlier = this.#turns.earlier();
      if (!earlier) return { ok: true, compacted: false };
      if (earlier.executor !== "agent") {
        return { ok: false, message: `${earlier.executor} compacts its conversation by itself.` };
      }
      const key = `compact@${this.journal.events.length}`;
      return this.#run.agent.compact({
        id: earlier.conversation.id,
        key,
        model: this.ledger.overrides.model,
        signal,
        emit: recorder(this.#run, key),
      });
    });
  }

  close(): Promise<void> {
    return this.#queue(async () => {
      try {
        this.#session.settle(this.#ending());
      } finally {
        await this.#session.close();
      }
    });
  }

  #turn(key: string): PhaseRecord {
    const turn = this.ledger.phases.get(key);
    if (!turn) throw new Error(`${key} did not begin.`);
    return turn;
  }

  /** A conversation stands as its latest turn does. */
  #ending(): Ending {
    const turn = this.#turns.latest;
    if (!turn) return { status: "accepted" };
    const { status, reason, message } = summarizePhase(this.ledger, turn);
    if (status === "accepted" || status === "skipped") return { status: "accepted" };
    return { status, reason: reason ?? undefined, message, resetsAt: turn.stop?.resetsAt, phase: turn.key };
  }

  async #closeKilledTurn(): Promise<void> {
    const turn = this.#turns.latest;
    if (!turn || turn.outcome || turn.stop) return;
    const wasKilled =
      turn.history.findLast(({ type }) => type.startsWith("phase."))?.type !== "phase.stopped";
    await recordStop(this.#session, turn, { status: "interrupted", message: wasKilled ? KILLED : undefined });
  }

  async #take(text: string, messageId: string, signal: AbortSignal | undefined): Promise<TurnResult> {
    const earlier = this.#turns.withId(messageId);
    if (earlier && earlier.text !== this.journal.masked(text)) {
      throw new UsageError(`Conflict: the message id ${messageId} was used for another text.`);
    }
    const key = earlier?.key ?? this.#turns.nextKey;
    const repeated = this.ledger.phases.get(key)?.outcome !== undefined;
    if (!repeated) {
      await this.#holding(() => this.#answer(key, text, earlier ? undefined : messageId, signal));
    }
    return { ...summarizePhase(this.ledger, this.#turn(key)), messageId, repeated };
  }

  /** First finishes a change of files that failed, so that nothing is built on half of it. */
  async #holding<T>(work: () => Promise<T>): Promise<T> {
    this.#session.hold();
    try {
      const { changing } = this.ledger.lane(MAIN_LANE);
      if (changing?.failed) {
        await finishChange(
          { workspace: this.#run.workspace, record: recorder(this.#run, changing.key) },
          changing,
        );
      }
      return await work();
    } finally {
      this.#session.letGo();
    }
  }

  /** `messageId` is absent when an unfinished turn is taken up again. */
  async #answer(
    key: string,
    text: string,
    messageId: string | undefined,
    signal = new AbortController().signal,
  ): Promise<void> {
    // As under the hook, a worker that was allowed no network gets none through its tests.
    const network = this.#run.config.sandbox.network === true;
    const run = { ...this.#run, sandbox: { ...this.#run.sandbox, network } };
    const stage = liveStage(run, {
      name: MAIN_LANE,
      isCopy: false,
      workspace: () => Promise.resolve(run.workspace),
    });
    const visit = { key, phase: dispatchPhase(key, "", {}), signal, replaying: false };
    if (messageId !== undefined) {
      const last = this.#turns.latest;
      if (last && !last.outcome) {
        const { message, changed = [] } = last.stop ?? {};
        stage.settle({ ...visit, key: last.key }, outcome("failed", { message, changed }));
      }
      recorder(run, key)({ type: "message.received", id: messageId, text });
    }

    try {
      await stage.perform(visit, async ({ tree }) => {
        const found = await this.executor();
        if (!("executor" in found)) return failed(found.reason === "auth" ? "auth" : "worker", found.message);
        const files = await attachments(run.workspace.disk(), text);
        for (const notice of files.notices) recorder(run, key)({ type: "notice", text: notice });
        return { kind: "job", job: await this.#job(key, text + files.text, found.name, tree) };
      });
    } catch (error) {
      if (!(error instanceof Suspension)) throw error;
      await recordStop(this.#session, this.#turn(key), error.stop);
    }
    settleNotes(run.journal, run.workspace.root, (each) => this.ledger.phases.get(each)?.outcome?.status);
    await this.#session.keepSnapshots();
  }

  async #job(key: string, prompt: string, executor: string, before: Snapshot): Promise<Job> {
    const { system, maxIterations, allow = [], bare } = this.#options;
    const { model, verify = "strict" } = this.ledger.overrides;
    const tests = bare || verify === "off" ? undefined : await testsOfTurn(this.#run, before, allow);
    return {
      ...JOB_DEFAULTS,
      key,
      prompt,
      executors: [executor],
      model,
      system,
      maxTurns: maxIterations,
      allow,
      verify: bare ? "off" : verify,
      scope: { write: ["**"], bounds: [], protect: [] },
      evidence: { facts: 1, cite: [] },
      chat: { earlier: this.#turns.earlier(key), recap: this.#turns.recap(key), tests },
      contextFiles: [],
      constraints: [],
      checks: [],
      mcp: Object.keys(this.#run.config.mcp),
      network: false,
      settings: {},
    };
  }
}
