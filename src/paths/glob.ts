// What a glob means, wherever one is written: in a scope, in a claim of absence or in the configuration.
import { isAbsolute } from "node:path";
import picomatch from "picomatch";
import { foldersAbove, isAtOrBelow } from "./paths.ts";

type Matcher = (path: string) => boolean;

/** A glob that names a folder covers all that is in it. One that starts with `!` excludes, wherever it stands. */
export function globMatcher(globs: readonly string[]): Matcher {
  const { included, excluded } = partitionGlobs(globs);
  const [includes, excludes] = [included.map(matcherOf), excluded.map(matcherOf)];
  return (path) => includes.some((matches) => matches(path)) && !excludes.some((matches) => matches(path));
}

/** For one glob in its normal form, with no `!`. */
export function matcherOf(glob: string): Matcher {
  // The text may be a path as it stands, such as the folder `app/[id]`.
  const name = unescapeGlob(glob);
  if (isLiteral(glob)) return (path) => isAtOrBelow(path, name);

  const matches = picomatch(withPlainParentheses(glob), { dot: true, nonegate: true, flags: "s" });
  // `src/*` stops at the files in src, but `packages/*/test` names folders.
  const namesFolders = isLiteral(glob.slice(glob.lastIndexOf("/") + 1)) || glob.endsWith("}");
  return (path) =>
    matches(path) ||
    isAtOrBelow(path, name) ||
    (namesFolders && foldersAbove(path).some((folder) => matches(folder)));
}

export function partitionGlobs(globs: readonly string[]): { included: string[]; excluded: string[] } {
  const normal = (list: string[]): string[] => list.map(normalGlob).filter(Boolean);
  return {
    included: normal(globs.filter((glob) => !glob.startsWith("!"))),
    excluded: normal(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1))),
  };
}

/** Without `./` and spare slashes. `.` is everything. */
export function normalGlob(glob: string): string {
  const parts = glob.split("/").filter((part) => part !== "" && part !== ".");
  return parts.length === 0 && glob !== "" ? "**" : parts.join("/");
}

/** `base` is the path before the first segment with a wildcard, without escapes. `rest` is what follows it. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const parts = glob.split("/");
  const firstWild = parts.findIndex((part) => !isLiteral(part));
  const fixed = firstWild === -1 ? parts.length : firstWild;
  return { base: unescapeGlob(parts.slice(0, fixed).join("/")), rest: parts.slice(fixed).join("/") };
}

export const isLiteral = (glob: string): boolean =>
  !/[*?[{(]/.test(withPlainParentheses(glob).replace(/\\./gs, ""));

export const unescapeGlob = (glob: string): string => glob.replace(/\\(.)/gs, "$1");

/** A glob that matches just this path, such as `app/[id]/page.tsx`. */
export function literalGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!+@|"^$]/g, "\\$&");
}

/** Escapes parentheses with no operator before them, which are part of a name, as in `app/(shop)/**`. */
export const withPlainParentheses = (glob: string): string =>
  glob.replace(/(?<![\\@!?*+])\(([^()|]*)\)/g, "\\($1\\)");

/** Whether a glob, or what it excludes, lies outside the folder that it is relative to. */
export function leadsOutside(glob: string): boolean {
  const path = glob.replace(/^!/, "");
  return isAbsolute(path) || path.split("/").includes("..");
}
