// Two conversations in one folder. Snapshots cannot tell which of them changed a file while both were at work.
import { statSync } from "node:fs";
import { changedPaths } from "../../job/files.ts";
import { journalPath } from "../../journal/file/journal.ts";
import { JournalError, readJournal } from "../../journal/file/read.ts";
import { listRuns, type RunEntry } from "../../journal/file/runs.ts";
import { Ledger, type PhaseRecord } from "../../journal/folds/ledger.ts";
import { stateFolder } from "../../paths/project.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { Session } from "../run/session.ts";
import { readTurnStart, type TurnStart } from "./turn-start.ts";

/** With no transcript to go by, a turn that has been silent for this long is taken to have been escaped. */
const LONGEST_SILENCE_MS = 60 * 60_000;

export interface Shared {
  paths: string[];
  runs: string[];
}

/** Those of `changed` that also changed in a turn of another conversation which was at work after `start`. */
export async function sharedWithOthers(
  { id, workspace }: Session,
  start: TurnStart,
  tree: Snapshot,
  changed: readonly string[],
): Promise<Shared | undefined> {
  const paths = new Set<string>();
  const runs: string[] = [];
  for (const other of listRuns(stateFolder(), workspace.root).runs) {
    if (other.id === id || other.start.kind !== "conversation" || lastSignOfLife(other) < start.time) {
      continue;
    }
    const theirs = new Set(await changedSince(workspace, other, start.time, tree));
    const both = changed.filter((path) => theirs.has(path));
    if (both.length > 0) runs.push(other.id);
    for (const path of both) paths.add(path);
  }
  return runs.length > 0 ? { paths: [...paths], runs } : undefined;
}

/** An escaped turn stays open, and its transcript is what shows that it is no longer at work. */
function lastSignOfLife({ folder, last }: RunEntry): number {
  const recorded = Date.parse(last.ts);
  if (last.type === "run.settled" || last.type === "run.undone") return recorded;
  const transcript = readTurnStart(folder)?.transcript;
  const written = transcript ? statSync(transcript, { throwIfNoEntry: false })?.mtimeMs : undefined;
  return written === undefined ? recorded + LONGEST_SILENCE_MS : Math.max(recorded, written);
}

async function changedSince(
  workspace: Workspace,
  other: RunEntry,
  time: number,
  now: Snapshot,
): Promise<string[]> {
  const lists = turnsOf(other).map(({ before, outcome, history }) => {
    if (!outcome) return changedPaths(workspace, before, now);
    return Promise.resolve(Date.parse(history.at(-1)?.ts ?? "") >= time ? outcome.changed : []);
  });
  return (await Promise.all(lists)).flat();
}

function turnsOf({ folder }: RunEntry): PhaseRecord[] {
  try {
    return [...new Ledger(readJournal(journalPath(folder)).events).phases.values()];
  } catch (error) {
    if (!(error instanceof JournalError)) throw error;
    return [];
  }
}
