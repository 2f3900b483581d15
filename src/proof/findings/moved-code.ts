// Code that moves to another file takes the imports of its tests along. That rewrites no test.
import type { Finding } from "../../journal/events/proof.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { stemOf } from "../runs/ignored-files.ts";
import { readTexts } from "../sides/read-texts.ts";
import type { Comparison } from "./comparison.ts";

const IMPORTS = /^\s*(import|from)\s|^\}? ?from\s|= require\(/;

/** Makes a note of each old file that cannot load only because it imports code from where that was. */
export async function excuseMoves(
  workspace: Workspace,
  { sides, oldTests }: Comparison,
  findings: readonly Finding[],
): Promise<Finding[]> {
  const newModules = new Set(
    sides.codeSide.flatMap(({ path, kind }) => (kind === "added" ? stemOf(path) : [])),
  );
  const files = sides.testSide.map(({ path }) => path).filter((path) => oldTests.obstacles.has(path));
  if (newModules.size === 0 || files.length === 0) return [...findings];
  const [oldTexts, newTexts] = [
    await readTexts(workspace, sides.before, files),
    await readTexts(workspace, sides.after, files),
  ];

  function onlyFollows(file: string): boolean {
    const [old = [], now = []] = [oldTexts.get(file)?.split("\n"), newTexts.get(file)?.split("\n")];
    const rest = (lines: string[]): string => lines.filter((line) => !IMPORTS.test(line)).join("\n");
    const known = new Set(old);
    const added = now.filter((line) => !known.has(line));
    return (
      rest(old) === rest(now) &&
      added.some((line) => line.split(/[^\w-]+/).some((word) => newModules.has(word)))
    );
  }
  const followers = new Set(files.filter(onlyFollows));
  const message = "Only its imports changed, to follow code that moved.";
  return findings.map((found) => {
    const { code, test = "", file } = found;
    return code === "REWRITTEN" && followers.has(test) ? { code, level: "note", test, file, message } : found;
  });
}
