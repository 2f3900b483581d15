// What held when a turn began, and is in no snapshot. A model cannot loosen its own proof by editing a setting.
import { join } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { UsageError } from "../../text/usage-error.ts";
import { readIfPresent } from "../../workspace/store/disk.ts";
import type { SandboxSettings } from "../../workspace/copies/confinement.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { sandboxSettings } from "../config/sandbox.ts";
import type { Session } from "../run/session.ts";
import { isTurnedOn } from "./place.ts";

export interface Settings extends Pick<Config, "tests" | "fork"> {
  sandbox: SandboxSettings;
  mayRunUnconfined: boolean;
}

export interface TurnStart {
  time: number;
  /** The commit that was checked out. */
  head: string | null;
  transcript?: string | undefined;
  settings: Settings | { problem: string };
}

/** It is no event, because the journal masks secrets, and a test command must keep its own. */
const fileIn = (runFolder: string): string => join(runFolder, "turn-start.json");

export const headOf = async ({ workspace }: Session): Promise<string | null> =>
  (await workspace.place.repository?.head()) ?? null;

export async function saveTurnStart(session: Session, transcript: string | undefined): Promise<void> {
  const start: TurnStart = {
    time: Date.now(),
    head: await headOf(session),
    transcript,
    settings: settingsNow(session),
  };
  writeAtomically(fileIn(session.journal.folder), JSON.stringify(start));
}

export function readTurnStart(runFolder: string): TurnStart | undefined {
  const saved = readIfPresent(fileIn(runFolder));
  return saved && (JSON.parse(saved.toString()) as TurnStart);
}

function settingsNow({ workspace: { root }, journal }: Session): TurnStart["settings"] {
  try {
    const config = loadConfig(root);
    const sandbox = { ...sandboxSettings(config, root, journal.folder), network: !!config.sandbox.network };
    return { tests: config.tests, fork: config.fork, sandbox, mayRunUnconfined: isTurnedOn(root) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { problem: `The configuration has a fault: ${error.message}` };
  }
}
