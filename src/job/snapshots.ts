import type { Files } from "../verify/files/files.ts";
import { type Snapshot, Workspace } from "../workspace/workspace.ts";

/** The states of the files by which an answer is judged. */
export interface JobSnapshots {
  workspace: Workspace;
  /** The files as the worker found them. */
  found: Snapshot;
  /** What its changes are measured from. */
  baseline: Snapshot;
  /** The files as it left them. */
  tree: Snapshot;
  /** Whether `tree` is on the disk, where a file that git ignores can be quoted too. */
  onDisk: boolean;
  /** Someone else edited while the worker could only read, so a quote from `found` is honest too. */
  editedMeanwhile?: boolean;
}

/** The files that quotes are compared with. */
export const filesNow = ({ workspace, tree, onDisk }: JobSnapshots): Files =>
  onDisk ? workspace.disk() : workspace.files(tree);
