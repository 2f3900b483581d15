// The proof forgives some failures, and spares some runs. None of that may hide a test that the change broke.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { peerPath } from "../support/programs.ts";
import { changedProject } from "./change.ts";
import { ADDS, CART, cartTests, GREEN, ROUNDS_ID, skipping, TAX, TEST } from "./shop.ts";

const ARGS = ["--test", TEST];
const BROKEN_TAX = TAX.replace("round", "floor");
const levels = ({ findings }) => findings.map(({ code, level, test }) => [code, level, test]);

test("a test that may fail is still missed when the change breaks it or skips it", async () => {
  const project = changedProject({
    ...GREEN,
    ".harness-kit/config.yaml": "tests: { known: [rounds half up] }\n",
  });
  expect(levels(await project.proveOnly({ "src/tax.js": BROKEN_TAX }, ARGS))).toEqual([
    ["BROKEN", "error", ROUNDS_ID],
  ]);

  const skipped = {
    "src/tax.js": BROKEN_TAX,
    "test/tax.test.js": skipping(GREEN["test/tax.test.js"], "rounds half up"),
  };
  expect(levels(await project.proveOnly(skipped, ARGS))).toContainEqual(["SILENCED", "look", ROUNDS_ID]);
});

test("where some tests cannot run in a copy, the others still speak against the change", async () => {
  const needsBuild = cartTests(ADDS).replace("../src/", "../dist/");
  const project = changedProject({ ...GREEN, "test/cart.test.js": needsBuild, ".gitignore": "dist\n" });
  project.write({ "dist/cart.js": CART, "src/tax.js": BROKEN_TAX });
  expect(await project.prove(ARGS)).toMatchObject({ verdict: "fails", codes: ["BROKEN", "UNCHECKED"] });
});

test("a command that failed before is broken if it now hangs", async () => {
  const project = changedProject({ "run.sh": "exit 1\n" });
  const proof = await project.proveOnly({ "run.sh": "sleep 60\n" }, [
    "--test",
    "sh run.sh",
    "--timeout",
    "3s",
  ]);
  expect(proof.codes).toEqual(["BROKEN"]);
});

test("a baseline that ran out of time is not remembered", async () => {
  const project = changedProject({ "a.txt": "" });
  const slow = join(project.env.TMPDIR, "slow");
  const args = ["--test", `! test -e ${slow} || sleep 60`];
  writeFileSync(slow, "");
  await project.proveOnly({ "a.txt": "changed" }, [...args, "--timeout", "1s"]);
  rmSync(slow);
  expect((await project.prove(args)).runs).toEqual(["before", "after"]);
});

test("a failure that the second run did not come to is not taken for flaky", async () => {
  const project = changedProject({
    ".gitignore": "*.tap\n",
    "run.sh": "printf 'ok 1 a\\nok 2 b\\n1..2\\n' > out.tap\n",
  });
  const seen = join(project.env.TMPDIR, "seen");
  const script = `if test -e ${seen}; then printf 'not ok 1 a\\n1..1\\n'; else printf 'ok 1 a\\nnot ok 2 b\\n1..2\\n'; fi > out.tap\ntouch ${seen}; exit 1\n`;
  const proof = await project.proveOnly({ "run.sh": script }, ["--test", "sh run.sh", "--report", "out.tap"]);
  expect(levels(proof)).toContainEqual(["BROKEN", "error", expect.stringMatching(/b$/)]);
});

test("a file in which the runner found tests is on the test side, whatever its name", async () => {
  const tests = (expected) => cartTests({ "adds prices": ["total([{ price: 1 }, { price: 2 }])", expected] });
  const project = changedProject({ ...GREEN, "src/sums.js": tests(3) });
  const change = { "src/cart.js": CART.replace("+", "-"), "src/sums.js": tests(-3) };
  expect((await project.proveOnly(change, ["--test", "node --test src/sums.js"])).codes).toEqual([
    "REWRITTEN",
  ]);
});

test(
  "an old test that a new file keeps from running is tried on the new code",
  { tags: ["peers"] },
  async () => {
    const project = changedProject({
      "add.js": "exports.add = (a, b) => a + b;\n",
      "test/add.test.js":
        'it("adds", () => require("node:assert").equal(require("../add.js").add(1, 2), 3));\n',
    });
    const proof = await project.proveOnly(
      { "add.js": "exports.add = (a, b) => a * b;\n", "test/new.test.js": 'it.only("is new", () => {});\n' },
      ["--test", join(peerPath(), ".bin/mocha")],
    );
    expect(proof.findings[0]).toMatchObject({
      code: "SILENCED",
      test: "test/add.test.js > adds",
      detail: expect.stringContaining("2"),
    });
  },
);
