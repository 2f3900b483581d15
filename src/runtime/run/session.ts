import { randomBytes } from "node:crypto";
import manifest from "../../../package.json" with { type: "json" };
import { agentExecutor } from "../../executors/agent.ts";
import type { AgentOptions } from "../../executors/agent/options.ts";
import { type EventOf, snapshotsIn } from "../../journal/events/events.ts";
import type { Ending } from "../../journal/events/run-events.ts";
import { Journal } from "../../journal/file/journal.ts";
import { runFolder } from "../../journal/file/runs.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { Ledger } from "../../journal/folds/ledger.ts";
import { trustOf } from "../../journal/folds/trust.ts";
import { stateFolder } from "../../paths/project.ts";
import { nestingDepth } from "../../process/environment.ts";
import { UsageError } from "../../text/usage-error.ts";
import { learnSecrets } from "../../verify/secrets/env-files.ts";
import { watchBudget } from "../../workflow/live/budget.ts";
import type { Workflow } from "../../workflow/model.ts";
import { Copies } from "../../workspace/copies/copies.ts";
import { holdCheckout } from "../../workspace/lock.ts";
import { readOrigin } from "../../workspace/repository/origin.ts";
import { snapshotOfCommit } from "../../workspace/repository/task-branch.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { withBrowser } from "../config/browser.ts";
import type { Config } from "../config/config.ts";
import { sandboxSettings } from "../config/sandbox.ts";
import { createExecutors, createRoster, declaredExecutors, type Roster } from "../plan/executors.ts";
import type { Host } from "../plan/host.ts";
import type { Plan } from "../plan/plan.ts";
import { delegationTools } from "./delegation.ts";
import { keepFirstWatch } from "./first-watch.ts";
import type { WiredRun } from "./wired-run.ts";

const DEEPEST_NESTING = 3;

type Start = Pick<
  EventOf<"run.started">,
  "kind" | "cli" | "workflow" | "source" | "inputs" | "overrides" | "budget" | "isolate"
> &
  Pick<Plan, "onto">;

/** Whatever stops a run from opening is found before anything ran. */
async function opening<T>(open: () => Promise<T>): Promise<T> {
  if (nestingDepth() >= DEEPEST_NESTING) {
    throw new UsageError(
      `harness-agent is already nested ${DEEPEST_NESTING} deep in its own runs, which is the limit.`,
    );
  }
  try {
    return await open();
  } catch (error) {
    if (error instanceof UsageError || !(error instanceof Error)) throw error;
    const advice =
      "code" in error ? `Cannot use the state folder ${stateFolder()} (set by HARNESS_HOME): ` : "";
    throw new UsageError(advice + error.message, { cause: error });
  }
}

function claim(workspace: Workspace, id: string): { release(): void } {
  const lock = holdCheckout(workspace, `run ${id} (process ${process.pid})`);
  if ("release" in lock) return lock;
  throw new UsageError(
    `${workspace.root} is being changed by ${lock.heldBy}. Wait for it, or use --isolate.`,
  );
}

/** One process's hold on a run: its journal and, while it writes, the checkout. */
export class Session {
  readonly id: string;
  readonly journal: Journal;
  readonly ledger: Ledger;
  readonly workspace: Workspace;
  readonly #host: Host;
  #checkout: { release(): void } | undefined;
  #copies: Copies | undefined;
  #kept = 0;

  private constructor(journal: Journal, workspace: Workspace, host: Host) {
    this.journal = journal;
    this.ledger = new Ledger(journal.events);
    this.id = this.ledger.start.run;
    this.workspace = workspace;
    this.#host = host;
    keepFirstWatch(workspace, journal.folder, this.ledger.start.tree);
    journal.subscribe((event) => {
      this.ledger.add(event);
      // The announcement of a change to the user's files must outlast a power cut.
      const { changing } = this.ledger.lane(MAIN_LANE);
      if (changing?.seq === event.seq && changing.from !== changing.to && !this.ledger.start.isolate) {
        journal.flush();
      }
      host.onEvent?.(event, this.ledger);
    });
  }

