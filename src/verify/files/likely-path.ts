import { posix } from "node:path";
import { composed } from "../../text/text.ts";

/** Guesses which of `paths` was meant by one that does not exist: same name, case and extension aside. */
export function pathGuesser(paths: string[]): (missing: string) => string | undefined {
  const stem = (path: string): string => composed(posix.parse(path).name).toLowerCase();
  const byStem = new Map<string, string[]>();
  for (const path of paths) {
    const key = stem(path);
    if (!byStem.has(key)) byStem.set(key, []);
    byStem.get(key)?.push(path);
  }
  return (missing) => {
    const likeness = (path: string): number => sharedEnding(path.toLowerCase(), missing.toLowerCase());
    const others = byStem.get(stem(missing))?.filter((path) => path !== missing) ?? [];
    if (others.length === 0) return undefined;
    return others.reduce((best, path) => (likeness(path) > likeness(best) ? path : best));
  };
}

function sharedEnding(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) length += 1;
  return length;
}
