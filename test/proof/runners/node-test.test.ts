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

test("a file that crashes or exits early is a failure, a plain script is a test, and a helper is neither", async () => {
  const project = changedProject(FILES);

  const proof = await project.proveOnly(
    {
      "test/crashes.js": `${HEAD}test("a", () => {});\nthrow new Error("at the top");\n`,
      "test/exits.js": `${HEAD}test("a", () => process.exit(0));\ntest("b", () => {});\n`,
      "test/hook.js": `${HEAD}describe("db", () => {
  before(() => { throw new Error("no database"); });
  test("reads", () => {});
});
test.todo("later", () => assert.fail());
`,
      "test/empty.js": HEAD,
      "test/helper.js": "exports.one = 1;\n",
      "test/passing-script.js": 'require("node:assert").equal(1, 1);\n',
      "test/failing-script.js": 'require("node:assert").deepEqual({ a: 0, b: [1] }, { a: 0, b: [2] });\n',
    },
    ["--test", "node --test"],
  );

  expect(proof.tests).toEqual({ passed: 2, failed: 4, skipped: 2, perTest: true });
  expect(proof.findings.map(({ code, test: id }) => `${code} ${id}`).toSorted()).toEqual([
    "BROKEN test/crashes.js",
    "BROKEN test/exits.js",
    "BROKEN test/failing-script.js > the whole file",
    "BROKEN test/hook.js > db",
  ]);
  expect(JSON.stringify(proof.findings)).toContain("expected 2, got 1 at b.0");
});

test("a file that is run directly is read, and so is a second runner, but not one that a test starts", async () => {
  const project = changedProject({
    ...FILES,
    "fixture.js": `${HEAD}test("inner", () => assert.fail());\n`,
    "test/outer.js": `${HEAD}test("outer", () => {
  assert.equal(require("node:child_process").spawnSync("node", ["fixture.js"]).status, 1);
  assert.equal(process.env.NODE_OPTIONS, undefined);
});
`,
  });

  const proof = await project.proveOnly({ "add.js": "exports.add = (a, b) => b + a;\n" }, [
    "--test",
    "node test/outer.js && node --test test/add.test.js",
  ]);

  expect(proof).toMatchObject({ verdict: "holds", tests: { passed: 2, failed: 0, perTest: true } });
});

test.each(["test/missing.js", "--test-name-pattern=mistyped"])(
  "node --test %s runs nothing",
  async (words) => {
    const project = changedProject(FILES);

    const proof = await project.proveOnly({ "add.js": "exports.add = (a, b) => b + a;\n" }, [
      "--test",
      `node --test ${words}`,
    ]);

    expect(proof.codes).toContain("NOTHING_RAN");
  },
);
