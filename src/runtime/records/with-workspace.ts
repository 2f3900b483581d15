import { stateFolder } from "../../paths/project.ts";
import { Workspace } from "../../workspace/workspace.ts";

/** Opens a workspace for one piece of work. One that is left open keeps `prune` from freeing snapshots. */
export async function withWorkspace<T>(root: string, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = await Workspace.open({ root, home: stateFolder() });
  try {
    return await work(workspace);
  } finally {
    workspace.close();
  }
}
