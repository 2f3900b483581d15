import { readOrigin } from "../../workspace/repository/origin.ts";
import { stampOf } from "../../workspace/scan/stamp.ts";
import { stampTerms } from "../../workspace/stamp-terms.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import { filesOfSettings, readSettings } from "./settings.ts";
import { listStashes } from "./stashes.ts";
import { saveLastSeen } from "./last-seen.ts";

/** Lets the next events go the quick way, for as long as nothing changes. `latest` is a snapshot of a moment ago. */
export async function rememberFiles(workspace: Workspace, latest: Snapshot): Promise<void> {
  const { root, firstWatch } = workspace;
  const watch = workspace.watchOf(latest);
  if (!watch) return;
  const ofFiles = await stampTerms(workspace, latest, watch);
  const terms = { ...ofFiles, others: [...ofFiles.others, ...filesOfSettings(root)] };
  // The stamp comes first, so that whatever changes from here on shows in the next.
  const stamp = await stampOf(terms);
  // Every conversation in the folder may use the result, so none's own past must shape it.
  workspace.firstWatch = undefined;
  const tree = await workspace.snapshot().finally(() => (workspace.firstWatch = firstWatch));
  if (
    stamp === undefined ||
    tree !== latest ||
    JSON.stringify(workspace.watchOf(tree)) !== JSON.stringify(watch)
  ) {
    return;
  }
  const settings = readSettings(root);
  // The quick way does not read the configuration, so it could not mask what is in it.
  if ("problem" in settings || settings.hasSecrets) return;
  const origin = await readOrigin(workspace, tree, false);
  saveLastSeen(root, {
    tree,
    origin,
    settings,
    stashes: await listStashes(workspace),
    terms,
    stamp,
  });
}
