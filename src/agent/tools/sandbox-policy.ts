// What `agent.sandbox` lets a shell command do: write within the job's scope, and nowhere else.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { partitionGlobs, splitGlob } from "../../paths/glob.ts";
import type { SandboxPolicy } from "../../process/sandbox.ts";
import type { Assignment } from "../assignment.ts";
import { realPathInside, realTarget } from "../paths.ts";

export function sandboxPolicy({ cwd, permissions: { write, network } }: Assignment): SandboxPolicy {
  const root = realTarget(cwd);
  const { included, excluded } = partitionGlobs(write);
  const guarded = [".git", ".harness-kit", ...excluded.map((glob) => glob.replace(/\/\*\*$/, ""))];
  return {
    writable: included.flatMap((glob) => writablePath(root, glob)),
    readOnly: guarded.map((path) => join(root, path)).filter(existsSync),
    network,
  };
}

/** The OS knows only paths that exist, so a glob opens its whole folder, and so does a file still to be made. */
function writablePath(root: string, glob: string): string[] {
  const { base, rest } = splitGlob(glob);
  const inner = realPathInside(root, base);
  if (inner === undefined) return [];
  const path = join(root, inner);
  if (existsSync(path)) return [path];
  const folder = rest === "" ? dirname(path) : path;
  mkdirSync(folder, { recursive: true });
  return [folder];
}
