import { applyChange, changedPaths, changeFiles } from "../../job/files.ts";
import type { RunEntry } from "../../journal/file/runs.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { formatList } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";
import { recorder } from "../../workflow/live/run.ts";
import { withUserEdits } from "../../workflow/live/user-edits.ts";
import { stopOpenTurn } from "../hook/open-turn.ts";
import { Turn } from "../hook/turn.ts";
import type { Host } from "../plan/host.ts";
import { closeKilledRun } from "./resume.ts";
import { Session } from "./session.ts";

export type Undone = { paths: string[] } | { refused: string };

/** Takes back what the run has changed since one of its snapshots, and keeps the user's edits. */
export async function undoSince(
  session: Session,
  key: string,
  since: { tree: string; seq: number },
): Promise<Undone> {
  const { ledger, workspace } = session;
  const record = recorder(session, key);
  const [last, now] = [ledger.lane(MAIN_LANE).tree, await workspace.snapshot()];
  const during = await withUserEdits(session, since.tree, since.seq);
  const { tree, conflicts } = await applyChange(workspace, { from: last, to: now }, during.tree, "change");

  const contested = [...new Set([...during.conflicts, ...conflicts])];
  if (contested.length > 0) {
    return {
      refused: `Nothing was undone: your later edits conflict with undoing ${formatList(contested)}. \`harness-agent diff ${session.id}\` shows what the run changed.`,
    };
  }
  if (last !== now) record({ type: "files.edited", from: last, to: now });
  const kept = await changeFiles({ workspace, record }, "undo", now, tree);
  if (kept.length > 0) {
    return { refused: `All was undone but ${formatList(kept)}, where you edited the same lines meanwhile.` };
  }
  return { paths: await changedPaths(workspace, now, tree) };
}

/** The paths of an undo that was cut short. */
export function unfinishedUndo({ ledger, journal }: Session): string[] {
  const { changing } = ledger.lane(MAIN_LANE);
  const event = changing && journal.events.findLast((it) => it.type === "files.changing");
  return event?.cause === "undo" && event.to === changing?.to ? event.paths : [];
}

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
