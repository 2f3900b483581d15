import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../support/project.ts";
import { changedProject } from "../change.ts";

const source = (operator) => `export const add = (a, b) => a ${operator} b;
if (import.meta.vitest) {
  const { test, expect } = import.meta.vitest;
  test("adds", () => expect(add(1, 2)).toBe(3));
}
`;

test("vitest's projects and in-source tests are read, and its configured reporters still report", async () => {
  const project = changedProject({
    ".gitignore": "node_modules\n",
    "src/add.js": source("-"),
    "src/__snapshots__/add.js.snap": "// Vitest Snapshot v1\n\nexports[`obsolete 1`] = `1`;\n",
    "reporter.mjs": `export default class {
  onInit(vitest) { this.vitest = vitest; }
  onTestRunEnd() { console.log("own reporter saw", this.vitest.state.getFiles().length); }
}`,
    "vitest.config.mjs": `export default { test: {
  maxWorkers: 1,
  reporters: ["./reporter.mjs", ["tap-flat", {}]],
  projects: ["one", "two"].map((name) => ({ test: { name, includeSource: ["src/*.js"] } })),
} };`,
  });
  mkdirSync(join(project.root, "node_modules"));
  symlinkSync(join(packageRoot, "node_modules/vitest"), join(project.root, "node_modules/vitest"));
  const vitest = "node node_modules/vitest/vitest.mjs";

  const proof = await project.proveOnly({ "src/add.js": source("+") }, [
    "--test",
    `${vitest} > out.txt && grep "own reporter saw 2" out.txt && grep "^ok 2" out.txt`,
  ]);

  expect(proof).toMatchObject({ verdict: "holds", tests: { passed: 2, failed: 0, perTest: true } });
  expect(proof.fixed.toSorted()).toEqual(["src/add.js > one > adds", "src/add.js > two > adds"]);
});
