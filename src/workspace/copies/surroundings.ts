// The folders above a copy. They stand for those above the project, up to the first that the two have in common.
import { symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { locate, pathInside } from "../store/disk.ts";
import { namesBelow, statsOf } from "./mirror.ts";
import { removeTree } from "./remove-tree.ts";

/** What claude and codex read from the folders above the one that they work in. */
const INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude", ".mcp.json"];

/** Where a project's copy lies in `folder`. The path ends in the project's own name. */
export function pathOfCopy(project: string, folder: string): string {
  let common = dirname(project);
  while (pathInside(common, folder) === undefined) common = dirname(common);
  return join(folder, relative(common, project) || "project");
}

/** Each folder above the copy and below `folder`, that one included, with the real one that it stands for. */
function* standIns(
  project: string,
  folder: string,
): Generator<{ real: string; standIn: string; below: string }> {
  for (
    let [real, copy] = [project, pathOfCopy(project, folder)];
    copy !== folder;
    [real, copy] = [dirname(real), dirname(copy)]
  ) {
    yield { real: dirname(real), standIn: dirname(copy), below: basename(copy) };
  }
}

/**
 * Links what lies beside and above the project into the folders above its copy, and removes all else from them.
 * Links to `everything` let a write reach the user's other files, so they are only for a trial of the user's own code.
 */
export async function linkSurroundings(
  project: string,
  folder: string,
  what: "instructions" | "everything",
): Promise<void> {
  for (const { real, standIn, below } of standIns(project, folder)) {
    // The outermost one is really above the copy too, so its instructions are found as it is.
    const instructions = standIn === folder ? [] : INSTRUCTIONS;
    const names = what === "everything" ? namesBelow(real, ".") : instructions;
    const wanted = names.filter((name) => name !== below && name !== ".git" && statsOf(real, name));
    for (const name of namesBelow(standIn, ".")) {
      const isLinked = wanted.includes(name) && statsOf(standIn, name)?.isSymbolicLink();
      if (name !== below && !isLinked) await removeTree(locate(standIn, name));
    }
    for (const name of wanted) {
      if (!statsOf(standIn, name)) symlinkSync(locate(real, name), locate(standIn, name));
    }
  }
}
