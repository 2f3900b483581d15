import picomatch from "picomatch";
import type { Finding } from "../../journal/events/proof.ts";
import { SEPARATOR } from "../runs/test-run.ts";

/** Whether `known` has a test's whole name, or the name of its file, one of its suites or itself, or a glob of one. */
function knownMatcher(known: readonly string[] = []): (id: string) => boolean {
  // In a name, a star matches slashes too.
  const globs = known
    .filter(Boolean)
    .map((pattern) => picomatch(pattern, { dot: true, bash: true, nonegate: true }));
  return (id) =>
    [id, id.slice(id.indexOf(SEPARATOR) + SEPARATOR.length), ...id.split(SEPARATOR)].some(
      (name) => known.includes(name) || globs.some((matches) => matches(name)),
    );
}

export function excuseKnown(findings: readonly Finding[], known: readonly string[] | undefined): Finding[] {
  const isKnown = knownMatcher(known);
  return findings.map((found) =>
    ["STILL_FAILING", "FLAKY"].includes(found.code) && found.test && isKnown(found.test)
      ? { ...found, level: "note" }
      : found,
  );
}
