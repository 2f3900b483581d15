import { existsSync, lstatSync, rmSync, writeFileSync } from "node:fs";
import { readText } from "./settings-file.ts";

/** Notes a text file, or the absence of anything at the path. The result puts it back as it is now. */
export function remember(path: string): () => void {
  const existed = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const text = readText(path);
  return () => {
    if (!existed && existsSync(path)) rmSync(path, { recursive: true, force: true });
    else if (text !== undefined && ![text, undefined].includes(readText(path))) writeFileSync(path, text);
  };
}
