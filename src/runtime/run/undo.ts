import { applyChange, changedPaths, changeFiles } from "../../job/files.ts";
import { MAIN_LANE } from "../../journal/folds/lanes.ts";
import { formatList } from "../../text/format.ts";
import { recorder } from "../../workflow/live/run.ts";
import { withUserEdits } from "../../workflow/live/user-edits.ts";
import type { Session } from "./session.ts";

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
