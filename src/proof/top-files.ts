import { mkdirSync, rmSync } from "node:fs";
import { overwrite } from "../workspace/store/overwrite.ts";
import { EMPTY_TREE } from "../workspace/store/trees.ts";
import { type Snapshot, Workspace } from "../workspace/workspace.ts";

export const CONFIG_FILE = ".harness-kit/config.yaml";

/** Lends a folder with the files at the top of a snapshot, its configuration and `others`, for code that reads the disk. */
export async function withTopFiles<T>(
  workspace: Workspace,
  tree: Snapshot,
  use: (folder: string) => T | Promise<T>,
  others: readonly string[] = [],
): Promise<T> {
  const { store } = workspace;
  const names = [
    ...store.trees.list(EMPTY_TREE).namesThatDiffer(store.trees.list(tree)),
    CONFIG_FILE,
    ...others,
  ];
  const folder = store.scratch();
  mkdirSync(folder, { recursive: true });
  try {
    await overwrite(store, folder, EMPTY_TREE, await workspace.overlay(EMPTY_TREE, tree, names));
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
