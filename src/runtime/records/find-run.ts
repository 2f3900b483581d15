import { journalPath } from "../../journal/file/journal.ts";
import { eventsAfter } from "../../journal/file/read.ts";
import { listRuns, readRunEntry, type RunEntry, runIds } from "../../journal/file/runs.ts";
import { stateFolder, workspaceRoot } from "../../paths/project.ts";
import { formatList } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";

/** The ids that `reference` could mean: the one it is, or else all that it begins. */
export function matchingRuns(reference: string): string[] {
  const ids = runIds(stateFolder()).filter((id) => id.startsWith(reference));
  return ids.includes(reference) ? [reference] : ids;
}

/** For `findRun`: the latest run of a workflow or a dispatch. */
export const NO_CONVERSATION = {
  what: "run",
  accept: ({ start }: RunEntry): boolean => start.kind !== "conversation",
};

/** A run by its id or a unique prefix. Without one, the one that was last active in the workspace. */
export function findRun(
  reference: string | undefined,
  workspace: string | undefined,
  { what, accept }: { what: string; accept: (run: RunEntry) => boolean } = {
    what: "run",
    accept: () => true,
  },
): RunEntry {
  // An unset shell variable must not come to mean the latest run.
  if (reference === "") throw new UsageError("The run's id is empty.");
  if (reference === undefined) {
    const root = workspaceRoot(workspace);
    const { runs, problems } = listRuns(stateFolder(), root);
    const latest = runs.toSorted((a, b) => b.last.ts.localeCompare(a.last.ts)).find(accept);
    // An older run must not stand in for one that cannot be read.
    const hiding = problems.filter(({ modified }) => !latest || modified >= Date.parse(latest.last.ts));
    if (hiding.length > 0) {
      throw new UsageError(
        [...hiding.map(({ message }) => message), "To use another run, give its id."].join("\n"),
      );
    }
    if (!latest) throw new UsageError(`There is no ${what} in ${root} yet.`);
    return latest;
  }

  const [id, ...others] = matchingRuns(reference);
  if (others.length > 0) {
    throw new UsageError(`"${reference}" could be any of ${formatList([id ?? "", ...others])}.`);
  }
  const entry = id === undefined ? undefined : readRunEntry(stateFolder(), id);
  if (!entry) throw new UsageError(`There is no run "${reference}". \`harness-agent runs\` lists them.`);
  return entry;
}

/** Whether a lone argument names a phase of the latest run. A short name may well begin some run's id too. */
export function meansPhase(word: string, workspace: string | undefined): boolean {
  const ids = matchingRuns(word);
  if (ids.length === 0) return !/^[\da-f]{6,}$/.test(word);
  if (ids.includes(word) || listRuns(stateFolder(), workspaceRoot(workspace)).runs.length === 0) return false;
  const journal = journalPath(findRun(undefined, workspace).folder);
  const events = [...eventsAfter(journal, { bytes: 0, seq: 0 }, { only: new Set(["phase.started"]) })];
  return events.some((event) => "key" in event && `/${event.key}`.endsWith(`/${word}`));
}
