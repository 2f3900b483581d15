import { join } from "node:path";
import { importFile } from "../paths/import-file.ts";
import { packageRoot } from "../paths/package-root.ts";
import { EMPTY_TREE } from "../workspace/store/trees.ts";
import { type Snapshot, Workspace } from "../workspace/workspace.ts";
import { withTopFiles } from "./top-files.ts";

/** How a project is tested or built. The rules are the shipped workflows', whose copies must work by themselves. */
export async function projectCommand(
  name: "test" | "build",
  root: string,
  installed = root,
): Promise<string | undefined> {
  const rules = join(packageRoot(), "workflows/shared/commands.mjs");
  const { commandOf } = (await importFile(rules)) as {
    commandOf: (name: string, root: string, installed: string) => string | undefined;
  };
  try {
    return commandOf(name, root, installed);
  } catch {
    // A broken package.json tells nothing.
    return undefined;
  }
}

/** The same, going by a snapshot. */
export async function commandIn(
  name: "test" | "build",
  workspace: Workspace,
  tree: Snapshot,
): Promise<string | undefined> {
  // Python's tests show which runner they are written for.
  const files = (await workspace.changes(EMPTY_TREE, tree)).map(({ path }) => path);
  const tests = files.filter((path) => /^tests?\/.*\.py$/.test(path));
  return withTopFiles(workspace, tree, (folder) => projectCommand(name, folder, workspace.root), tests);
}

/** The old side's, so that a change cannot choose how it is tested. But a change may bring a project's first tests. */
export const testCommandOf = async (
  workspace: Workspace,
  { before, after }: { before: Snapshot; after: Snapshot },
): Promise<string | undefined> =>
  (await commandIn("test", workspace, before)) ?? commandIn("test", workspace, after);