  /** A run that `writes` is refused, and leaves no journal, while another holds the checkout. */
  static begin(
    root: string,
    start: Start,
    host: Host,
    { writes, id = randomBytes(4).toString("hex") }: { writes: boolean; id?: string | undefined },
  ): Promise<Session> {
    return opening(async () => {
      const workspace = await Workspace.open({ root, home: stateFolder() });
      let checkout: { release(): void } | undefined;
      try {
        if (writes) checkout = claim(workspace, id);
        const onto = start.onto && { ...start.onto, branch: start.onto.branch ?? `harness/${id}` };
        const [tree] = await Promise.all([
          onto ? snapshotOfCommit(workspace, onto.commit) : workspace.snapshot(),
          learnSecrets(workspace.root),
        ]);
        const origin = await readOrigin(workspace, tree, start.isolate && !onto);
        const journal = new Journal(runFolder(stateFolder(), id));
        journal.append({
          type: "run.started",
          run: id,
          workspace: root,
          version: manifest.version,
          ...start,
          ...origin,
          onto,
          tree,
        });
        const session = new Session(journal, workspace, host);
        session.#checkout = checkout;
        host.onEvent?.(session.ledger.start, session.ledger);
        return session;
      } catch (error) {
        checkout?.release();
        workspace.close();
        throw error;
      }
    });
  }

  static reopen(
    { folder, start }: { folder: string; start: { workspace: string } },
    host: Host,
  ): Promise<Session> {
    return opening(async () => {
      const workspace = await Workspace.open({ root: start.workspace, home: stateFolder() });
      let journal: Journal | undefined;
      try {
        await learnSecrets(workspace.root);
        journal = new Journal(folder);
        return new Session(journal, workspace, host);
      } catch (error) {
        journal?.close();
        workspace.close();
        throw error;
      }
    });
  }

  hold(): void {
    this.#checkout ??= claim(this.workspace, this.id);
  }

  letGo(): void {
    this.#checkout?.release();
    this.#checkout = undefined;
  }

  /** Joins the run to its executors. */
  wire(
    config: Config,
    declared: Workflow["executors"],
    own: Pick<AgentOptions, "provider" | "bare"> = {},
  ): WiredRun {
    const { id, journal, ledger, workspace } = this;
    const { tools, middleware, approve, onText, person } = this.#host;
    const equipped = withBrowser(config, journal.folder);
    const { model, providers, mcp, fork } = equipped;
    const agent = agentExecutor({
      ...own,
      journal,
      workspace: workspace.root,
      model,
      providers,
      mcp,
      middleware,
      approve,
      onText,
      tools: (turn) => [...(own.bare ? [] : delegationTools(run, turn, approve)), ...(tools?.(turn) ?? [])],
    });
    const roster = (also: Workflow["executors"]): Roster => {
      const all = [
        ...createExecutors(equipped, { ...also, ...declared }, agent),
        ...Object.entries(this.#host.executors ?? {}),
      ];
      return createRoster(new Map(all));
    };
    const run: WiredRun = {
      id,
      journal,
      ledger,
      workspace,
      checkout: { isHeld: () => this.#checkout !== undefined, tryHold: () => this.#tryHold() },
      person,
      fork,
      copies: (this.#copies ??= new Copies({ ...fork, home: workspace, run: id, runFolder: journal.folder })),
      sandbox: sandboxSettings(config, workspace.root, journal.folder),
      config,
      agent,
      executors: roster({}),
      allowance: watchBudget(journal, ledger),
      working: new Map(),
      with: (workflow) => ({ ...run, executors: roster(declaredExecutors(workflow)) }),
    };
    return run;
  }

  #tryHold(): boolean {
    const lock = this.#checkout ?? holdCheckout(this.workspace, `run ${this.id} (process ${process.pid})`);
    if ("release" in lock) this.#checkout = lock;
    return "release" in lock;
  }

  resume(changes: Partial<Pick<Ledger, "overrides" | "budget">> = {}): void {
    const { overrides, budget } = this.ledger;
    this.journal.append({ type: "run.resumed", overrides, budget, ...changes });
  }

  /** No run is accepted while a change of its files is unfinished. */
  settle(wanted: Ending): void {
    const isPremature = wanted.status === "accepted" && this.ledger.lane(MAIN_LANE).changing?.failed;
    const ending: Ending = isPremature ? { status: "interrupted" } : wanted;
    const trust = trustOf(this.ledger, undefined, ending);
    this.journal.append({ type: "run.settled", ...ending, usage: this.ledger.spend.usage, trust });
  }

  /** Makes the run's snapshots outlive `prune` of other runs, and a rewrite of the user's history. */
  async keepSnapshots(): Promise<void> {
    const events = this.journal.events.slice(this.#kept);
    this.#kept += events.length;
    await this.workspace.keep(this.id, events.flatMap(snapshotsIn));
  }

  async close(): Promise<void> {
    try {
      await this.#copies?.close();
      await this.keepSnapshots();
      // A resume makes its copy again, and by then the user may have rewritten their history.
      const { start, ending } = this.ledger;
      if (start.isolate && ending?.status !== "accepted") await this.workspace.stopBorrowing(start.tree);
    } finally {
      this.letGo();
      this.journal.close();
      this.workspace.close();
    }
  }
}
