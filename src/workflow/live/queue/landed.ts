// Keeps what later items need to know of those that have landed, so that no landing has to look at them all.
import { existsSync } from "node:fs";
import { changedPaths } from "../../../job/files.ts";
import type { QueuedItem } from "../../../journal/folds/queue.ts";
import { additionsFolder } from "../../../workspace/copies/additions.ts";
import type { MergeQueue } from "./merge-queue.ts";

export async function noteLanded({ run, landed }: MergeQueue, item: QueuedItem): Promise<void> {
  const { ledger, journal, workspace } = run;
  const { base, tree, merged } = ledger.items.get(item.key) ?? {};
  if (!base || !tree || !merged) return;
  const phases = ledger.within(item.key);
  landed.items.push({ ticket: item, paths: await changedPaths(workspace, base, tree), tree: merged });
  landed.demands.add(phases);
  landed.withAdditions.push(...phases.filter(({ key }) => existsSync(additionsFolder(journal.folder, key))));
}
