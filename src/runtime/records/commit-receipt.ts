// From a commit that the harness made to its run, and whether the commit holds the files that were checked.
import { existsSync } from "node:fs";
import { changedPaths } from "../../job/files.ts";
import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import { readRunEntry, type RunEntry, runIds } from "../../journal/file/runs.ts";
import { coverageOf } from "../../journal/folds/coverage.ts";
import { isWithin, Ledger } from "../../journal/folds/ledger.ts";
import type { CommitReceipt } from "../../journal/folds/receipt.ts";
import { stateFolder } from "../../paths/project.ts";
import { oneLine } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { RUN_TRAILER } from "../../workspace/repository/commit-message.ts";
import { changedBeyondSnapshots, commitOf, trailerOf } from "../../workspace/repository/revision.ts";
import { snapshotOfCommit, TASK_TRAILER } from "../../workspace/repository/task-branch.ts";
import { UserRepository } from "../../workspace/scan/user-repository.ts";
import { withWorkspace } from "./with-workspace.ts";

interface CheckedTree {
  tree: string;
  by: NonNullable<CommitReceipt["checkedBy"]>;
  seq: number;
}

const STRONGEST_FIRST = ["proof", "checks", "quotes"] as const;

export async function findCommit(
  revision: string,
  root: string,
): Promise<{ entry: RunEntry; commit: CommitReceipt }> {
  const repository = await UserRepository.find(root);
  if (!repository) throw new UsageError(`--commit needs a git repository, and ${root} is not in one.`);
  const id = await commitOf(repository, revision);
  if (id === undefined) throw new UsageError(`There is no commit ${JSON.stringify(revision)}.`);
  const name = id.slice(0, 8);

  const run = await trailerOf(repository, id, RUN_TRAILER);
  if (run === undefined) {
    throw new UsageError(`harness-kit did not make ${name}: its message has no ${RUN_TRAILER} trailer.`);
  }
  const entry = runIds(stateFolder()).includes(run) ? readRunEntry(stateFolder(), run) : undefined;
  if (!entry) {
    throw new UsageError(
      `${name} names the run ${oneLine(run, 40)}, whose journal is not here. It was pruned, or ran on another machine.`,
    );
  }
  const { workspace } = entry.start;
  if (!existsSync(workspace)) throw new UsageError(`Run ${run} worked in ${workspace}, which is gone.`);
  return { entry, commit: await compare(entry, id, await trailerOf(repository, id, TASK_TRAILER)) };
}

/** The message of a commit is anybody's to write, so only its files decide. */
function compare(
  { folder, start }: RunEntry,
  id: string,
  taskId: string | undefined,
): Promise<CommitReceipt> {
  const ledger = new Ledger(readJournal(journalPath(folder)).events);
  const task = [...ledger.queue.values()].find((each) => each.id === taskId);
  const checked = checkedTrees(ledger, task?.key);

  return withWorkspace(start.workspace, async (workspace) => {
    const { repository } = workspace.place;
    if (!repository || (await commitOf(repository, id)) === undefined) {
      throw new UsageError(
        `Run ${start.run} worked in ${start.workspace}, which has no commit ${id.slice(0, 8)}.`,
      );
    }
    const tree = await snapshotOfCommit(workspace, id);
    const same = STRONGEST_FIRST.flatMap((by) => checked.filter((it) => it.by === by && it.tree === tree))[0];
    const nearest = same ?? checked.findLast(({ seq }) => seq < madeAt(ledger, id));
    const differs = [
      ...(nearest ? await changedPaths(workspace, nearest.tree, tree) : []),
      ...(await changedBeyondSnapshots(repository, id)),
    ];
    return {
      id,
      task: task?.id ?? null,
      checkedBy: nearest?.by ?? null,
      same: same !== undefined && differs.length === 0,
      differs,
    };
  });
}

/** Every state of the files on which something passed, in order. */
function checkedTrees(ledger: Ledger, key: string | undefined): CheckedTree[] {
  const works = [...coverageOf(ledger).values()].filter(
    ({ phase, restored }) => !restored && (key === undefined || isWithin(phase.key, key)),
  );
  return works
    .flatMap(({ phase, began, isAcceptedJob, quotes, checks, proofs }): CheckedTree[] => [
      ...(isAcceptedJob && quotes > 0 && phase.outcome?.after
        ? [{ tree: phase.outcome.after, by: "quotes", seq: began } as const]
        : []),
      ...checks.map(({ tree, seq }) => ({ tree, by: "checks", seq }) as const),
      ...proofs
        .filter(({ proof }) => proof.verdict !== "fails")
        .map(({ to, seq }) => ({ tree: to, by: "proof", seq }) as const),
    ])
    .toSorted((a, b) => a.seq - b.seq);
}

/** When a `commit` phase made it. What was checked after that says nothing of it. */
function madeAt({ phases }: Ledger, id: string): number {
  const made = [...phases.values()].find(
    ({ kind, outcome }) => kind === "commit" && Object(outcome?.data).commit === id,
  );
  return made?.history[0]?.seq ?? Infinity;
}
