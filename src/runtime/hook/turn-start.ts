// What held when a turn began, and is in no snapshot. A model cannot loosen its own proof by editing a setting.
import { join } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { readIfPresent } from "../../workspace/store/disk.ts";
import type { Settings } from "./settings.ts";

export interface TurnStart {
  time: number;
  transcript?: string | undefined;
  /** As `listStashes` gives them. */
  stashes?: string[][] | undefined;
  settings: Settings | { problem: string };
}

/** It is no event, because the journal masks secrets, and a test command must keep its own. */
const fileIn = (runFolder: string): string => join(runFolder, "turn-start.json");

export const saveTurnStart = (runFolder: string, start: Omit<TurnStart, "time">): void =>
  writeAtomically(fileIn(runFolder), JSON.stringify({ ...start, time: Date.now() }));

export function readTurnStart(runFolder: string): TurnStart | undefined {
  const saved = readIfPresent(fileIn(runFolder));
  return saved && (JSON.parse(saved.toString()) as TurnStart);
}
