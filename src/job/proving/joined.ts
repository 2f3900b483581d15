import { type Proof, verdictOf } from "../../journal/events/proof.ts";

/** A job has one proof, whatever the number of its test commands. */
export function joined(a: Proof, b: Proof): Proof {
  const fixed = [...new Set([...a.fixed, ...b.fixed])];
  const distinct = <Item>(items: Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const findings = distinct([...a.findings, ...b.findings]).filter(
    ({ code, level }) => code !== "UNPROVED" || level === "error" || fixed.length === 0,
  );
  return {
    verdict: verdictOf(findings),
    command: `${a.command}; ${b.command}`,
    tests: {
      passed: a.tests.passed + b.tests.passed,
      failed: a.tests.failed + b.tests.failed,
      skipped: a.tests.skipped + b.tests.skipped,
      perTest: a.tests.perTest && b.tests.perTest,
    },
    fixed,
    edited: distinct([...a.edited, ...b.edited]),
    marks: a.marks,
    findings,
  };
}
