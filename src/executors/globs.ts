import fastGlob from "fast-glob";
import { normalGlob, splitGlob, withPlainParentheses } from "../paths/glob.ts";

/** One pattern of a scope, with no braces left in it. */
export interface ScopePattern {
  glob: string;
  /** The path up to the first segment with a wildcard, without escapes. Empty at the workspace's root. */
  base: string;
  /** The segments after `base`. Empty when the pattern names one path. */
  rest: string;
}

function readPattern(spelled: string): ScopePattern {
  const glob = withPlainParentheses(normalGlob(spelled));
  return { glob, ...splitGlob(glob) };
}

const expandBraces = (glob: string): string[] =>
  fastGlob.generateTasks(glob).flatMap((task) => task.positive);

/**
 * A job's `write`, taken apart for a CLI whose own patterns say less. What a CLI is told may be wider than
 * the scope, since the gate judges the result. It must never be narrower, or honest work would be refused.
 */
export function readScope(write: readonly string[]): { included: ScopePattern[]; excluded: ScopePattern[] } {
  const read = (globs: string[]): ScopePattern[] =>
    globs
      .flatMap(expandBraces)
      .map(readPattern)
      .filter(({ glob }) => !glob.split("/").includes(".."));
  const exclusions = write.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  return {
    included: read(write.filter((glob) => /^[^!]/.test(glob))),
    excluded: read([...exclusions, ".harness-kit/**"]),
  };
}
