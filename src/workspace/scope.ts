import {
  globMatcher,
  isLiteral,
  matcherOf,
  normalGlob,
  partitionGlobs,
  splitGlob,
  unescapeGlob,
} from "../paths/glob.ts";
import { isAtOrBelow, pathAndFolders } from "../paths/paths.ts";

export interface Scope {
  /** `path` is relative to the workspace, with forward slashes. */
  allows(path: string): boolean;
}

/** Compared without regard to case, since some file systems do. */
const ALWAYS_PROTECTED = /^\.harness-kit(\/|$)|(^|\/)\.git(\/|$)/i;

/**
 * Every one of `bounds` must allow a path too. `protect` lists paths, not globs.
 */
export function createScope(
  write: readonly string[],
  {
    bounds = [],
    protect = [],
  }: { bounds?: readonly (readonly string[])[]; protect?: readonly string[] } = {},
): Scope {
  const lists = [write, ...bounds].map(globMatcher);
  const protectedPaths = new Set(protect.map(normalGlob));
  return {
    allows: (path) =>
      !ALWAYS_PROTECTED.test(path) &&
      !/^\/|(^|\/)\.\.(\/|$)/.test(path) &&
      !pathAndFolders(path).some((it) => protectedPaths.has(it)) &&
      lists.every((matches) => matches(path)),
  };
}

/** Those of the `inner` globs that cannot be shown to lie within `outer`. */
export function within(inner: readonly string[], outer: readonly string[]): string[] {
  const { included, excluded } = partitionGlobs(outer);
  const ownExclusions = partitionGlobs(inner).excluded;
  const holes = excluded.filter((hole) => !ownExclusions.some((own) => covers(own, hole)));
  return inner.filter((glob) => {
    if (glob.startsWith("!")) return false;
    const wanted = normalGlob(glob);
    return !included.some((it) => covers(it, wanted)) || holes.some((hole) => mayMeet(hole, wanted));
  });
}

function covers(outer: string, inner: string): boolean {
  if (outer === inner || outer === "**" || outer === "**/*") return true;
  if (isLiteral(inner)) return matcherOf(outer)(unescapeGlob(inner));
  const [, folders = "", ending] = /^(.*?)\/?\*\*\/\*([^*?[\]{}()/\\]+)$/.exec(outer) ?? [];
  const fixed = splitGlob(inner).base;
  if (ending) return inner.endsWith(ending) && (folders === "" || covers(`${folders}/**`, inner));
  const wholeFolder = outer.replace(/\/\*\*(\/\*)?$/, "");
  if (wholeFolder === outer && !isLiteral(outer)) return false;
  return fixed !== "" && matcherOf(`${wholeFolder}/**`)(`${fixed}/any`);
}

function mayMeet(hole: string, glob: string): boolean {
  if (isLiteral(glob)) return matcherOf(hole)(unescapeGlob(glob));
  const [a, b] = [splitGlob(hole).base, splitGlob(glob).base];
  return a === "" || b === "" || isAtOrBelow(a, b) || isAtOrBelow(b, a);
}

/** For paths from the top of the repository, in which the workspace is at `prefix`. */
export const scopeFromTop =
  ({ prefix }: { prefix: string }, scope: Scope) =>
  (path: string): boolean =>
    path.startsWith(prefix) && scope.allows(path.slice(prefix.length));
