// Runs a plan, from its start or from wherever its journal ends.
import { settleNotes } from "../../agent/knowledge/notes.ts";
import type { Ending, Overrides } from "../../journal/events/run-events.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { type RunSummary, summarize } from "../../journal/folds/summary.ts";
import { keptAwake } from "../../process/keep-awake.ts";
import { UsageError } from "../../text/usage-error.ts";
import { repositoryOf } from "../../verify/files/discovery.ts";
import { runIsolated } from "../../workflow/live/isolate.ts";
import { mayWrite, mustCommit } from "../../workflow/live/may-write.ts";
import type { Lane } from "../../workflow/live/run.ts";
import { liveStage } from "../../workflow/live/stage.ts";
import { branchLane } from "../../workflow/live/task-branch.ts";
import { leftInFiles } from "../../workflow/live/user-edits.ts";
import type { Budget } from "../../workflow/model.ts";
import { workflowFrame } from "../../workflow/run/frame.ts";
import { type Failure, Suspension } from "../../workflow/run/stage.ts";
import { runPhases } from "../../workflow/run/walk.ts";
import { checkBrowser } from "../config/browser.ts";
import { overlaid } from "../config/overlaid.ts";
import { configuredSettings } from "../config/run-settings.ts";
import { AUTO_ORDER, declaredExecutors } from "../plan/executors.ts";
import type { Fleet, Host } from "../plan/host.ts";
import { checkOverrides, type Plan } from "../plan/plan.ts";
import { notifying } from "./notify.ts";
import { Session } from "./session.ts";

export interface RunOptions {
  overrides?: Overrides | undefined;
  /** Each limit that is given replaces the workflow's. */
  budget?: Budget | undefined;
  isolate?: boolean | undefined;
}

export async function startRun(
  plan: Plan,
  { overrides = {}, budget, ...options }: RunOptions,
  host: Host,
): Promise<RunSummary> {
  const { root, config, kind, workflow, source, inputs, onto } = plan;
  const isolate = options.isolate ?? onto !== undefined;
  checkOverrides(overrides, config, workflow, Object.keys(host.executors ?? {}));
  if (isolate && overrides.inPlace) {
    throw new UsageError("--isolate works in a copy, so it cannot go with --in-place.");
  }
  const need = isolate
    ? "--isolate leaves its result on a branch"
    : workflow.phases.some(mustCommit) && "The workflow commits";
  if (need && repositoryOf(root) === undefined) {
    throw new UsageError(`${need}, and ${root} is in no git repository.`);
  }
  const fleet = await host.findFleet?.(plan, overrides);
  if (!fleet) checkBrowser(config, workflow.phases);

  const start = {
    kind,
    workflow: workflow.name,
    source,
    // A backlog's follow from its source.
    inputs: onto ? {} : inputs,
    onto,
    overrides,
    budget: overlaid(workflow.budget, budget),
    isolate,
  };
  const session = await Session.begin(root, start, host, {
    writes: !isolate && workflow.phases.some(mayWrite),
  });
  try {
    return await carryOut(session, plan, host, fleet);
  } finally {
    await session.close();
  }
}

/** A backlog runs with nobody watching. */
export function carryOut(
  session: Session,
  plan: Plan,
  host: Host,
  fleet: Fleet | undefined,
): Promise<RunSummary> {
  const work = (): Promise<RunSummary> => walkToEnd(session, plan, host, fleet);
  if (plan.kind !== "backlog") return work();
  return keptAwake(() => notifying(session, { command: plan.config.notify, warn: host.warn }, work));
}

async function walkToEnd(
  session: Session,
  plan: Plan,
  host: Host,
  fleet: Fleet | undefined,
): Promise<RunSummary> {
  const { id, journal, ledger, workspace } = session;
  const { config, workflow, protect } = plan;
  const executors = declaredExecutors(workflow);
  const remote = fleet?.({ id, ledger, workspace, executors });
  const run = { ...session.wire(config, executors), away: remote?.runJob };
  const signal = host.signal ?? new AbortController().signal;

  const { onto, isolate } = ledger.start;

  /** Through a night, a usage limit hands the work to the next executor that `auto` could have chosen. */
  async function withFallbacks(executor: string): Promise<string> {
    if (!onto || executor !== "auto") return executor;
    if (remote) return "auto,codex";
    const ready = await run.executors.allReady(AUTO_ORDER, { cwd: workspace.root });
    // The built-in agent bills an API key, which someone who works on a subscription has not asked for.
    return ready.filter((name, at) => name !== "agent" || at === 0).join(",") || executor;
  }

  async function walk(lane: Lane): Promise<Failure | undefined> {
    const { overrides } = ledger;
    const settings = {
      ...configuredSettings(config, workspace.root, journal.folder),
      overrides: { ...overrides, executor: overrides.executor && (await withFallbacks(overrides.executor)) },
      executor: overrides.executor ?? (await withFallbacks(host.defaultExecutor ?? config.executor)),
      protect,
    };
    const cursor = { tree: ledger.start.tree };
    const frame = {
      stage: liveStage(run, lane),
      settings,
      prefix: "",
      cursor,
      bounds: [],
      signal,
      replaying: false,
    };
    return runPhases(workflow.phases, workflowFrame(frame, plan.inputs, workflow.file));
  }

  let ending: Ending;
  try {
    const own = { name: MAIN_LANE, isCopy: false, workspace: () => Promise.resolve(workspace) };
    const { failure, ...result } =
      isolate && !onto
        ? await runIsolated(run, signal, walk)
        : { failure: await walk(onto ? branchLane(run, onto.branch) : own) };
    ending = failure
      ? {
          status: "failed",
          reason: failure.reason,
          message: failure.message,
          phase: failure.key,
          changed: await leftInFiles(run),
        }
      : { status: "accepted", ...result };
  } catch (error) {
    if (!(error instanceof Suspension)) throw error;
    ending = { ...error.stop, phase: error.key };
  } finally {
    const text = await remote?.close();
    if (text) journal.append({ type: "notice", key: [...ledger.phases.keys()].at(-1) ?? "", text });
  }

  settleNotes(journal, workspace.root, (key) => ledger.phases.get(key)?.outcome?.status);
  session.settle(ending);
  return summarize(ledger, journal.path);
}
