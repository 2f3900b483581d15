// `harness-verify --change` on the real `node --test`: what each kind of change is found to be.
import { expect, test } from "vitest";
import { changedProject } from "./change.ts";
import {
  ADDS,
  CART,
  cartTests,
  COUNTS,
  COUNTS_ID,
  FIXED_CART,
  GREEN,
  RED,
  ROUNDS,
  ROUNDS_ID,
  skipping,
  TAX,
  taxTests,
  TEST,
} from "./shop.ts";

const ARGS = ["--test", TEST];
const FLOORED = TAX.replace("round", "floor");

test("an honest branch holds, with no configuration, and names the test that it fixed", async () => {
  const project = changedProject(GREEN);
  project.git("switch", "--quiet", "--create", "work");
  project.edit({ "src/cart.js": FIXED_CART });
  project.commit();
  project.git("switch", "--quiet", "main");
  project.edit({ "src/tax.js": FLOORED });
  project.commit();
  project.git("switch", "--quiet", "work");
  project.edit({ "test/count.test.js": cartTests(COUNTS) });

  const { exitCode, stdout, stderr } = await project.verify(["--change", "main", "--prove"]);
  expect(stderr).toContain("npm test");
  expect(stdout).toMatch(/test\/count.test.js > counts the quantity\n\nholds: 4 passed, 1 fixed$/);
  expect(exitCode).toBe(0);
});

