// Which of a project's named steps, such as npm scripts or make rules, decide what tests run.

const BUILDS_OR_LINTS =
  /^(pre|post)?(all|build|compile|bundle|gen|generate|codegen|clean|install|deps|prepare|lint|fmt|format|vet|types?|typecheck|tsc)\b/;
const RUNS_TESTS =
  /\b(jest|vitest|_?mocha|ava|tap|tape|pytest|unittest|tox|gotestsum|nextest|ctest)\b|(\s|--)test(\s|$)/;

export const wordsIn = (text: string): string[] => text.match(/[\w:.*/@-]+/g) ?? [];

/**
 * The steps that `first` lead to. `steps` has the text of each, and `next` gives the names that one may call.
 * A step that only builds or lints is left out, since it has to fit the code.
 */
export function testSteps(
  steps: ReadonlyMap<string, string>,
  first: readonly string[],
  next: (name: string, text: string) => string[],
): Set<string> {
  const reached = new Set(first.filter((name) => steps.has(name)));
  for (const name of reached) {
    for (const other of next(name, steps.get(name) ?? "")) if (steps.has(other)) reached.add(other);
  }
  return new Set(
    [...reached].filter((name) => !BUILDS_OR_LINTS.test(name) || RUNS_TESTS.test(steps.get(name) ?? "")),
  );
}
