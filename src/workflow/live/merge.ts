// Brings the work of a parallel group's accepted items together.
import { runChecks } from "../../job/checks.ts";
import { changedPaths, checkOut } from "../../job/files.ts";
import { withDeadline } from "../../job/stop.ts";
import type { JobCheck } from "../../journal/events/job-events.ts";
import { unmask } from "../../journal/file/secrets.ts";
import { keysAround } from "../../journal/folds/ledger.ts";
import { formatList } from "../../text/format.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Failure, stoppedAt, type Visit } from "../run/stage.ts";
import { timeLeft } from "./budget.ts";
import type { ForkPool } from "./fork-pool.ts";
import { currentFiles, type Lane, type LiveRun, recorder, siteOf } from "./run.ts";

interface Target {
  run: LiveRun;
  lane: Lane;
  visit: Pick<Visit, "key" | "signal">;
}

export function conflictOf({ ledger }: LiveRun, key: string): Failure | undefined {
  const paths = ledger.items.get(key)?.conflicts;
  return (
    paths && { key, reason: "conflict", message: `Its changes conflict with others in ${formatList(paths)}.` }
  );
}

/** Merges in list order and checks the result. Only then do the lane's files change. */
export async function mergeItems(
  target: Target,
  pool: ForkPool,
  items: readonly string[],
  start: Snapshot,
): Promise<Failure | undefined> {
  const { run, lane, visit } = target;
  const { workspace, ledger } = run;
  const record = recorder(run, visit.key);

  const from = await currentFiles(run, lane, visit.key);
  const foreign = new Set(await changedPaths(workspace, start, from));
  if (foreign.size > 0) {
    const paths = formatList([...foreign]);
    record({
      type: "notice",
      text: `Changed outside the forks while they ran, by you or by a worker that left its fork: ${paths}. Nothing is merged over that.`,
    });
  }

  let to = from;
  const landed: string[] = [];
  const conflicts: { item: string; paths: string[] }[] = [];
  for (const item of items) {
    const { base, tree } = ledger.lane(item);
    const overlap = (await changedPaths(workspace, base, tree)).filter((path) => foreign.has(path));
    const merged = overlap.length > 0 ? { conflicts: overlap } : await workspace.merge(base, to, tree);
    if ("conflicts" in merged) conflicts.push({ item, paths: merged.conflicts });
    else {
      to = merged.tree;
      landed.push(item);
    }
  }

  const failure =
    to === from ? undefined : await checkMerged(target, pool, checksOf(run, visit.key, landed), to);
  if (failure) {
    record({ type: "merge.rejected", from, to });
    return failure;
  }
  // The checks take time, in which the user may have edited.
  if (to !== from && (await currentFiles(run, lane, visit.key)) !== from) {
    return mergeItems(target, pool, items, start);
  }

  record({ type: "items.merged", landed, conflicts, from, to });
  await checkOut(await siteOf(run, lane, visit.key), from, to);
  return undefined;
}

/**
 * Each distinct check of the accepted jobs, in these items and in those that landed before a resume. One that
 * had to fail counts only if nothing came after it.
 */
function checksOf({ ledger }: LiveRun, group: string, items: readonly string[]): JobCheck[] {
  const distinct = new Map<string, JobCheck>();
  const landed = new Set(items);
  for (const [key, { merged, conflicts }] of ledger.items.within(group)) {
    if (merged && !conflicts && key.startsWith(group) && /^[#/][^#/]+$/.test(key.slice(group.length))) {
      landed.add(key);
    }
  }
  for (const { key, outcome, history } of ledger.within(group)) {
    const item = keysAround(key).find((each) => landed.has(each));
    if (item === undefined || outcome?.status !== "accepted") continue;
    for (const check of history.findLast((event) => event.type === "job.started")?.checks ?? []) {
      const overtaken = check.expect === "fail" && outcome.after !== ledger.lane(item).tree;
      if (!overtaken) distinct.set(JSON.stringify([check.run, check.env, check.expect]), check);
    }
  }
  return unmask([...distinct.values()], process.env).value;
}

async function checkMerged(
  { run, visit }: Target,
  pool: ForkPool,
  checks: JobCheck[],
  tree: Snapshot,
): Promise<Failure | undefined> {
  if (checks.length === 0) return undefined;
  const { key } = visit;
  const fork = await pool.take(tree);
  return withDeadline(visit.signal, timeLeft(run.ledger), async (signal): Promise<Failure | undefined> => {
    const [fault] = await runChecks(
      checks,
      { cwd: fork.root, owner: run.id, signal },
      { tree, record: recorder(run, key) },
    );
    if (!signal.aborted) {
      return (
        fault && {
          key,
          reason: "checks",
          message: `The items pass alone but not together, so none was merged. ${fault.message}`,
        }
      );
    }
    return stoppedAt(key, signal);
  }).finally(() => pool.give(fork));
}
