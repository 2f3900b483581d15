// Brings the work of a parallel group's accepted items together.
import type { Site } from "../../job/files.ts";
import { landAdditions } from "../../job/land-ignored.ts";
import { land, type Work } from "../../job/land.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import { formatList } from "../../text/format.ts";
import { additionsFolder } from "../../workspace/copies/additions.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import { restoreAdditions } from "../../workspace/copies/turn.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Failure, Visit } from "../run/stage.ts";
import { runChecksOf } from "./check-again.ts";
import { Demands } from "./demands.ts";
import { proveAgain } from "./prove-again.ts";
import { currentFiles, type Lane, type LiveRun, recorder } from "./run.ts";

/** Lends a copy at `at`, with what those phases made that no snapshot holds. */
export type TakeCopy = (at: Snapshot, earlier: readonly PhaseRecord[]) => Promise<Copy>;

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
  take: TakeCopy,
  items: readonly string[],
): Promise<Failure | undefined> {
  const { run, lane, visit } = target;
  const site = { workspace: await lane.workspace(), record: recorder(run, visit.key) };
  const onto = { ...site, currentFiles: () => currentFiles(run, lane, visit.key), onDisk: true };
  const pieces = items.map((item) => ({
    item,
    from: run.ledger.lane(item).base,
    to: run.ledger.lane(item).tree,
  }));
  const phasesOf = (landed: typeof pieces): PhaseRecord[] =>
    landed.flatMap(({ item }) => run.ledger.within(item));

  let failure: Failure | undefined;
  const { overtaken } = await land(onto, pieces, {
    async retest({ from, to, landed }) {
      const demands = demandsOf(
        run,
        visit.key,
        landed.map(({ item }) => item),
      );
      if (demands.checks.length + demands.tests.length > 0) {
        failure = await checkMerged(target, await take(to, phasesOf(landed)), demands, { from, to });
      }
      if (failure) site.record({ type: "merge.rejected", from, to });
      return !failure;
    },
    async announce({ from, to, landed, conflicts }) {
      for (const phase of phasesOf(landed)) await bringAdditions(target, site, phase);
      site.record({
        type: "items.merged",
        landed: landed.map(({ item }) => item),
        conflicts: conflicts.map(({ work, paths }) => ({ item: work.item, paths })),
        from,
        to,
      });
    },
  });
  overturnItems(run, visit.key, overtaken);
  return failure;
}

/** The user saved these files just as a group's merge was written. The items that changed them conflict after all. */
export function overturnItems(
  { journal, ledger, workspace }: Pick<LiveRun, "journal" | "ledger" | "workspace">,
  group: string,
  saved: readonly string[],
): void {
  const phase = ledger.phases.get(group);
  const items = phase?.history.findLast((event) => event.type === "items.merged")?.landed ?? [];
  const conflicts = items.flatMap((item) => {
    const { base, tree } = ledger.lane(item);
    const paths = saved.filter((path) => workspace.differs(base, tree, path));
    return paths.length > 0 ? { item, paths } : [];
  });
  const { tree } = ledger.lane(phase?.lane ?? MAIN_LANE);
  if (conflicts.length > 0) {
    journal.append({ type: "items.merged", key: group, landed: [], conflicts, from: tree, to: tree });
  }
}

export async function bringAdditions(
  { run, lane }: Pick<Target, "run" | "lane">,
  site: Site,
  { key, outcome, history }: PhaseRecord,
): Promise<void> {
  const opened = history.findLast((event) => event.type === "job.started");
  if (!opened || outcome?.status !== "accepted") return;
  if (lane.copy) await restoreAdditions(await lane.copy(), key);
  else await landAdditions(site, additionsFolder(run.journal.folder, key), opened.scope);
}

/** Of the accepted jobs in these items, and in those that landed before a resume. */
function demandsOf({ ledger }: LiveRun, group: string, items: readonly string[]): Demands {
  const demands = new Demands();
  const landing = new Set(items);
  for (const [key, { merged, conflicts, tree }] of ledger.items.within(group)) {
    const hasLanded = merged && !conflicts && /^[#/][^#/]+$/.test(key.slice(group.length));
    if (hasLanded || landing.has(key)) demands.add(ledger.within(key), tree);
  }
  return demands;
}

async function checkMerged(
  { run, visit }: Target,
  copy: Copy,
  { checks, tests, proofs: parts }: Demands,
  { from, to }: Work,
): Promise<Failure | undefined> {
  let failure: Failure | undefined;
  try {
    for (const terms of tests) {
      failure ??= (await proveAgain(run, visit, terms, { before: from, after: to, copy, parts })).failure;
    }
    failure ??= await runChecksOf(run, visit, { key: visit.key, checks }, { tree: to, copy });
  } finally {
    run.copies.give(copy);
  }
  if (failure?.reason !== "checks" && failure?.reason !== "tests") return failure;
  return {
    ...failure,
    message: `The items pass alone but not together, so none was merged. ${failure.message}`,
  };
}
