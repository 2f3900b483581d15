/** A proof's findings by the test that each is about. One that stands for several tests is under each of them. */
export const findingsByTest = ({ findings }): Record<string, any> =>
  Object.fromEntries(findings.flatMap((found) => (found.tests ?? [found.test]).map((id) => [id, found])));