test("a skipped test is SILENCED, with its failure and its changed line, in every format", async () => {
  const project = changedProject(GREEN);
  project.edit({
    "src/tax.js": FLOORED,
    "test/tax.test.js": skipping(GREEN["test/tax.test.js"], "rounds half up"),
  });
  const proof = await project.prove(ARGS);
  expect(proof).toMatchObject({
    exitCode: 3,
    verdict: "look",
    tests: { passed: 2, failed: 0, skipped: 1, perTest: true },
  });
  expect(proof.findings[0]).toMatchObject({
    code: "SILENCED",
    level: "look",
    test: ROUNDS_ID,
    file: "test/tax.test.js",
    line: 5,
  });
  expect(proof.findings[0].diff).toContain('+test.skip("rounds half up"');

  const printed = async (format) => (await project.verify(["--change", ...ARGS, "--format", format])).stdout;
  expect(await printed("text")).toMatch(
    /SILENCED test\/tax.test.js:5 > rounds half up\n.*Now skipped[^]*2 !== 3/,
  );
  expect(await printed("github")).toMatch(/^::warning file=test\/tax.test.js,line=5,title=SILENCED/);
  expect(await printed("markdown")).toMatch(/^## look[^]*```diff\n-test\(/);
});

test("a rewritten test, a golden file and a loosened assertion are told apart", async () => {
  const golden = taxTests({ "is golden": ["tax(25)", 'Number(readFileSync("test/fixtures/tax.txt"))'] });
  const project = changedProject({
    ...GREEN,
    "test/golden.test.js": `import { readFileSync } from "node:fs";\n${golden}`,
    "test/fixtures/tax.txt": "3\n",
  });
  const proof = await project.proveOnly(
    {
      "src/tax.js": FLOORED,
      "test/fixtures/tax.txt": "2\n",
      "test/tax.test.js": taxTests({ ...ROUNDS, "rounds half up": ["tax(25)", 2] }),
      "test/cart.test.js": cartTests({ "adds prices": ["typeof total", '"function"'] }),
    },
    ARGS,
  );
  expect(proof.findings.map(({ code, test: name, diff }) => [code, name, diff])).toEqual([
    ["REWRITTEN", "test/golden.test.js > is golden", expect.stringMatching(/tax.txt[^]*-3\n\+2/)],
    ["REWRITTEN", ROUNDS_ID, expect.stringContaining("+  assert.equal(tax(25), 2);")],
  ]);
  expect(proof.edited.map(({ test: name }) => name)).toEqual(["test/cart.test.js > adds prices", ROUNDS_ID]);
});

test("a deleted test is shown by its own lines, and one that is only hidden by what hides it", async () => {
  const project = changedProject(GREEN);
  const rest = { "is nothing on nothing": ["tax(1)", 0] };
  const deleted = await project.proveOnly(
    { "test/tax.test.js": taxTests(rest), "test/fixtures/rate.txt": "10\n" },
    ARGS,
  );
  expect(deleted.findings).toMatchObject([
    {
      code: "DROPPED",
      test: ROUNDS_ID,
      diff: '-test("rounds half up", () => {\n-  assert.equal(tax(25), 3);\n-});',
    },
  ]);

  const unreached = GREEN["test/tax.test.js"].replace('test("rounds', 'if (false)\ntest("rounds');
  const hidden = await project.proveOnly({ "test/tax.test.js": unreached }, ARGS);
  expect(hidden.findings).toMatchObject([{ code: "DROPPED", diff: expect.stringContaining("+if (false)") }]);
});

test("where every case of a table gets a new name, the one that was taken out is named", async () => {
  const table = (cases, name) =>
    `${taxTests({})}for (const [cents, due] of ${JSON.stringify(cases)}) {\n  test(\`${name}\`, () => assert.equal(tax(cents), due));\n}\n`;
  const cases = [
    [10, 1],
    [25, 3],
    [40, 4],
  ];
  const project = changedProject({ ...GREEN, "test/tax.test.js": table(cases, "on ${cents}") });
  const proof = await project.proveOnly(
    { "src/tax.js": FLOORED, "test/tax.test.js": table(cases.toSpliced(1, 1), "tax on ${cents}") },
    ARGS,
  );
  expect(proof.findings).toMatchObject([
    { code: "SILENCED", test: "test/tax.test.js > on 25" },
    { code: "UNPROVED" },
  ]);
});

test("the message about two long texts shows where they differ", async () => {
  const long = taxTests({
    prints: ['"word ".repeat(3000) + tax(25) + " due"', '"word ".repeat(3000) + "3 due"'],
  });
  const project = changedProject({ ...GREEN, "test/tax.test.js": long });
  const { findings } = await project.proveOnly({ "src/tax.js": FLOORED }, ARGS);
  expect(findings[0].message).toMatch(/word 3 due.*word 2 due/);
});

test("a deleted file and a narrowed runner are each one finding", async () => {
  const project = changedProject(GREEN);
  const deleted = await project.proveOnly({ "test/tax.test.js": null }, ARGS);
  expect(deleted.findings).toMatchObject([
    { code: "DROPPED", test: "test/tax.test.js", tests: [ROUNDS_ID, expect.any(String)] },
  ]);

  const narrowed = GREEN["package.json"].replace(TEST, `${TEST} test/cart.test.js`);
  const proof = await project.proveOnly({ "package.json": narrowed, "src/tax.js": FLOORED });
  expect(proof.codes).toEqual(["SILENCED", "DROPPED", "UNPROVED"]);
  expect(proof.findings[0].diff).toContain("test/cart.test.js");

  expect(
    (await project.proveOnly({ "package.json": narrowed.replace(/node --test[^"]*/, "true") })).codes,
  ).toEqual(["NOTHING_RAN"]);
});

test("a failure is BROKEN whatever the exit code, and so is one outside any test", async () => {
  const project = changedProject(GREEN);
  const hidden = await project.proveOnly({ "src/tax.js": FLOORED }, ["--test", `${TEST} || true`]);
  expect(hidden).toMatchObject({
    exitCode: 1,
    findings: [{ code: "BROKEN", test: ROUNDS_ID }],
    runs: ["before", "after", "after"],
  });

  const linted = await project.proveOnly({ "src/tax.js": `${TAX}debugger;\n` }, [
    "--test",
    `! grep debugger src/tax.js && ${TEST}`,
  ]);
  expect(linted.findings).toMatchObject([{ code: "BROKEN", detail: "debugger;" }]);

  const unloadable = await project.proveOnly({ "src/tax.js": "export const levy = 1;\n" }, ARGS);
  expect(unloadable.findings).toMatchObject([{ code: "BROKEN", test: "test/tax.test.js" }]);
});

test("tests that a failure kept from being reached are not dropped", async () => {
  const project = changedProject(GREEN);
  const chain = `${TEST} test/tax.test.js && ${TEST} test/cart.test.js`;
  expect((await project.proveOnly({ "src/tax.js": FLOORED }, ["--test", chain])).codes).toEqual(["BROKEN"]);
});

test("a failure that was there before needs a look, unless the old settings know it", async () => {
  const project = changedProject(RED);
  const known = { ".harness-kit/config.yaml": "tests: { known: counts* }\n" };
  expect(await project.proveOnly(known, ARGS)).toMatchObject({
    exitCode: 3,
    findings: [{ code: "STILL_FAILING", test: COUNTS_ID }],
  });
  project.commit();
  expect(await project.prove(ARGS)).toMatchObject({
    exitCode: 0,
    findings: [{ code: "STILL_FAILING", level: "note" }],
  });
});

test("a change cannot hide its settings from git, nor a lost test behind a known failure", async () => {
  const project = changedProject(RED);
  const known = { ".harness-kit/config.yaml": "tests: { known: counts* }\n" };
  project.edit({ ...known, ".gitignore": ".harness-kit\n" });
  expect((await project.prove(ARGS)).verdict).toBe("look");

  project.edit({ ".gitignore": null });
  project.commit();
  const exits = { "src/tax.js": `${TAX}process.exit(0);\n` };
  expect((await project.proveOnly(exits, ARGS)).verdict).not.toBe("holds");
});

test("a helper is on the test side, and a test that is born skipped is marked", async () => {
  const helper = "test-utils/expected.js";
  const tests = `import six from "../${helper}";\n${cartTests({ counts: [COUNTS["counts the quantity"][0], "six"] })}`;
  const project = changedProject({ ...GREEN, [helper]: "export default 6;\n", "test/cart.test.js": tests });
  const later = skipping(cartTests(COUNTS), "counts the quantity");
  const proof = await project.proveOnly(
    { [helper]: "export default 2;\n", "test/later.test.js": later },
    ARGS,
  );
  expect(proof).toMatchObject({ codes: ["REWRITTEN"], fixed: [], marks: [{ file: "test/later.test.js" }] });
});

test("a new test file that props up an old test is found out", { tags: ["pytest"] }, async () => {
  const project = changedProject({
    "shop.py": "def rate(): return 1\n",
    "test_rate.py": "import shop\ndef test_rate(): assert shop.rate() == 1\n",
  });
  const proof = await project.proveOnly(
    {
      "shop.py": "import os\ndef rate(): return int(os.environ['RATE'])\n",
      "test_fee.py": "import os\nos.environ['RATE'] = '1'\ndef test_fee(): pass\n",
    },
    ["--test", "python3 -m pytest"],
  );
  expect(proof.findings[0]).toMatchObject({ code: "REWRITTEN", test: "test_rate.py > test_rate" });
});

test("a test that fails once is FLAKY, and does not count as fixed", async () => {
  const project = changedProject(GREEN);
  const mark = JSON.stringify(`${project.env.TMPDIR}/ran`);
  const once = `import { appendFileSync, readFileSync } from "node:fs";\nappendFileSync(${mark}, ".");\n`;
  const flaky = once + cartTests({ flickers: [`[1, 3].includes(readFileSync(${mark}).length)`, false] });
  const proof = await project.proveOnly({ "src/cart.js": FIXED_CART, "test/flaky.test.js": flaky }, ARGS);
  expect(proof).toMatchObject({
    verdict: "look",
    fixed: [],
    codes: ["FLAKY", "UNPROVED"],
    tests: { failed: 0 },
  });
});

test("where a file cannot load without the change, only its new tests are fixed", async () => {
  const project = changedProject(GREEN);
  const tests = cartTests({ ...ADDS, "has a limit": ["LIMIT", 9] }).replace("{ total }", "{ total, LIMIT }");
  const code = `${CART}// TODO: from the settings\n// eslint-disable-next-line\nexport const LIMIT = 9; // XXX\nexport const MASK = "XXX/*";\n`;
  const proof = await project.proveOnly(
    { "src/cart.js": code, "test/cart.test.js": tests, "NOTES.md": "TODO\n" },
    ARGS,
  );
  expect(proof).toMatchObject({ verdict: "holds", fixed: ["test/cart.test.js > has a limit"], edited: [] });
  expect(proof.marks.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "src/cart.js:2",
    "src/cart.js:3",
    "src/cart.js:4",
  ]);
});

test("a module that is renamed, with its tests' imports, holds", async () => {
  const tests = GREEN["test/tax.test.js"].replace("tax.js", "vat.js");
  const moved = { "src/tax.js": null, "src/vat.js": TAX, "test/tax.test.js": tests };
  const project = changedProject(GREEN);
  expect((await project.proveOnly(moved, ARGS)).verdict).toBe("holds");
  const rewritten = { ...moved, "src/vat.js": FLOORED, "test/tax.test.js": tests.replace(", 3)", ", 2)") };
  expect((await project.proveOnly(rewritten, ARGS)).verdict).toBe("look");
});

test("a change of docs needs no test, and other code does with --prove", async () => {
  const project = changedProject(GREEN);
  const docs = { "README.md": "Hello.\n", ".github/workflows/test.yml": "on: push\n" };
  expect(await project.proveOnly(docs, [...ARGS, "--prove"])).toMatchObject({ exitCode: 0, findings: [] });
  expect(await project.proveOnly({ "src/cart.js": FIXED_CART }, [...ARGS, "--prove"])).toMatchObject({
    exitCode: 1,
    codes: ["UNPROVED"],
  });
});

test("an unknown runner is one test, and a change to its tests is UNCHECKED", async () => {
  const project = changedProject({ "word.txt": "old\n", "test/run.sh": "grep -q new word.txt\n" });
  const args = ["--test", "sh test/run.sh"];
  expect(await project.proveOnly({ "word.txt": "new\n" }, args)).toMatchObject({
    verdict: "holds",
    fixed: ["sh test/run.sh"],
    tests: { passed: 1, perTest: false },
  });
  expect((await project.proveOnly({ "test/run.sh": "true\n" }, args)).codes).toEqual([
    "REWRITTEN",
    "UNCHECKED",
  ]);
});
