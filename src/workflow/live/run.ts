import type { JobRunner } from "../../job/away/trip.ts";
import type { Work } from "../../job/land.ts";
import type { QueuedItem } from "../../journal/folds/queue.ts";
import type { SandboxSettings } from "../../workspace/copies/confinement.ts";
import type { Site } from "../../job/files.ts";
import type { Allowance, Executors } from "../../job/job.ts";
import type { KeyedEvent } from "../../journal/events/events.ts";
import type { Journal } from "../../journal/file/journal.ts";
import type { Ledger } from "../../journal/folds/ledger.ts";
import { Copies } from "../../workspace/copies/copies.ts";
import { Copy } from "../../workspace/copies/copy.ts";
import type { Head } from "../../workspace/copies/git-folder.ts";
import type { CopySettings } from "../../workspace/copies/setup.ts";
import type { Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { Failure } from "../run/stage.ts";
import type { Person } from "./person.ts";

/** A run that this process is carrying out. `ledger` follows `journal`. */
export interface LiveRun {
  id: string;
  journal: Journal;
  ledger: Ledger;
  /** The user's checkout. Its store holds the snapshots of every copy too. */
  workspace: Workspace;
  /** The sole right to change the checkout. A run that may write has it from its start. */
  checkout: { isHeld(): boolean; tryHold(): boolean };
  executors: Executors;
  /** Runs each job on another machine, in place of the gate here. */
  away?: JobRunner | undefined;
  allowance: Allowance;
  /** The files that each running job works on, by its key. */
  working: Map<string, { workspace: Workspace; copy: Copy | undefined }>;
  /** Absent when there is nobody to ask, so that the run pauses instead. */
  person?: Person | undefined;
  fork: CopySettings;
  copies: Copies;
  sandbox: SandboxSettings;
}

/** The files that some phases work on: the user's checkout, or a copy. */
export interface Lane {
  /** Its name in the ledger. */
  name: string;
  isCopy: boolean;
  /** A copy is made only when a phase really runs in it. */
  workspace: () => Promise<Workspace>;
  /** What that is, unless it is the user's own. */
  copy?: (() => Promise<Copy>) | undefined;
  /** Set where read-only jobs share the files. `watchers` counts those whose worker could write all the same. */
  shared?: { tree: Promise<Snapshot>; watchers: number } | undefined;
  /** The key of the innermost parallel group whose items share them. */
  sharedBy?: string;
  /** It exists only as snapshots, and `workspace` serves as their store: a branch, or an item whose jobs run elsewhere. */
  diskless?: boolean;
  /** Set where each item that lands becomes a commit. */
  branch?: Branch | undefined;
}

/** Its methods pause the run where the branch cannot be added to. */
export interface Branch {
  /** The branch's files now. Commits that others have added are recorded as the user's. */
  catchUp(key: string): Promise<Snapshot>;
  /** For before a copy is filled: what it gets from around the workspace must be as the branch has it. */
  checkSurroundings(key: string): Promise<void>;
  /** What a copy has checked out, for work on files that the branch has had. */
  headAt(tree: Snapshot): Head | undefined;
  /** Lands the change as one commit, and records that. */
  commit(item: QueuedItem, change: Work): Promise<Failure | undefined>;
}

/** The lane of a parallel group's item. With no `copy`, it is diskless. */
export const itemLane = (run: LiveRun, name: string, copy: Lane["copy"]): Lane => ({
  name,
  isCopy: true,
  diskless: !copy,
  copy,
  workspace: async () => (copy ? (await copy()).workspace : run.workspace),
});

export const recorder =
  (run: Pick<LiveRun, "journal">, key: string) =>
  (event: KeyedEvent): void =>
    run.journal.append({ ...event, key });

export async function siteOf(run: LiveRun, lane: Lane, key: string): Promise<Site> {
  return { workspace: await lane.workspace(), record: recorder(run, key) };
}

/** The files now. Whatever changed since the run last saw them is recorded as the user's. */
export async function currentFiles(run: LiveRun, lane: Lane, key: string): Promise<Snapshot> {
  if (lane.shared) return lane.shared.tree;
  if (lane.diskless) return run.ledger.lane(lane.name).tree;
  const to = await (await lane.workspace()).snapshot();
  const from = run.ledger.lane(lane.name).tree;
  if (from !== to) run.journal.append({ type: "files.edited", key, lane: lane.name || undefined, from, to });
  return to;
}
