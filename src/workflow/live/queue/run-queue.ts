// A parallel group with `land`: its items work at once, each in a copy, and land one by one.
import pLimit from "p-limit";
import { hasEnded, type QueuedItem } from "../../../journal/folds/queue.ts";
import { needsPerson, statusOf } from "../../../journal/folds/tasks.ts";
import { formatList } from "../../../text/format.ts";
import { type Failure, type Gathered, type Queueing, stoppedAt, Suspension } from "../../run/stage.ts";
import { Demands } from "../demands.ts";
import { currentFiles, itemLane, recorder } from "../run.ts";
import { settleLanding } from "./land-item.ts";
import { noteLanded } from "./landed.ts";
import type { MergeQueue } from "./merge-queue.ts";
import { schedule } from "./schedule.ts";
import { tryTests } from "./try-tests.ts";

type Setting = Pick<MergeQueue, "run" | "lane" | "visit" | "stageOf" | "diskless">;

export async function runQueue(setting: Setting, { items, width, tests }: Queueing): Promise<Gathered> {
  const { run, lane, visit } = setting;
  const { ledger } = run;
  if (!visit.replaying && ledger.queue.of(visit.key).length === 0) {
    recorder(
      run,
      visit.key,
    )({ type: "items.queued", items: items.map(({ key, ticket }) => ({ item: key, ...ticket })) });
  }
  const walks = new Map(
    items.flatMap((item) => {
      const queued = ledger.queue.get(item.key);
      return queued ? [[queued, item.run] as const] : [];
    }),
  );
  const queued = [...walks.keys()];

  // Those that have ended are walked only to learn their values.
  for (const [item, walk] of walks) {
    const { key } = item;
    if (!ledger.items.has(key) || !(item.landed || hasEnded(item))) continue;
    const stage = setting.stageOf(run, itemLane(run, key, undefined));
    await walk(stage, ledger.lane(key).base, { signal: visit.signal, replaying: true });
  }
  const failure = visit.replaying ? undefined : await work({ ...setting, tests }, walks, width);
  return {
    failures: queued.map(failureOf),
    failure: failure ?? outcomeOf(setting, queued),
    tree: visit.replaying ? undefined : ledger.lane(lane.name).tree,
  };
}

async function work(
  setting: Setting & Pick<MergeQueue, "tests">,
  walks: Parameters<typeof schedule>[1],
  width: number,
): Promise<Failure | undefined> {
  const { run, lane, visit } = setting;
  const turns = pLimit(1);
  const queue: MergeQueue = {
    ...setting,
    origin: await lane.workspace(),
    size: [...walks.keys()].filter(({ key, landed }) => !landed || run.ledger.items.has(key)).length,
    landed: { items: [], demands: new Demands(), withAdditions: [] },
    takeTurn: () => new Promise((begin) => void turns(() => new Promise<void>((end) => begin(end)))),
  };
  await (lane.branch?.catchUp(visit.key) ?? currentFiles(run, lane, visit.key));
  const merges =
    run.ledger.phases.get(visit.key)?.history.filter((event) => event.type === "items.merged") ?? [];
  for (const item of merges.flatMap(({ landed }) =>
    landed.flatMap((key) => run.ledger.queue.get(key) ?? []),
  )) {
    if (!item.landed) continue;
    settleLanding(queue, item);
    await noteLanded(queue, item);
  }

  const items = [...walks.keys()];
  const isAboutToBegin =
    items.some(({ landed }) => !landed) && !items.some(({ key }) => run.ledger.items.has(key));
  const unready = isAboutToBegin ? await tryTests(queue) : undefined;
  if (unready) return unready;
  const halt = await schedule(queue, walks, Math.max(width, 1));
  if (visit.signal.aborted) return stoppedAt(visit.key, visit.signal);
  if (halt) throw halt;
  return undefined;
}

function failureOf({ key, stop }: QueuedItem): Failure | undefined {
  if (stop?.status !== "failed") return undefined;
  return { key: stop.phase ?? key, reason: stop.reason as Failure["reason"], message: stop.message };
}

/** The run pauses if a person, or a greater share of the budget, could take any item further. */
function outcomeOf({ lane, visit }: Setting, items: readonly QueuedItem[]): Failure | undefined {
  const named = (some: readonly QueuedItem[]): string => formatList(some.map(({ id }) => id));
  const asking = items.filter(needsPerson);
  const [first] = asking;
  if (first && !visit.replaying) {
    const reason = statusOf(first) === "look" ? "approval" : "question";
    const message = `Waiting for a person: ${named(asking)}.`;
    throw new Suspension(first.stop?.phase ?? first.key, { status: "paused", reason, message });
  }
  const spent = items.filter(({ stop }) => stop?.reason === "budget");
  if (spent.length > 0 && !visit.replaying) {
    const message = `Out of their share of the budget: ${named(spent)}.`;
    throw new Suspension(visit.key, { status: "paused", reason: "budget", message });
  }

  // On a branch, an item with no commit is not done.
  const undone = items.filter((item) => !item.landed && (lane.branch || statusOf(item) !== "unchanged"));
  if (undone.length === 0) return undefined;
  return (
    undone.map(failureOf).find(Boolean) ?? {
      key: visit.key,
      reason: "output",
      message: `Did not land: ${named(undone)}.`,
    }
  );
}
