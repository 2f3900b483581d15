import { lstatSync, rmSync } from "node:fs";
import { rewriteAtomically } from "../../paths/write-atomically.ts";
import { readText } from "./settings-file.ts";

/**
 * Notes a path before an agent writes there for itself. The result removes whatever has appeared at it. It
 * puts back a file's text only if `mark` has come into it, since any other change may be a person's.
 */
export function remember(path: string, mark?: string): () => void {
  const existed = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const text = readText(path);
  return () => {
    if (!existed) return rmSync(path, { recursive: true, force: true });
    if (mark === undefined || text === undefined || text.includes(mark)) return;
    if (readText(path)?.includes(mark)) rewriteAtomically(path, text);
  };
}
