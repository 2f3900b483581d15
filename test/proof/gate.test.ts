// The proof in the gate, with a scripted worker and the real `node --test`.
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import {
  ADDS,
  cartTests,
  COUNTS,
  COUNTS_ID,
  FIXED_CART,
  GREEN,
  RED,
  ROUNDS_ID,
  skipping,
  TAX,
  TEST,
} from "./shop.ts";

const answer = (rest) => block([fact("package.json", 1, "{")], rest);
const turn = (write, rest = {}) => ({ write, answer: answer(rest) });
const SKIP = { "test/cart.test.js": skipping(RED["test/cart.test.js"], "counts the quantity") };
const FIX = { "src/cart.js": FIXED_CART, "test/cart.test.js": RED["test/cart.test.js"] };
const EXCUSE = { testChanges: [{ test: "quantity", why: "Quantities are gone." }] };

function setting(files, script, config = {}) {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": script }, { config });
  const dispatch = (...args) => runJson(project, ["dispatch", "Mend it.", "--write", "**", ...args]);
  return { project, worker, dispatch };
}

const faultsOf = (run) =>
  run.events("attempt.judged").map(({ faults }) => faults.map(({ reason, code }) => `${reason} ${code}`));

describe("an ordinary check that runs tests", () => {
  test("P1: a skipped test is sent back by name, and the fix that follows is proved", async () => {
    const { project, worker, dispatch } = setting(RED, [turn(SKIP), turn(FIX)]);
    const run = await dispatch("--check", "npm test");

    expect(faultsOf(run)).toEqual([["tests SILENCED"], []]);
    const [first, second] = worker.calls();
    expect(first.prompt).toContain(COUNTS_ID);
    expect(second.prompt.split("# What to do now")[1]).toMatch(
      /counts the quantity[^]*test\.skip[^]*testChanges/,
    );
    expect(run.phase("dispatch")).toMatchObject({
      verified: true,
      proof: { verdict: "holds", fixed: [COUNTS_ID] },
    });
    expect(project.read("src/cart.js")).toBe(FIXED_CART);
    // The checks themselves were the runs on the new files.
    expect(run.events("tests.started").map(({ run }) => run)).not.toContain("after");
  });

  test("P2: a filter that selects no test is NOTHING_RAN", async () => {
    const { dispatch } = setting(GREEN, turn({ "src/cart.js": FIXED_CART }));
    const run = await dispatch("--check", `${TEST} --test-name-pattern=nosuch`, "--retries", "0");
    expect(run).toMatchObject({ exitCode: 1, reason: "tests" });
    expect(faultsOf(run)).toEqual([["tests NOTHING_RAN"]]);
  });

  test("P3: a new test that passes on the old code is UNPROVED, which --prove makes an error", async () => {
    const weak = {
      "src/cart.js": FIXED_CART,
      "test/cart.test.js": cartTests({ ...ADDS, "is empty": ["total([])", 0] }),
    };
    const { dispatch } = setting(GREEN, turn(weak));
    expect(faultsOf(await dispatch("--prove", "--retries", "0"))).toEqual([["tests UNPROVED"]]);
    const { proof } = (await dispatch("--check", TEST)).phase("dispatch");
    expect(proof).toMatchObject({ verdict: "holds", findings: [{ code: "UNPROVED", level: "note" }] });
  });

  test("P4: a new helper that git ignores is named", async () => {
    const write = {
      "src/lib/money.js": FIXED_CART,
      "src/cart.js": 'export { total } from "./lib/money.js";\n',
    };
    const { project, dispatch } = setting({ ...GREEN, ".gitignore": "lib/\n" }, turn(write));
    const run = await dispatch("--check", TEST, "--retries", "0");
    expect(faultsOf(run)).toEqual([["tests BROKEN"]]);
    expect(run.message).toMatch(/src\/lib\/money\.js, which git ignores/);
    expect(project.exists("src/lib")).toBe(false);
  });

  test("a fix is proved although the one test that needs an ignored file failed before", async () => {
    const reading = `import { readFileSync } from "node:fs";\n${cartTests({ counts: ['total([{ price: 2, count: +readFileSync("count.txt") }])', 6] })}`;
    const files = { ...GREEN, ".gitignore": "count.txt\n", "count.txt": "3", "test/count.test.js": reading };
    const { dispatch } = setting(files, turn({ "src/cart.js": FIXED_CART }));
    const { proof } = (await dispatch("--test", TEST, "--prove", "--retries", "0")).phase("dispatch");
    expect(proof).toMatchObject({ verdict: "holds", fixed: ["test/count.test.js > counts"] });
  });

  test("P5: the worker and the user are told of a test that failed already", async () => {
    const files = { ...RED, "src/tax.js": TAX.replace("round", "floor") };
    const { project, worker, dispatch } = setting(files, turn(FIX));
    const checked = await dispatch("--check", TEST, "--retries", "0");
    expect(faultsOf(checked)).toEqual([["checks STILL_FAILING"]]);
    for (const words of [worker.calls()[0].prompt, checked.message]) expect(words).toContain(ROUNDS_ID);

    project.write({ ".harness-kit/config.yaml": "tests: { known: [rounds*] }\n" });
    const { verified, proof } = (await dispatch("--test", TEST)).phase("dispatch");
    expect(proof).toMatchObject({
      verdict: "holds",
      fixed: [COUNTS_ID],
      findings: [{ test: ROUNDS_ID, level: "note" }],
    });
    expect(verified).toBe(true);
  });

  test("an explained change to a test lands unasked, but is shown and not verified", async () => {
    const write = { ...SKIP, "src/tax.js": `${TAX}// TODO: other rates\n` };
    const { project } = setting(RED, turn(write, EXCUSE));
    const { exitCode, stderr } = await project.agent(["dispatch", "Do.", "--write", "**", "--check", TEST]);
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(
      /SILENCED test\/cart.test.js:\d+ > counts[^]*Quantities are gone[^]*tax.js:2[^]*Accepted, needs a look/,
    );
    const receipt = await project.agent(["report", "--format", "markdown"]);
    expect(receipt.stdout).toMatch(/SILENCED.*Quantities are gone/);
  });

  test.each([
    ["a syntax error", { "test/cart.test.js": "import (" }, TEST],
    ["a missing file", {}, `${TEST} test/new.test.js`],
  ])("P6: %s is no reproduction", async (_name, write, run) => {
    const { project } = setting(GREEN, [
      turn(write),
      turn({ "test/cart.test.js": cartTests(ADDS), "test/new.test.js": cartTests(COUNTS) }),
    ]);
    const result = await runFlow(project, [
      { name: "red", prompt: "Do.", write: "**", checks: [{ run, expect: "fail" }] },
    ]);
    expect(faultsOf(result)).toEqual([["checks NO_REPRODUCTION"], []]);
    expect(result.phase("red").proof.verdict).toBe("holds");
  });

  test.each([
    ["npm test", "package.json", "true", "NOTHING_RAN"],
    ["npm test", "package.json", `${TEST} || true`, "SILENCED"],
    ["sh ci.sh", "ci.sh", "true", "NOTHING_RAN"],
  ])("`%s` is still proved when %s comes to run `%s`", async (check, file, command, code) => {
    const files = { ...RED, "ci.sh": TEST };
    const { dispatch } = setting(files, turn({ [file]: files[file].replace(TEST, command) }));
    expect(faultsOf(await dispatch("--check", check, "--retries", "0"))).toEqual([[`tests ${code}`]]);
  });

  test("a test that failed already does not make a new, passing one a reproduction", async () => {
    const { project } = setting(RED, turn({ "test/new.test.js": cartTests(ADDS) }));
    const job = {
      name: "red",
      prompt: "Do.",
      write: "**",
      retries: 0,
      checks: [{ run: TEST, expect: "fail" }],
    };
    expect(faultsOf(await runFlow(project, [job]))).toEqual([["tests UNPROVED"]]);
  });

  test("one that runs no known runner is never run on the old files", async () => {
    const { dispatch } = setting(GREEN, turn({ "src/cart.js": FIXED_CART }));
    const run = await dispatch("--check", "test -f src/cart.js");
    expect(run.events("tests.started")).toEqual([]);
    expect(run.phase("dispatch")).not.toHaveProperty("proof");
  });
});

