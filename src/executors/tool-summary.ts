import { oneLine } from "../text/text.ts";

const LONGEST = 200;

/** The argument that says most about a call, whichever tool it is. */
const TELLING = ["command", "file_path", "pattern", "url", "query", "path"];

export const relativeTo = (cwd: string, path: string): string =>
  path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;

/** A tool's input in a few words, for progress lines and the journal. */
export function summarise(input: Readonly<Record<string, unknown>>, cwd: string): string {
  const telling = TELLING.map((key) => input[key]).find((value) => typeof value === "string");
  return oneLine(telling === undefined ? JSON.stringify(input) : relativeTo(cwd, telling), LONGEST);
}
