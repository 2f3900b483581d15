// What the items of one merge queue share.
import type { TestTerms } from "../../../journal/events/proof.ts";
import type { Ticket } from "../../../journal/events/queue-events.ts";
import type { PhaseRecord } from "../../../journal/folds/ledger.ts";
import type { Snapshot, Workspace } from "../../../workspace/workspace.ts";
import type { GroupPhase } from "../../model.ts";
import type { Stage, Visit } from "../../run/stage.ts";
import type { Demands } from "../demands.ts";
import type { Lane, LiveRun } from "../run.ts";

export interface MergeQueue {
  run: LiveRun;
  /** Where the items land. */
  lane: Lane;
  /** The folder that their copies are made from. */
  origin: Workspace;
  visit: Visit<GroupPhase>;
  stageOf(run: LiveRun, lane: Lane): Stage;
  /** The group's own, which prove every landing. */
  tests: TestTerms | undefined;
  /** Whether the items' jobs all run on other machines, so that an item needs a copy only to be proved. */
  diskless: boolean;
  /** How many items share the budget. */
  size: number;
  /** What has landed so far. */
  landed: {
    /** In order, each with the files that it changed. */
    items: { ticket: Ticket; paths: string[]; tree: Snapshot }[];
    /** What their jobs demand of every later landing. */
    demands: Demands;
    /** Those of their jobs that installed packages or made ignored files. */
    withAdditions: PhaseRecord[];
  };
  /** Waits for the sole right to land, and gives the way to let it go. */
  takeTurn(): Promise<() => void>;
}
