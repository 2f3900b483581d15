// Finds the change that a reader asks for. Nothing here writes to the project, so it works beside a live run.
import { changedPaths } from "../../job/files.ts";
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { Bookkeeper } from "../../journal/folds/bookkeeper.ts";
import { workOfAttempts } from "../../journal/folds/attempt-work.ts";
import type { Trees } from "../../proof/sides/sides.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { comparedTrees, type DiffOptions, keyOf } from "../records/diff.ts";
import { withWorkspace } from "../records/with-workspace.ts";

export interface ChangeQuery extends Pick<DiffOptions, "phase" | "rejected"> {
  /** The `seq` of an attempt's start: what that attempt changed since the one before it. */
  attempt?: number | undefined;
}

export interface OpenChange extends Trees, Omit<ChangeQuery, "phase"> {
  workspace: Workspace;
  books: Bookkeeper;
  /** Of its task or phase. Absent for the whole run. */
  key: string | undefined;
}

export function withChange<T>(
  { folder, start }: RunEntry,
  query: ChangeQuery,
  read: (change: OpenChange) => Promise<T>,
): Promise<T> {
  return withWorkspace(start.workspace, async (workspace) => {
    const { events } = readJournal(journalPath(folder));
    const books = new Bookkeeper(events);
    const { phase, rejected, attempt } = query;
    const found =
      attempt === undefined
        ? {
            key: phase === undefined ? undefined : keyOf(books.ledger, phase),
            ...(await comparedTrees(workspace, events, books.ledger, query)),
          }
        : await changeOfAttempt(workspace, books, attempt);
    return read({ ...found, workspace, books, rejected, attempt });
  });
}

async function changeOfAttempt(
  workspace: Workspace,
  { ledger, attempts }: Bookkeeper,
  seq: number,
): Promise<Trees & { key: string }> {
  const key = attempts.all.find((each) => each.seq === seq)?.key ?? "";
  const all = workOfAttempts(ledger.phases.get(key)?.history ?? []);
  const index = all.findIndex((each) => each.seq === seq);
  const [previous, work] = [all[index - 1], all[index]];
  if (!work) throw new UsageError("The run has no such attempt, or the attempt has not ended.");
  if (!previous) return { key, before: work.baseline, after: work.tree };

  // After a conflict the two lie on different files. What neither attempt touched is somebody else's change.
  const own = [
    ...(await changedPaths(workspace, previous.baseline, previous.tree)),
    ...(await changedPaths(workspace, work.baseline, work.tree)),
  ];
  return { key, before: await workspace.overlay(work.tree, previous.tree, own), after: work.tree };
}
