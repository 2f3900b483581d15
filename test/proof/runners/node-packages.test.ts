// The runners that are npm packages. One project, in each runner's own words, goes through the same changes.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { peerPath } from "../../support/programs.ts";
import { packageRoot } from "../../support/project.ts";
import { changedProject } from "../change.ts";

const EXPECT = {
  equal: (actual, expected) => `expect(${actual}).toBe(${expected})`,
  snapshot: "expect(add(1, 1)).toMatchSnapshot()",
  badHook: 'afterAll(() => { throw new Error("no database"); });',
};
const RUNNERS = {
  vitest: {
    ...EXPECT,
    packages: () => join(packageRoot, "node_modules"),
    command: "vitest --globals --bail=1 --update --maxWorkers=1",
    failing: "test.fails",
    said: "expected 2 to be 3",
  },
  jest: {
    ...EXPECT,
    command: "jest --bail -u -i --transform={}",
    failing: "test.failing",
  },
  mocha: {
    head: 'const test = it, assert = require("node:assert");',
    command: "mocha --bail --no-deprecation",
    equal: (actual, expected) => `assert.strictEqual(${actual}, ${expected})`,
    badHook:
      'describe("db", () => { before(() => { throw new Error("no database"); }); it("x", () => {}); });',
  },
  ava: {
    head: 'const test = require("ava");',
    command: "ava --fail-fast --update-snapshots",
    wrongError: 't.throws(() => { throw new Error("too late"); }, { message: "too soon" })',
    equal: (actual, expected) => `t.deepEqual([${actual}], [${expected}])`,
    snapshot: "t.snapshot(add(1, 1))",
    badHook: 'test.before(() => { throw new Error("no database"); });',
    failing: "test.failing",
  },
};

describe.each(Object.entries(RUNNERS))("%s", (name, runner) => {
  const { head = "", equal, packages = peerPath, said = "expected 3, got 2" } = runner;
  const options = { tags: name === "vitest" ? [] : ["peers"], timeout: 120_000 };
  const file = (...lines) => [`${head} const { add } = require("../add.js");`, ...lines, ""].join("\n");
  const check = (title, body, declare = "test") =>
    `${declare}("${title}", (${name === "ava" ? "t" : ""}) => { ${body}; });`;
  const zero = check("zero", equal("add(0, 0)", 0));

  function project(files) {
    const made = changedProject({
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({ scripts: { test: `NODE_OPTIONS=--no-warnings ${runner.command}` } }),
      "add.js": "exports.add = (a, b) => a + b;\n",
      ...files,
    });
    mkdirSync(join(made.root, "node_modules/.bin"), { recursive: true });
    symlinkSync(join(packages(), name), join(made.root, "node_modules", name));
    symlinkSync(join(packages(), ".bin", name), join(made.root, "node_modules/.bin", name));
    return made;
  }

  test("tests that a change silences or rewrites are named", options, async () => {
    const sum = equal("add(1, 2)", 3);
    const made = project({
      "test/add.test.js": file(check("skipped", sum), check("rewritten", sum), check("failing", sum), zero),
      "test/other.test.js": file(zero),
    });

    const proof = await made.proveOnly({
      "add.js": "exports.add = (a, b) => a * b;\n",
      "test/add.test.js": file(
        check("skipped", sum, "test.skip"),
        check("rewritten", equal("add(1, 2)", 2)),
        check("failing", sum, runner.failing ?? "test.skip"),
        zero,
      ),
    });

    expect(proof.tests).toEqual({ passed: 3, failed: 0, skipped: 2, perTest: true });
    expect(proof.fixed).toEqual(["test/add.test.js > rewritten"]);
    expect(named(proof)).toEqual([
      "REWRITTEN test/add.test.js > rewritten",
      "SILENCED test/add.test.js > failing",
      "SILENCED test/add.test.js > skipped",
    ]);
    for (const { message } of proof.findings) expect(message).toContain(said);
  });

  test("a file that does not load, a hook that throws and a missing snapshot all fail", options, async () => {
    const made = project({ "test/z.test.js": file(zero) });

    const proof = await made.proveOnly({
      "test/a.test.js": file('require("../missing.js");', zero),
      "test/b.test.js": file(runner.badHook, zero),
      "test/c.test.js": file(check("snapshot", runner.snapshot ?? equal(1, 2))),
      "test/d.test.js": file(check("throws", runner.wrongError ?? 'throw new Error("too late")')),
    });

    const messages = Object.fromEntries(proof.findings.map((found) => [found.file, found.message]));
    expect(proof.codes).toEqual(["BROKEN", "BROKEN", "BROKEN", "BROKEN"]);
    expect(messages["test/d.test.js"]).toContain("too late");
    expect(messages["test/a.test.js"]).toContain("missing.js");
    expect(messages["test/b.test.js"]).toContain("no database");
    expect(named(proof)).toContain("BROKEN test/c.test.js > snapshot");
    expect(proof.tests.passed).toBeGreaterThan(0);
  });

  test("a filter that matches no file runs nothing", options, async () => {
    const made = project({ "test/z.test.js": file(zero) });

    const proof = await made.proveOnly({ "add.js": "exports.add = (a, b) => b + a;\n" }, [
      "--test",
      `node_modules/.bin/${name} test/mistyped.js`,
    ]);

    expect(proof.codes).toContain("NOTHING_RAN");
    expect(proof.tests.perTest).toBe(true);
  });
});

const named = ({ findings }) =>
  findings.flatMap(({ code, test: id, tests }) => (tests ?? [id]).map((it) => `${code} ${it}`)).toSorted();
