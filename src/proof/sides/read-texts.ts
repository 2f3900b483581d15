import { decodeText } from "../../text/text.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";

/** The text of each path that is a text file in the snapshot. */
export async function readTexts(
  workspace: Workspace,
  tree: Snapshot,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const { objects, trees } = workspace.store;
  // One process fetches them all.
  await objects.own(paths.flatMap((path) => trees.leaf(tree, path)?.id ?? []));
  const texts = new Map<string, string>();
  for await (const file of workspace.files(tree).read(paths)) {
    const text = "bytes" in file && file.target === file.path ? decodeText(file.bytes) : undefined;
    if (text !== undefined && !text.includes("\0")) texts.set(file.path, text);
  }
  return texts;
}
