// `undo` of a whole run, of any kind.
import type { RunEntry } from "../../journal/file/runs.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { UsageError } from "../../text/usage-error.ts";
import { stopOpenTurn } from "../hook/open-turn.ts";
import { Turn } from "../hook/turn.ts";
import type { Host } from "../plan/host.ts";
import { closeKilledRun } from "../run/resume.ts";
import { Session } from "../run/session.ts";
import { type Undone, undoSince, unfinishedUndo } from "../run/undo.ts";

/** A conversation under the hook has no process of its own, so an open turn is no sign that one was killed. */
async function closeWhatIsOpen(session: Session): Promise<void> {
  const { ledger, workspace } = session;
  if (!ledger.start.cli || ledger.lane(MAIN_LANE).changing) return closeKilledRun(session);
  const turn = Turn.latest(session);
  if (!turn || turn.phase.outcome) return;
  await stopOpenTurn(turn, await workspace.snapshot(), (await workspace.place.repository?.head()) ?? null);
}

/** `commits` counts those that the run made, and `shared` has the files that another conversation may have changed. Both stay. */
export async function undoRun(
  entry: RunEntry,
  host: Host,
): Promise<Undone & { commits: number; shared: string[] }> {
  if (entry.start.isolate) {
    throw new UsageError(
      `Run ${entry.id} was isolated and changed none of your files. Its result is on a branch, if it has one.`,
    );
  }
  const session = await Session.reopen(entry, host);
  const { ledger } = session;
  try {
    if (ledger.undone) throw new UsageError(`Run ${entry.id} has been undone already.`);
    session.hold();
    const finished = unfinishedUndo(session);
    await closeWhatIsOpen(session);
    const result = await undoSince(session, "", ledger.start);
    if ("paths" in result) {
      session.journal.append({ type: "run.undone", usage: ledger.spend.usage });
      result.paths = [...new Set([...finished, ...result.paths])].sort();
    }
    return {
      ...result,
      shared: [
        ...new Set(
          session.journal.events.flatMap((event) => (event.type === "hook.shared" ? event.paths : [])),
        ),
      ],
      commits: [...ledger.phases.values()].filter(
        ({ kind, outcome }) => kind === "commit" && outcome?.status === "accepted",
      ).length,
    };
  } finally {
    await session.close();
  }
}
