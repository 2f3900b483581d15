import { recall } from "../../job/away/come-home.ts";
import { conflictVerdict } from "../../job/conflict.ts";
import { finishChange } from "../../job/files.ts";
import type { Work } from "../../job/land.ts";
import { progressAfter } from "../../job/progress.ts";
import { closeKilledTurn, closeKilledTurnInCopy } from "../../job/recover.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import { stopOwned } from "../../process/tree.ts";
import { count } from "../../text/format.ts";
import { forgetRescued, rescuedFiles, rescueRun } from "../../workspace/copies/slots.ts";
import { overturnItems } from "./merge.ts";
import { type LiveRun, recorder } from "./run.ts";

/** Takes a run from wherever it was killed to where an orderly stop would have left it. */
export async function recover(run: Pick<LiveRun, "id" | "journal" | "ledger" | "workspace">): Promise<void> {
  const { ledger, workspace } = run;
  const survivors = await stopOwned(run.id);
  const site = { workspace, record: recorder(run, [...ledger.phases.keys()].at(-1) ?? "") };

  const { changing } = ledger.lane(MAIN_LANE);
  // A copy is simply made again.
  if (changing && !ledger.start.isolate) await finishLanding(run, changing);
  await rescueRun(workspace, run.id);
  for (const phase of ledger.phases.values()) if (!phase.away) await closePhase(run, phase);
  await forgetRescued(run.journal.folder);
  if (survivors > 0) {
    site.record({
      type: "notice",
      text: `Stopped ${count(survivors, "program")} that had outlived the run.`,
    });
  }
}

async function closePhase(
  { journal, ledger, workspace }: Pick<LiveRun, "journal" | "ledger" | "workspace">,
  phase: PhaseRecord,
): Promise<void> {
  const { key, lane, turn, history, inCopy } = phase;
  const site = { workspace, record: recorder({ journal }, key) };
  const isInPlace = !inCopy && lane === MAIN_LANE && !ledger.start.isolate;
  if (turn && isInPlace) await closeKilledTurn(site, history);
  else if (turn) await closeKilledTurnInCopy(site, history, rescuedFiles(journal.folder, key));
  if (!inCopy) return;

  const { scope = { write: [], bounds: [], protect: [] } } =
    history.findLast((event) => event.type === "job.started") ?? {};
  const home = {
    ...site,
    history,
    currentFiles: () => Promise.resolve(ledger.lane(lane).tree),
    onDisk: false,
  };
  await recall({ scope, retries: 0 }, home, { status: "interrupted" });
}

/** If the user has since edited the lines that were about to change, the work did not all land, and is not accepted. */
async function finishLanding(
  run: Pick<LiveRun, "journal" | "ledger" | "workspace">,
  change: Work & { key: string; seq: number },
): Promise<void> {
  const { journal, ledger, workspace } = run;
  const record = recorder(run, change.key);
  const conflicts = await finishChange({ workspace, record }, change);
  if (conflicts.length === 0) return;
  const announced = journal.events
    .slice(0, change.seq)
    .findLast((event) => "to" in event && event.to === change.to && event.type !== "files.unfinished");
  if (announced?.type === "items.merged") overturnItems(run, change.key, conflicts);
  const progress = progressAfter(change.to, ledger.phases.get(change.key)?.history ?? []);
  if (announced?.type === "job.returned" && progress.verdict?.faults.length === 0) {
    record(
      await conflictVerdict(workspace, { ...progress, tree: ledger.lane(MAIN_LANE).tree }, change, conflicts),
    );
  }
}