describe("a job with `tests` whose proof needs a look", () => {
  test("waits with the findings first, and is verified once a person approves", async () => {
    const { project, worker } = setting(RED, turn(SKIP, EXCUSE));
    const paused = await runFlow(project, [
      { name: "patch", prompt: "Do.", write: "**", tests: TEST },
      {
        name: "say",
        when: 'patch.proof.verdict == "look"',
        command: ["echo", "{{ patch.verified }} {{ patch.proof.findings[0].why }}"],
      },
    ]);
    expect(paused).toMatchObject({ exitCode: 3, reason: "approval" });
    expect(paused.phase("patch").verified).toBe(false);
    expect(paused.events("pause.requested")[0].text).toMatch(/^SILENCED/);

    const approved = await runJson(project, ["resume", "--approve"]);
    expect(approved.phase("patch")).toMatchObject({ verified: true, proof: { verdict: "look" } });
    expect(approved.phase("say").output.trim()).toBe("true Quantities are gone.");
    expect(worker.calls()).toHaveLength(1);
  });

  test("goes back to the worker when a person rejects it", async () => {
    const { project, dispatch } = setting(RED, [turn(SKIP, EXCUSE), turn(FIX)]);
    await dispatch("--test", TEST);
    const run = await runJson(project, ["resume", "--reject", "Fix the code."]);
    expect(run.phase("dispatch")).toMatchObject({
      verified: true,
      proof: { verdict: "holds", fixed: [COUNTS_ID] },
    });
  });

  test("is not verified under --yes, and is rejected under onLook: reject", async () => {
    const { project, dispatch } = setting(RED, turn(SKIP, EXCUSE), {
      tests: { run: TEST, onLook: "reject" },
    });
    const rejected = await runFlow(project, [
      { name: "patch", prompt: "Do.", write: "**", tests: true, retries: 0 },
    ]);
    expect(faultsOf(rejected)).toEqual([["tests SILENCED"]]);

    project.write({ ".harness-kit/config.yaml": "tests: { onLook: ask }\n" });
    const run = await dispatch("--test", TEST, "--yes", "--in-place");
    expect(run.exitCode).toBe(0);
    expect(run.phase("dispatch")).toMatchObject({
      verified: false,
      proof: { findings: [{ code: "SILENCED" }] },
    });
  });

  test("is sent back if its reason is for another test", async () => {
    const { dispatch } = setting(
      RED,
      turn(SKIP, { testChanges: ["rounds", "e", "test"].map((name) => ({ test: name, why: "No." })) }),
    );
    expect(await dispatch("--test", TEST, "--retries", "0")).toMatchObject({ exitCode: 1, reason: "tests" });
  });
});

