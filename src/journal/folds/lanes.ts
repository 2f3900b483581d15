import type { JournalEvent } from "../events/events.ts";

/** The run's own files. Each item of a parallel group has a lane of its own, named by its key. */
export const MAIN_LANE = "";

/** What the journal knows of one set of files. */
export interface LaneRecord {
  readonly base: string;
  /** The files as they were last seen. */
  tree: string;
  /** The changes that were not the run's, in order. */
  readonly edits: { from: string; to: string; seq: number }[];
  /** A change that the harness announced and may not have finished. */
  changing?: { from: string; to: string } | undefined;
}

export const newLane = (base: string): LaneRecord => ({ base, tree: base, edits: [] });

/** `readOnly` says that the phase's worker has no means to write, so that what changed is the user's. */
export function advanceLane(lane: LaneRecord, event: JournalEvent, readOnly: boolean): void {
  lane.changing = undefined;
  const edited = (to: string): void => {
    if (to !== lane.tree) lane.edits.push({ from: lane.tree, to, seq: event.seq });
  };

  switch (event.type) {
    case "files.edited":
      edited(event.to);
      lane.tree = event.to;
      break;
    case "files.changing":
    case "job.returned":
    case "items.merged":
      lane.changing = { from: event.from, to: event.to };
      lane.tree = event.to;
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
