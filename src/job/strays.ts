// Changes outside a job's scope: finding them, and taking them out.
import type { JobScope } from "../journal/events/job-events.ts";
import { count, formatList } from "../text/format.ts";
import { type Guarded, restoreGuarded } from "../workspace/repository/guarded.ts";
import { createScope } from "../workspace/scope.ts";
import type { Snapshot, Workspace } from "../workspace/workspace.ts";
import { changedPaths, changeFiles, type Site } from "./files.ts";

export async function findStrays(
  workspace: Workspace,
  scope: JobScope,
  { baseline, tree }: { baseline: Snapshot; tree: Snapshot },
): Promise<string[]> {
  const allowed = createScope(scope.write, scope);
  return (await changedPaths(workspace, baseline, tree)).filter((path) => !allowed.allows(path));
}

/** Returns the files as they are afterwards. */
export async function undoStrays(
  site: Site,
  cause: "scope" | "crash",
  scope: JobScope,
  { baseline, tree }: { baseline: Snapshot; tree: Snapshot },
): Promise<Snapshot> {
  const strays = await findStrays(site.workspace, scope, { baseline, tree });
  if (strays.length === 0) return tree;
  const clean = await site.workspace.overlay(tree, baseline, strays);
  await changeFiles(site, cause, tree, clean);
  return clean;
}

/** Undoes changes to git's hooks and configuration and returns their paths. Commits are only reported. */
export async function undoGitChanges({ workspace, record }: Site, before: Guarded): Promise<string[]> {
  const { restored, savedIn, commits } = await restoreGuarded(workspace, before);
  if (restored.length > 0) {
    record({
      type: "notice",
      text: `Put ${formatList(restored)} back. The changed version is saved in ${savedIn}.`,
    });
  }
  if (commits.length > 0) {
    const list = formatList(commits.map(({ id, subject }) => `${id.slice(0, 8)} "${subject}"`));
    record({
      type: "notice",
      text: `The worker made ${count(commits.length, "commit")}: ${list}. Only files are judged and undone; HEAD stays where it is.`,
    });
  }
  return restored;
}

/** `tree`, without what it changes outside the job's scope. */
export async function inScope(
  { scope }: { scope: JobScope },
  workspace: Workspace,
  sent: Snapshot,
  tree: Snapshot,
): Promise<Snapshot> {
  return workspace.overlay(tree, sent, await findStrays(workspace, scope, { baseline: sent, tree }));
}

/** In a copy, takes out what a check or a server wrote outside the scope since `baseline`. Nobody's work is in that. */
export async function dropStrays(
  { job, workspace }: { job: { scope: JobScope }; workspace: Workspace },
  baseline: Snapshot,
  tree: Snapshot,
): Promise<Snapshot> {
  const kept = await inScope(job, workspace, baseline, tree);
  if (kept !== tree) await workspace.checkout(tree, kept);
  return kept;
}
