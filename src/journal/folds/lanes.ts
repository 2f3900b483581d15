import type { JournalEvent } from "../events/events.ts";

/** The run's own files. Each item of a parallel group has a lane of its own, named by its key. */
export const MAIN_LANE = "";

/** What the journal knows of one set of files. */
export interface LaneRecord {
  /** The files that its work lies on. A merge queue moves them up to what has landed. */
  base: string;
  /** The files as they were last seen. */
  tree: string;
  /** The changes that were not the run's, in order. */
  readonly edits: { from: string; to: string; seq: number }[];
  /** A change that the harness announced and may not have finished. One that `failed` is known to be unfinished. */
  changing?: { from: string; to: string; key: string; seq: number; failed?: true } | undefined;
}

export const newLane = (base: string): LaneRecord => ({ base, tree: base, edits: [] });

/** The harness has gone on, which shows that its change is done, unless that is known to have failed. */
export function goOn(lane: LaneRecord): void {
  if (!lane.changing?.failed) lane.changing = undefined;
}

/** Whether the event can be written while a change is under way, by the change itself or by another phase. */
function isAside(event: JournalEvent & { key: string }, { changing }: LaneRecord): boolean {
  if (event.type === "notice" && event.code === "DISPLACED") return true;
  return event.key !== changing?.key && /^(worker|tool|agent|check|copy)\./.test(event.type);
}

/** `readOnly` says that the phase's worker has no means to write, so that what changed is the user's. */
export function advanceLane(
  lane: LaneRecord,
  event: JournalEvent & { key: string },
  readOnly: boolean,
): void {
  const { key, seq } = event;
  if (!isAside(event, lane)) goOn(lane);
  const edited = (to: string): void => {
    if (to !== lane.tree) lane.edits.push({ from: lane.tree, to, seq });
  };

  switch (event.type) {
    case "branch.moved":
      edited(event.tree);
      lane.tree = event.tree;
      break;
    case "files.edited":
      edited(event.to);
      lane.tree = event.to;
      break;
    case "files.changing":
    case "job.returned":
    case "items.merged":
      if (!lane.changing?.failed) lane.changing = { from: event.from, to: event.to, key, seq };
      lane.tree = event.to;
      break;
    case "files.unfinished":
      lane.changing = { from: event.from, to: event.to, key, seq, failed: true };
      break;
    case "files.finished":
      lane.changing = undefined;
      edited(event.tree);
      lane.tree = event.tree;
      break;
    case "attempt.answered":
    case "attempt.stopped":
      if (readOnly) edited(event.tree);
      lane.tree = event.tree;
      break;
    case "job.started":
    case "attempt.judged":
    case "phase.stopped":
      lane.tree = event.tree;
      break;
    case "phase.settled":
      lane.tree = event.after ?? lane.tree;
      break;
    default:
  }
}
