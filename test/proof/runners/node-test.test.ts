import { expect, test } from "vitest";
import { changedProject } from "../change.ts";

const HEAD = `const { test, describe, before } = require("node:test");
const assert = require("node:assert/strict");
const { add } = require("../add.js");
`;
const FILES = {
  "add.js": "exports.add = (a, b) => a + b;\n",
  "test/add.test.js": `${HEAD}test("adds", () => assert.equal(add(1, 2), 3));\n`,
};

test("node --test is read test by test, behind a command with its own options and reporter", async () => {
  const project = changedProject(FILES);
  const command = "NODE_OPTIONS=--no-warnings node --test --test-reporter=dot test/*.test.js";

  const proof = await project.proveOnly(
    {
      "add.js": "exports.add = (a, b) => a * b;\n",
      "test/add.test.js": `${HEAD}test.skip("adds", () => assert.equal(add(1, 2), 3));
test("multiplies", () => assert.equal(add(2, 3), 6));
`,
    },
    ["--test", command],
  );

  expect(proof.tests).toEqual({ passed: 1, failed: 0, skipped: 1, perTest: true });
  expect(proof.fixed).toEqual(["test/add.test.js > multiplies"]);
  expect(proof.findings).toMatchObject([{ code: "SILENCED", test: "test/add.test.js > adds", line: 4 }]);
  expect(proof.findings[0].message).toContain("expected 3, got 2");
});
