import type { StoredFact } from "../../journal/events/outcome.ts";
import type { Overrides } from "../../journal/events/run-events.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { workspaceRoot } from "../../paths/project.ts";
import { UsageError } from "../../text/usage-error.ts";
import { loadConfig } from "../config/config.ts";
import type { Host } from "../plan/host.ts";
import { checkOverrides } from "../plan/plan.ts";
import { type Readiness, readinessOf, whoMayAnswer } from "../plan/readiness.ts";
import { diffOfRun } from "../records/diff.ts";
import { findRun } from "../records/find-run.ts";
import type { RunOptions } from "../run/run.ts";
import type { Undone } from "../run/undo.ts";
import { undoRun } from "../undo/undo-run.ts";
import { type ConversationOptions, ConversationRun, type TurnResult } from "./conversation.ts";

/** What changed files, as far as `undo` needs to know. */
const A_TURN = Symbol("a turn");

/**
 * What a person has going in the REPL: a conversation, and the runs that they started beside it. The
 * conversation begins with its first message, so looking around leaves no journal and needs no executor.
 */
export class ReplState {
  readonly root: string;
  conversation: ConversationRun | undefined;
  readonly runs = new Map<string, Ledger>();
  readonly #options: ConversationOptions;
  readonly #host: Host;
  #overrides: Overrides;
  #changes: (string | typeof A_TURN)[] = [];
  /** A turn that is taken up again is still one change. */
  #lastChangingTurn: string | undefined;

  private constructor(options: ConversationOptions, host: Host) {
    this.root = workspaceRoot(options.workspace);
    this.#options = { ...options, session: undefined, latest: false };
    this.#overrides = options.overrides ?? {};
    this.#host = host;
  }

  /** `host` serves the conversation. Throws a `UsageError` for a wrong flag or configuration. */
  static async open(options: ConversationOptions, host: Host): Promise<ReplState> {
    const state = new ReplState(options, host);
    checkOverrides(state.overrides, loadConfig(state.root), undefined, []);
    if (options.latest || options.session !== undefined) {
      state.conversation = await ConversationRun.open(options, host);
    }
    return state;
  }

  get overrides(): Overrides {
    return this.conversation?.ledger.overrides ?? this.#overrides;
  }

  /** A run that is started here follows the same choices. `auto` leaves a workflow its own executors. */
  get runOptions(): RunOptions {
    const { executor, ...overrides } = this.overrides;
    return { overrides: executor === "auto" ? overrides : this.overrides, budget: this.#options.budget };
  }

  /** Who would take the next turn; or, if nobody can, why each cannot. */
  async readiness(): Promise<Readiness[]> {
    const config = loadConfig(this.root);
    const wish = { ...this.overrides, cwd: this.root, provider: this.#options.provider };
    const unready: Readiness[] = [];
    for (const name of whoMayAnswer(config, wish)) {
      const readiness = await readinessOf(name, config, wish);
      if (!("problem" in readiness)) return [readiness];
      unready.push(readiness);
    }
    return unready;
  }

  /** A model's name means nothing to another executor, so a change of executor drops it. */
  choose(choice: { executor: string } | { model: string | undefined }): void {
    const overrides = { ...this.overrides, model: undefined, ...choice };
    checkOverrides(overrides, loadConfig(this.root), undefined, []);
    this.conversation?.override(overrides);
    this.#overrides = overrides;
  }

  /** Without `text`, the last message is asked again. */
  async send(
    text: string | undefined,
    signal: AbortSignal,
  ): Promise<{ turn: TurnResult; diff: string; conversation: ConversationRun }> {
    if (text === undefined && !this.conversation) throw new UsageError("There is no message to try again.");
    const conversation = (this.conversation ??= await this.#open(undefined));
    const turn = await (text === undefined
      ? conversation.retry({ signal })
      : conversation.send(text, { signal }));
    const diff = await conversation.diff(turn.key);
    if (diff !== "" && turn.key !== this.#lastChangingTurn) this.#changes.push(A_TURN);
    if (diff !== "") this.#lastChangingTurn = turn.key;
    return { turn, diff, conversation };
  }

  /** Takes note of a run that was started or resumed from here. */
  keep(ledger: Ledger): void {
    const { run, isolate, tree } = ledger.start;
    this.runs.set(run, ledger);
    this.#changes = this.#changes.filter((each) => each !== run);
    if (!isolate && ledger.lane(MAIN_LANE).tree !== tree) this.#changes.push(run);
  }

  /** Those that were true when they were stated, in the conversation and in the runs. */
  facts(): StoredFact[] {
    return [this.conversation?.ledger, ...this.runs.values()]
      .flatMap((ledger) => [...(ledger?.phases.values() ?? [])])
      .flatMap(({ outcome }) => (outcome?.status === "accepted" ? outcome.facts : []));
  }

  /** What the conversation has changed, and then each run. */
  async diff(): Promise<string> {
    const ids = [...(this.conversation ? [this.conversation.id] : []), ...this.runs.keys()];
    const patches = await Promise.all(ids.map((id) => diffOfRun(findRun(id, this.root), {})));
    return patches.join("");
  }

  /** Takes back a run, or else the latest turn or run that changed files. */
  async undo(reference: string | undefined, host: Host): Promise<Undone> {
    const target =
      reference === undefined ? (this.#changes.at(-1) ?? A_TURN) : findRun(reference, this.root).id;
    const undone = await (target === A_TURN
      ? this.conversation?.undo()
      : undoRun(findRun(target, this.root), host));
    const at = this.#changes.lastIndexOf(target);
    if (undone && "paths" in undone && at !== -1) this.#changes.splice(at, 1);
    return undone ?? { paths: [] };
  }

  /** Leaves the conversation for an earlier one, or for a new one. If that fails, nothing has changed. */
  async turnTo(session: string | undefined): Promise<void> {
    if (session !== undefined && session === this.conversation?.id) return;
    const next = session === undefined ? undefined : await this.#open(session);
    await this.close();
    this.conversation = next;
    this.runs.clear();
    this.#changes = [];
    this.#lastChangingTurn = undefined;
  }

  async close(): Promise<void> {
    await this.conversation?.close();
  }

  #open(session: string | undefined): Promise<ConversationRun> {
    return ConversationRun.open({ ...this.#options, session, overrides: this.#overrides }, this.#host);
  }
}
