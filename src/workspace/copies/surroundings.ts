// The folders above a copy. They stand for those above the project, up to the first that the two have in common.
import { cpSync, existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { locate, pathInside, readIfPresent } from "../store/disk.ts";
import { namesBelow, statsOf } from "./mirror.ts";
import { removeTree } from "../../paths/remove-tree.ts";

/** What claude and codex read from the folders above the one that they work in. */
const INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude", ".mcp.json"];
/** The project's instruction files. One may import another with `@path`. */
const IMPORTERS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md"];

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
      const isLinked =
        wanted.includes(name) && name !== ".claude" && statsOf(standIn, name)?.isSymbolicLink();
      if (name !== below && !isLinked) await removeTree(locate(standIn, name));
    }
    for (const name of wanted) {
      if (statsOf(standIn, name)) continue;
      const hasRules =
        name === ".claude" && real !== homedir() && statsOf(real, ".claude/rules")?.isDirectory();
      if (hasRules) copyRules(join(real, name), join(standIn, name));
      else symlinkSync(locate(real, name), locate(standIn, name));
    }
  }
  if (what === "instructions") linkImports(project, folder);
}

/** claude passes over rules that it reaches through a link, so those are copied. The rest of their folder is linked. */
function copyRules(real: string, standIn: string): void {
  cpSync(join(real, "rules"), join(standIn, "rules"), { recursive: true });
  for (const name of namesBelow(real, ".")) {
    if (name !== "rules") symlinkSync(locate(real, name), locate(standIn, name));
  }
}

/** Links each file beside or above the project that its instructions import, as with `@../shared/style.md`. */
function linkImports(project: string, folder: string): void {
  const copy = pathOfCopy(project, folder);
  for (const importer of IMPORTERS) {
    const text = readIfPresent(join(project, importer))?.toString() ?? "";
    for (const [path] of text.matchAll(/(?<=(?:^|\s)@)\.\.\/[^\s#]+/g)) {
      const real = resolve(project, dirname(importer), path);
      const link = resolve(copy, dirname(importer), path);
      const isAroundCopy = pathInside(folder, link) !== undefined && pathInside(copy, link) === undefined;
      if (!isAroundCopy || existsSync(link) || !existsSync(real) || !statSync(real).isFile()) continue;
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(real, link);
    }
  }
}
