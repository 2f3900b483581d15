// Runs the items of a parallel group: in copies if any of them may write, and else side by side.
import { Copy, type Filling } from "../../workspace/copies/copy.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { GroupPhase, Phase } from "../model.ts";
import type { Failure, Gathered, Item, Stage, Visit } from "../run/stage.ts";
import { copyFailure, fillingFor, takeForLane } from "./copies.ts";
import { inTurns } from "./in-turns.ts";
import { mayWrite } from "./may-write.ts";
import { conflictOf, mergeItems, type TakeCopy } from "./merge.ts";
import { currentFiles, itemLane, type Lane, type LiveRun, recorder } from "./run.ts";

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

export const isDiskless = ({ run, visit }: Pick<Fan, "run" | "visit">): boolean =>
  run.away !== undefined && !needDisk(visit.phase.phases);

export async function fanOut(fan: Fan, items: Item[], width: number): Promise<Gathered> {
  const { run, lane, visit } = fan;
  const start = visit.replaying ? run.ledger.lane(lane.name).tree : await currentFiles(run, lane, visit.key);
  if (!mayWrite(visit.phase)) {
    const stage = fan.stageOf({
      ...lane,
      shared: lane.shared ?? { tree: Promise.resolve(start), watchers: 0 },
      sharedBy: visit.key,
    });
    const failures = await inTurns(items, width, visit.signal, (item, signal) =>
      item.run(stage, start, { signal }),
    );
    return { failures, failure: failures.find(Boolean) };
  }

  const mergedTo = (key: string): Snapshot | undefined => run.ledger.items.get(key)?.merged;
  const keys = items.map(({ key }) => key);
  const open = new Set(visit.replaying ? [] : keys.filter((key) => !mergedTo(key) || runsAgain(fan, key)));
  let preparing: Promise<Filling> | undefined;
  // All are made when the first is wanted, so that a walk that only replays makes none.
  async function prepare(): Promise<Filling> {
    const filling = fillingFor(run, visit.key, await lane.workspace(), start, visit.signal);
    const count = isDiskless(fan) ? 1 : Math.min(width, open.size);
    if (count > 1) await run.copies.prepare(count, filling);
    return filling;
  }
  const take: TakeCopy = async (at, earlier) =>
    takeForLane(run, { ...(await (preparing ??= prepare())), at }, earlier);
  try {
    const own = await inTurns(items, width, visit.signal, (item, signal) =>
      runItem(fan, take, item, start, signal),
    );
    const accepted = keys.filter((key, index) => open.has(key) && !own[index]);
    const ofMerge = open.size > 0 ? await mergeItems(fan, take, accepted) : undefined;
    const failures = keys.map((key, index) => own[index] ?? conflictOf(run, key));
    const tree = open.size > 0 ? run.ledger.lane(lane.name).tree : keys.map(mergedTo).findLast(Boolean);
    return { failures, failure: ofMerge ?? failures.find(Boolean), tree };
  } catch (error) {
    return { failures: [], failure: copyFailure(error, visit) };
  }
}

const runsAgain = ({ run, visit }: Fan, key: string): boolean =>
  !visit.replaying && run.ledger.items.get(key)?.retry === true;

async function runItem(
  fan: Fan,
  take: TakeCopy,
  item: Item,
  start: Snapshot,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { run, visit } = fan;
  if (!visit.replaying && (!run.ledger.items.has(item.key) || runsAgain(fan, item.key))) {
    recorder(run, visit.key)({ type: "item.started", item: item.key, base: start });
  }

  let taken: Promise<Copy> | undefined;
  const copy = (): Promise<Copy> =>
    (taken ??= take(run.ledger.lane(item.key).tree, run.ledger.within(item.key)));
  const lane = itemLane(run, item.key, isDiskless(fan) ? undefined : copy);
  try {
    return await item.run(fan.stageOf(lane), run.ledger.lane(item.key).base, { signal });
  } finally {
    await taken?.then(
      (it) => run.copies.give(it),
      () => {},
    );
  }
}
