// claude keeps what a person has chosen for a project in `.claude.json`, under the project's path. No flag
// stands in for that entry, so a copy gets one of its own with the same choices.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { rewriteAtomically } from "../../paths/write-atomically.ts";
import { tryParse } from "../../text/try-parse.ts";
import { isRecord } from "../../verify/claims.ts";
import type { TurnCopy } from "../../workspace/copies/confinement.ts";
import { readIfPresent } from "../../workspace/store/disk.ts";

const CHOICES = [
  "hasTrustDialogAccepted",
  "hasClaudeMdExternalIncludesApproved",
  "mcpServers",
  "enabledMcpServers",
  "disabledMcpServers",
  "enabledMcpjsonServers",
  "disabledMcpjsonServers",
];

/** claude renews a lock that it holds, and takes over one that is older than this. */
const LOCK_STALE_MS = 10_000;
const LOCK_TRIES = 240;
const LOCK_RETRY_MS = 50;

/** claude writes `false`, `[]` and `{}` where nothing was chosen. */
const isChosen = (value: unknown): boolean =>
  typeof value === "object" && value !== null ? Object.keys(value).length > 0 : Boolean(value);

const choicesIn = (entry: unknown): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(isRecord(entry) ? entry : {}).filter(
      ([key, value]) => CHOICES.includes(key) && isChosen(value),
    ),
  );

/** The file's new text. Nothing if the copy has the project's choices already, or the file is not as we know it. */
function withChoices(file: string, { mainCheckout, top }: TurnCopy): string | undefined {
  const state = tryParse(readIfPresent(file)?.toString() ?? "");
  if (!isRecord(state) || !isRecord(state.projects)) return undefined;
  const { [mainCheckout]: project, [top]: copy } = state.projects;
  if (isDeepStrictEqual(choicesIn(project), choicesIn(copy))) return undefined;
  const rest = Object.entries(isRecord(copy) ? copy : {}).filter(([key]) => !CHOICES.includes(key));
  state.projects[top] = { ...Object.fromEntries(rest), ...choicesIn(project) };
  return JSON.stringify(state, null, 2);
}

/** Takes the lock that claude takes to write the file: a folder beside it. Gives the function that releases it. */
async function lock(file: string): Promise<() => void> {
  const folder = `${file}.lock`;
  const release = (): void => rmSync(folder, { recursive: true, force: true });
  for (let tries = 1; ; tries++) {
    try {
      mkdirSync(folder);
      return release;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST" || tries === LOCK_TRIES) throw error;
      const renewed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - renewed > LOCK_STALE_MS) release();
      else await sleep(LOCK_RETRY_MS);
    }
  }
}

/** Writes only the copy's entry, and only when the project's choices have changed. */
export async function shareProjectChoices(copy: TurnCopy): Promise<void> {
  const file = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  if (withChoices(file, copy) === undefined) return;
  const release = await lock(file);
  try {
    const text = withChoices(file, copy);
    if (text) rewriteAtomically(file, text);
  } finally {
    release();
  }
}
