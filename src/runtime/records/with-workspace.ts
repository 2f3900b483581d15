import { stateFolder } from "../../paths/project.ts";
import { whyUnwritable } from "../../paths/unwritable.ts";
import { Workspace } from "../../workspace/workspace.ts";

/**
 * Opens a workspace to read its snapshots, even if the state folder is full or read-only. One that is left
 * open keeps `prune` from freeing snapshots.
 */
export async function withWorkspace<T>(root: string, read: (workspace: Workspace) => Promise<T>): Promise<T> {
  const attempt = async (readOnly: boolean): Promise<T> => {
    const workspace = await Workspace.open({ root, home: stateFolder(), readOnly });
    try {
      return await read(workspace);
    } finally {
      workspace.close();
    }
  };
  try {
    return await attempt(false);
  } catch (error) {
    if (!whyUnwritable(error)) throw error;
    return attempt(true);
  }
}
