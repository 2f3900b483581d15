// One item's turn to land: it is merged, that very tree is tried, and only then do the files or the branch change.
import { unrepaired } from "../../../job/conflict.ts";
import { land, type Work } from "../../../job/land.ts";
import { failed, outcome } from "../../../journal/events/outcome.ts";
import type { QueuedItem } from "../../../journal/folds/queue.ts";
import { leftToRead } from "../../../journal/words/proof-text.ts";
import type { Failure } from "../../run/stage.ts";
import { bringAdditions, conflictOf, overturnItems } from "../merge.ts";
import { decide } from "../pauses.ts";
import { currentFiles, recorder } from "../run.ts";
import type { MergeQueue } from "./merge-queue.ts";
import { type Landing, retest } from "./retest.ts";
import type { Refusal } from "./send-back.ts";

/** The phase in which an item lands. No phase of a workflow can have such a name. */
export const landingKey = (item: string): string => `${item}/@land`;

export type LandingResult = "landed" | "unchanged" | Refusal | Failure;

export async function landItem(
  queue: MergeQueue,
  item: QueuedItem,
  landing: Landing,
): Promise<LandingResult> {
  const { run, lane, visit } = queue;
  const { ledger, workspace } = run;
  const { base, tree } = ledger.lane(item.key);
  const work = { from: base, to: tree };
  if (base === tree) return "unchanged";

  const rejection = await wordOfPerson(queue, landing);
  if (rejection) return rejection;
  recorder(run, landing.key)({ type: "phase.started", kind: "land", lane: item.key, before: tree });
  const history = ledger.within(item.key).flatMap((phase) => phase.history);
  const repeated = unrepaired(workspace, history, work);
  if (repeated.length > 0) return { conflicts: repeated, faults: [] };

  const site = { workspace: await lane.workspace(), record: recorder(run, visit.key) };
  const onto = {
    ...site,
    currentFiles: () => lane.branch?.catchUp(landing.key) ?? currentFiles(run, lane, visit.key),
    onDisk: !lane.diskless,
  };
  let setback: Refusal | Failure | undefined;
  const merged = await land(onto, [work], {
    // Another run on the same branch may have landed it by now.
    retest: async (change) => !item.landed && !(setback = await tryOut(queue, landing, change)),
    async announce({ from, to }) {
      if (from === to) return;
      if (lane.branch) setback = await lane.branch.commit(item, { from, to });
      else {
        for (const phase of ledger.within(item.key)) await bringAdditions(queue, site, phase);
        site.record({ type: "items.merged", landed: [item.key], conflicts: [], from, to });
      }
    },
  });
  const [conflict] = merged.conflicts;
  if (conflict && !item.landed) return { conflicts: conflict.paths, faults: [] };
  overturnItems(run, visit.key, merged.overtaken);
  return setback ?? conflictOf(run, item.key) ?? (item.landed ? "landed" : "unchanged");
}

async function tryOut(
  queue: MergeQueue,
  landing: Landing,
  change: Work,
): Promise<Refusal | Failure | undefined> {
  const { faults, failure, toRead } = await retest(queue, landing, change);
  if (failure) return failure;
  if (faults.length > 0) return { conflicts: [], faults };
  return toRead && wordOfPerson(queue, landing, leftToRead(toRead).join("\n\n"));
}

/** Puts `findings` to a person, or without them takes up an earlier request. Gives their rejection, if it is one. */
async function wordOfPerson(
  { run }: MergeQueue,
  landing: Landing,
  findings?: string,
): Promise<Refusal | undefined> {
  const text = findings ?? run.ledger.phases.get(landing.key)?.pause?.request.text;
  if (text === undefined) return undefined;
  const word = await decide({ ...run, person: undefined }, landing, {
    reason: "approval",
    text,
    onReject: "repair",
  });
  if (word.decision !== "reject") return undefined;
  return { conflicts: [], faults: [{ reason: "approval", message: `A person sent it back: ${word.text}` }] };
}

/** Ends the item's landing phase, if one is open. */
export function settleLanding({ run }: MergeQueue, { key, proof }: QueuedItem, failure?: Failure): void {
  const phase = run.ledger.phases.get(landingKey(key));
  if (!phase || phase.outcome) return;
  const { base: from, tree: to } = run.ledger.lane(key);
  if (failure) recorder(run, phase.key)({ type: "merge.rejected", from, to });
  const result = failure
    ? failed(failure.reason, failure.message, { proof })
    : outcome("accepted", { proof });
  recorder(run, phase.key)({ type: "phase.settled", ...result });
}
