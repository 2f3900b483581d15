// `restore`, `commit` and undo: each needs the run's changes told apart from the user's.
import { changedPaths, changeFiles } from "../../job/files.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { count, formatList } from "../../text/format.ts";
import { commitPaths } from "../../workspace/repository/commit.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import { type Lane, type LiveRun, recorder, siteOf } from "./run.ts";
import { onBase, ownChange, takenOut, withUserEdits } from "./user-edits.ts";

/** What a step's changes are measured from. When it runs again, what it wrote the first time is still its own. */
export async function firstFound(run: LiveRun, key: string, now: Snapshot): Promise<Snapshot> {
  const phase = run.ledger.phases.get(key);
  if (!phase || phase.before === now) return now;
  if (phase.lane !== MAIN_LANE) return (await onBase(run, phase.lane, phase.before)).tree;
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
  const wanted = await onBase(run, lane.name, snapshot);
  const { tree, conflicts } = await withUserEdits(run, wanted.tree, run.ledger.snapshots.get(snapshot));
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

/** The paths that accepted phases changed since the last commit, and those files without the run's changes. `missing` are the paths whose changes the user has taken out. */
async function uncommitted(
  run: LiveRun,
  now: Snapshot,
): Promise<{ paths: string[]; before: Snapshot; missing: string[] }> {
  const { ledger, journal, workspace } = run;
  const last = journal.events.findLast(
    (event) =>
      event.type === "phase.settled" &&
      event.status === "accepted" &&
      ledger.phases.get(event.key)?.kind === "commit",
  );
  const since =
    last?.type === "phase.settled" && last.after ? { tree: last.after, seq: last.seq } : ledger.start;
  const { tree, conflicts } = await withUserEdits(run, since.tree, since.seq);
  const own = await ownChange(run, since, now);

  const accepted = new Set<string>();
  for (const event of journal.events.slice(since.seq)) {
    if (event.type !== "phase.settled" || event.status !== "accepted") continue;
    const kind = ledger.phases.get(event.key)?.kind;
    if (kind !== "group" && kind !== "use") for (const path of event.changed) accepted.add(path);
  }
  const missing = (await takenOut(run, own, now)).filter((path) => accepted.has(path));
  // A file that the user rewrote keeps their version in `before`, so that it counts as holding work of theirs.
  const rewritten = await changedPaths(workspace, own.after, now);
  const before = await workspace.overlay(own.before, tree, rewritten);
  const differing = new Set([...(await changedPaths(workspace, own.before, own.after)), ...conflicts]);
  const paths = [...accepted].filter((path) => differing.has(path) && !missing.includes(path));
  return { paths, before, missing };
}

/** The paths whose changes a person has agreed to go on without. */
function givenUp({ ledger }: LiveRun): Set<string> {
  const approved = [...ledger.phases.values()].filter(({ pause }) => pause?.answer?.decision === "approve");
  return new Set(approved.flatMap(({ pause }) => pause?.request.refusal?.missing ?? []));
}

export async function commit(
  run: LiveRun,
  lane: Lane,
  message: string,
  now: Snapshot,
  signal: AbortSignal,
): Promise<Outcome> {
  // An isolated run's commits are made at its end, on its branch, from this output.
  if (lane.isCopy && lane.name !== MAIN_LANE) {
    return failed("command", "A parallel item has no branch to commit to.");
  }
  if (lane.isCopy) return outcome("accepted", { output: message, attempts: 1 });

  const { paths, before, missing } = await uncommitted(run, now);
  const excused = givenUp(run);
  if (missing.some((path) => paths.length === 0 || !excused.has(path))) {
    return failed(
      "conflict",
      `Nothing was committed: the run's changes to ${formatList(missing)} are no longer in your files. Bring them back, with \`git stash pop\` or from \`harness-agent diff ${run.id}\`, then resume.`,
    );
  }
  const { branch } = run.ledger;
  const result =
    paths.length > 0
      ? await commitPaths(run.workspace, { paths, before, message, branch, owner: run.id, signal })
      : { commit: undefined };
  if ("dirty" in result) {
    return failed(
      "conflict",
      `Nothing was committed: ${formatList(result.dirty)} also holds uncommitted work of yours. Commit the file yourself, then resume.`,
    );
  }
  if ("elsewhere" in result) {
    return failed(
      "conflict",
      `Nothing was committed: the run worked on ${branch}, and ${result.elsewhere} is checked out now. Switch back, or commit ${formatList(paths)} here yourself, then resume.`,
    );
  }
  if ("error" in result) return failed("command", result.error);
  const output = result.commit
    ? `Committed ${count(paths.length, "file")} as ${result.commit.slice(0, 8)}.`
    : "Nothing to commit.";
  return outcome("accepted", { output, data: { commit: result.commit ?? null }, attempts: 1 });
}
