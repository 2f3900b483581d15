// What the hook last found in a workspace, and the stamp by which it knows that to hold still.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { stateFolder } from "../../paths/project.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";
import type { Origin } from "../../workspace/repository/origin.ts";
import { stampOf, type StampTerms } from "../../workspace/scan/stamp.ts";
import { readIfPresent } from "../../workspace/store/disk.ts";
import { storeFolder } from "../../workspace/store/state-folders.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { TurnStart } from "./turn-start.ts";

export interface LastSeen extends Pick<TurnStart, "settings" | "stashes"> {
  tree: Snapshot;
  origin: Origin;
  terms: StampTerms;
  stamp: string;
}

const fileFor = (root: string): string =>
  join(storeFolder(realpathSync(stateFolder()), root), "last-seen.json");

/** Under another of these, the same files mean other settings. */
const conditions = (): string =>
  JSON.stringify([
    manifest.version,
    ...["HOME", "XDG_CONFIG_HOME", "CODEX_HOME"].map((name) => process.env[name]),
  ]);

export const saveLastSeen = (root: string, seen: LastSeen): void =>
  writeAtomically(fileFor(root), JSON.stringify({ ...seen, conditions: conditions() }));

/** Nothing if anything has changed since. */
export async function stillAsSeen(root: string): Promise<LastSeen | undefined> {
  const saved = readIfPresent(fileFor(root));
  const seen = saved && (JSON.parse(saved.toString()) as LastSeen & { conditions: string });
  return seen?.conditions === conditions() && (await stampOf(seen.terms)) === seen.stamp ? seen : undefined;
}
