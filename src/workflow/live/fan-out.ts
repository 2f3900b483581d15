// Runs the items of a parallel group: in forks if any of them may write, and else side by side.
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { GroupPhase, Phase } from "../model.ts";
import type { Failure, Gathered, Item, Stage, Visit } from "../run/stage.ts";
import { ForkError, forkPool, type ForkPool } from "./fork-pool.ts";
import { inTurns } from "./in-turns.ts";
import { mayWrite } from "./may-write.ts";
import { conflictOf, mergeItems } from "./merge.ts";
import { currentFiles, type Lane, type LiveRun, recorder } from "./run.ts";

interface Fan {
  run: LiveRun;
  lane: Lane;
  visit: Visit<GroupPhase>;
  stageOf(lane: Lane): Stage;
}

/** Whether the phases need files on this machine, even when their jobs run on another. */
function needDisk(phases: readonly Phase[]): boolean {
  return phases.some((phase) => {
    if (phase.kind === "group") return Boolean(phase.parallel) || needDisk(phase.phases);
    return phase.kind === "use"
      ? needDisk(phase.workflow.phases)
      : phase.kind !== "job" && phase.kind !== "ask";
  });
}

const isDiskless = ({ run, visit }: Fan): boolean => run.away !== undefined && !needDisk(visit.phase.phases);

export async function fanOut(fan: Fan, items: Item[], width: number): Promise<Gathered> {
  const { run, lane, visit } = fan;
  const start = visit.replaying ? run.ledger.lane(lane.name).tree : await currentFiles(run, lane, visit.key);
  if (!mayWrite(visit.phase)) {
    const stage = fan.stageOf({
      ...lane,
      shared: lane.shared ?? { tree: Promise.resolve(start), watchers: 0 },
    });
    const failures = await inTurns(items, width, visit.signal, (item, signal) =>
      item.run(stage, start, signal),
    );
    return { failures, failure: failures.find(Boolean) };
  }

  const mergedTo = (key: string): Snapshot | undefined => run.ledger.items.get(key)?.merged;
  const keys = items.map(({ key }) => key);
  const open = new Set(visit.replaying ? [] : keys.filter((key) => !mergedTo(key) || runsAgain(fan, key)));
  const pool = forkPool(run, lane.workspace, {
    count: isDiskless(fan) ? 1 : Math.min(width, open.size),
    start,
    signal: visit.signal,
  });
  try {
    const own = await inTurns(items, width, visit.signal, (item, signal) =>
      runItem(fan, pool, item, start, signal),
    );
    const accepted = keys.filter((key, index) => open.has(key) && !own[index]);
    const ofMerge = open.size > 0 ? await mergeItems(fan, pool, accepted, start) : undefined;
    const failures = keys.map((key, index) => own[index] ?? conflictOf(run, key));
    const tree = open.size > 0 ? run.ledger.lane(lane.name).tree : keys.map(mergedTo).findLast(Boolean);
    return { failures, failure: ofMerge ?? failures.find(Boolean), tree };
  } catch (error) {
    if (!(error instanceof ForkError)) throw error;
    return { failures: [], failure: error.failureAt(visit) };
  } finally {
    await pool.close();
  }
}

const runsAgain = ({ run, visit }: Fan, key: string): boolean =>
  !visit.replaying && run.ledger.items.get(key)?.retry === true;

async function runItem(
  fan: Fan,
  pool: ForkPool,
  item: Item,
  start: Snapshot,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { run, visit } = fan;
  if (!visit.replaying && (!run.ledger.items.has(item.key) || runsAgain(fan, item.key))) {
    recorder(run, visit.key)({ type: "item.started", item: item.key, base: start });
  }

  let fork: Promise<Workspace> | undefined;
  const diskless = isDiskless(fan);
  const lane: Lane = {
    name: item.key,
    isFork: true,
    diskless,
    workspace: async () => (diskless ? run.workspace : (fork ??= pool.take(run.ledger.lane(item.key).tree))),
  };
  try {
    return await item.run(fan.stageOf(lane), run.ledger.lane(item.key).base, signal);
  } finally {
    await fork?.then(pool.give, () => {});
  }
}
