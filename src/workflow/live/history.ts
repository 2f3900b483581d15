// `restore`, `commit` and undo: each needs the run's changes told apart from the user's.
import { applyChange, changedPaths, changeFiles } from "../../job/files.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { count, formatList } from "../../text/format.ts";
import { commitPaths } from "../../workspace/repository/commit.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Lane, type LiveRun, recorder, siteOf } from "./run.ts";

/** One of the run's snapshots with the user's edits since, which win wherever the two conflict. */
export async function withUserEdits(
  { ledger, workspace }: Pick<LiveRun, "ledger" | "workspace">,
  snapshot: Snapshot,
  since = ledger.snapshots.get(snapshot) ?? 0,
): Promise<{ tree: Snapshot; conflicts: string[] }> {
  const conflicts = new Set<string>();
  let tree = snapshot;
  for (const edit of ledger.lane(MAIN_LANE).edits.filter(({ seq }) => seq > since)) {
    const carried = await applyChange(workspace, edit, tree, "change");
    tree = carried.tree;
    for (const path of carried.conflicts) conflicts.add(path);
  }
  return { tree, conflicts: [...conflicts] };
}

/** What a step's changes are measured from. When it runs again, what it wrote the first time is still its own. */
export async function firstFound(run: LiveRun, key: string, now: Snapshot): Promise<Snapshot> {
  const phase = run.ledger.phases.get(key);
  if (!phase || phase.before === now) return now;
  if (phase.lane !== MAIN_LANE) return phase.before;
  return (await withUserEdits(run, phase.before, phase.history[0]?.seq)).tree;
}

function unknownSnapshot(snapshot: string): Outcome {
  return failed(
    "output",
    `restore: ${JSON.stringify(snapshot.slice(0, 80))} is not a snapshot of this run. Give a phase's before or after.`,
  );
}

export async function restore(
  run: LiveRun,
  lane: Lane,
  key: string,
  snapshot: string,
  now: Snapshot,
): Promise<Outcome> {
  if (!run.ledger.snapshots.has(snapshot)) return unknownSnapshot(snapshot);
  const { tree, conflicts } = await withUserEdits(run, snapshot);
  await changeFiles(await siteOf(run, lane, key), "restore", now, tree);
  if (conflicts.length > 0) {
    recorder(
      run,
      key,
    )({
      type: "notice",
      text: `Did not restore ${formatList(conflicts)}, where you have edited the same lines.`,
    });
  }
  return outcome("accepted", { attempts: 1 });
}

/** The paths that accepted phases changed since the last commit, and those files without the run's changes. */
async function uncommitted(run: LiveRun, now: Snapshot): Promise<{ paths: string[]; before: Snapshot }> {
  const { ledger, journal, workspace } = run;
  const last = journal.events.findLast(
    (event) =>
      event.type === "phase.settled" &&
      event.status === "accepted" &&
      ledger.phases.get(event.key)?.kind === "commit",
  );
  const since =
    last?.type === "phase.settled" && last.after ? { tree: last.after, seq: last.seq } : ledger.start;
  const { tree: before, conflicts } = await withUserEdits(run, since.tree, since.seq);

  const accepted = new Set<string>();
  for (const event of journal.events.slice(since.seq)) {
    if (event.type !== "phase.settled" || event.status !== "accepted") continue;
    const kind = ledger.phases.get(event.key)?.kind;
    if (kind !== "group" && kind !== "use") for (const path of event.changed) accepted.add(path);
  }
  const differing = new Set([...(await changedPaths(workspace, before, now)), ...conflicts]);
  return { paths: [...accepted].filter((path) => differing.has(path)), before };
}

export async function commit(
  run: LiveRun,
  lane: Lane,
  message: string,
  now: Snapshot,
  signal: AbortSignal,
): Promise<Outcome> {
  // An isolated run's commits are made at its end, on its branch, from this output.
  if (lane.isFork && lane.name !== MAIN_LANE) return failed("command", "A fork has no branch to commit to.");
  if (lane.isFork) return outcome("accepted", { output: message, attempts: 1 });

  const { paths, before } = await uncommitted(run, now);
  const result =
    paths.length > 0
      ? await commitPaths(run.workspace, { paths, before, message, owner: run.id, signal })
      : { commit: undefined };
  if ("dirty" in result) {
    return failed(
      "conflict",
      `Nothing was committed: ${formatList(result.dirty)} also holds uncommitted work of yours. Commit the file yourself, then resume.`,
    );
  }
  if ("error" in result) return failed("command", result.error);
  const output = result.commit
    ? `Committed ${count(paths.length, "file")} as ${result.commit.slice(0, 8)}.`
    : "Nothing to commit.";
  return outcome("accepted", { output, data: { commit: result.commit ?? null }, attempts: 1 });
}
