import { finishChange } from "../../job/files.ts";
import { closeKilledTurn } from "../../job/recover.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { stopOwned } from "../../process/tree.ts";
import { count } from "../../text/format.ts";
import { type LiveRun, recorder } from "./run.ts";

/** Takes a run from wherever it was killed to where an orderly stop would have left it. */
export async function recover(run: Pick<LiveRun, "id" | "journal" | "ledger" | "workspace">): Promise<void> {
  const { ledger, workspace } = run;
  const survivors = await stopOwned(run.id);
  const site = { workspace, record: recorder(run, [...ledger.phases.keys()].at(-1) ?? "") };

  // A fork is simply made again, at the files that the journal last saw in it.
  if (!ledger.start.isolate) {
    const { changing } = ledger.lane(MAIN_LANE);
    if (changing) await finishChange({ workspace, record: recorder(run, changing.key) }, changing);
    for (const { key, lane, turn, history, away } of ledger.phases.values()) {
      if (turn && !away && lane === MAIN_LANE) {
        await closeKilledTurn({ workspace, record: recorder(run, key) }, history);
      }
    }
  }
  if (survivors > 0) {
    site.record({
      type: "notice",
      text: `Stopped ${count(survivors, "program")} that had outlived the run.`,
    });
  }
}
