// The worker and someone else have changed the same lines. The other's stay, and the worker repairs its change.
import type { JournalEvent } from "../journal/events/events.ts";
import type { Fault, JobEvent } from "../journal/events/job-events.ts";
import { excerpt, formatList } from "../text/format.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Work } from "./land.ts";
import type { Progress } from "./progress.ts";

const LONGEST_PATCH = 20_000;

export const conflictMessage = (paths: readonly string[]): string =>
  `Its changes conflict with edits made meanwhile in ${formatList(paths)}.`;

export async function conflictFault(
  workspace: Workspace,
  { from, to }: Work,
  paths: string[],
): Promise<Fault> {
  const patch = excerpt(await workspace.diff(from, to, paths), LONGEST_PATCH);
  return {
    reason: "conflict",
    code: "CONFLICT",
    paths,
    work: to,
    message: conflictMessage(paths),
    detail: `Those files now hold those edits, without your changes. Keep the edits, and make your change again on top. It was:\n${patch}`,
  };
}

/** The verdict that sends the latest answer back, for a conflict that is found outside a landing. */
export async function conflictVerdict(
  workspace: Workspace,
  { answer, verdict, baseline, tree }: Progress,
  work: Work,
  paths: string[],
): Promise<JobEvent> {
  const faults = [await conflictFault(workspace, work, paths)];
  return {
    type: "attempt.judged",
    attempt: answer?.attempt ?? 0,
    claims: verdict?.claims ?? [],
    faults,
    baseline,
    tree,
  };
}

/** The files that conflicted, and that the worker has only written again as it had them, over the other's edits. */
export function unrepaired(
  workspace: Workspace,
  history: readonly JournalEvent[],
  { from, to }: Work,
): string[] {
  const faults = history.flatMap((event) => ("faults" in event ? event.faults : []));
  const repeated = faults.flatMap(({ paths = [], work = from }) =>
    paths.filter((path) => !workspace.differs(work, to, path)),
  );
  return [...new Set(repeated)].filter((path) => workspace.differs(from, to, path));
}