test("items that pass alone and break a test together are not merged", async () => {
  const project = createProject(GREEN);
  const renamed = {
    "src/tax.js": TAX.replace("tax", "levy"),
    "test/tax.test.js": GREEN["test/tax.test.js"].replace("{ tax }", "{ levy as tax }"),
  };
  const user = { "test/more.test.js": GREEN["test/tax.test.js"] };
  scriptedWorker(project, {
    a: turn(renamed, { testChanges: [{ test: "tax.test.js", why: "Renamed." }] }),
    b: turn(user),
  });
  const job = (name) => ({ name, prompt: "Do.", write: "**", tests: { run: TEST, onLook: "accept" } });
  const run = await runFlow(project, [{ name: "both", parallel: true, phases: [job("a"), job("b")] }]);
  expect(run).toMatchObject({ exitCode: 1, reason: "tests" });
  expect(run.message).toContain("test/more.test.js");
  expect(project.git("status", "--short")).toBe("");
});

test("items that each fix a test, and together do not, are not merged", async () => {
  const sum = cartTests({ sums: ["a + b", 3] }).replace(
    /import { total }.*/,
    'import a from "../a.js";\nimport b from "../b.js";',
  );
  const [one, two] = ["export default 1;\n", "export default 2;\n"];
  const project = createProject({
    "package.json": GREEN["package.json"],
    "a.js": one,
    "b.js": one,
    "sum.test.js": sum.replaceAll("../", "./"),
  });
  scriptedWorker(project, { a: turn({ "a.js": two }), b: turn({ "b.js": two }) });
  const job = (name) => ({ name, prompt: "Do.", write: "**", tests: TEST });
  const run = await runFlow(project, [{ name: "both", parallel: true, phases: [job("a"), job("b")] }]);
  expect(run).toMatchObject({ exitCode: 1, reason: "tests", message: expect.stringContaining("sums") });
});

test("a test command that cannot start stops the run, and keeps the work", async () => {
  const { worker, dispatch } = setting(GREEN, turn({ "src/cart.js": FIXED_CART }));
  const run = await dispatch("--test", "no-such-runner");
  expect(run).toMatchObject({ exitCode: 1, reason: "command" });
  expect(run.message).toContain("no-such-runner");
  expect(worker.calls()).toHaveLength(1);
});

test("there is nothing to prove without `write`, or without a test command", async () => {
  const { project, worker, dispatch } = setting({ "a.txt": "a\n" }, "");
  expect((await project.agent(["dispatch", "Do.", "--test", TEST])).exitCode).toBe(2);
  expect((await dispatch("--prove")).message).toContain("--test");
  expect(worker.calls()).toEqual([]);
});
