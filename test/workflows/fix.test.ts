import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { calls, installRealWorkers, writes } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";
import {
  ADDS,
  CART as SUM,
  cartTests,
  COUNTS,
  COUNTS_ID,
  FIXED_CART,
  GREEN,
  ROUNDS_ID,
  TAX,
} from "../proof/shop.ts";
import {
  also,
  BUGGY,
  CART,
  finding,
  FIXED,
  NEW_TEST,
  NO_FINDINGS,
  OLD_TEST,
  saying,
  setUp,
  writing,
} from "./cart.ts";

const codesOf = (run) => run.events("attempt.judged").map(({ faults }) => faults.map(({ code }) => code));
const TASK = "An empty cart throws";
const diagnosis = (test) => saying({ cause: "No first value.", where: fact("lib/cart.js", 1, BUGGY), test });
const DIAGNOSIS = diagnosis(fact("lib/empty.test.js", 1, NEW_TEST));
const REPRODUCE = { write: { "lib/empty.test.js": `${NEW_TEST}\n` }, answer: DIAGNOSIS };

test(
  "fix sees the test fail, and sends a patch back until the review approves",
  { tags: ["make"] },
  async () => {
    const special = "exports.total = (prices) => (prices.length ? 3 : 0);";
    const { project, run, brief } = setUp({
      reproduce: REPRODUCE,
      "patch/rounds#1/author": writing({ "lib/cart.js": special }, { currentWork: "Trust me." }),
      "patch/rounds#1/council/reviewers#1/review": saying({
        findings: [finding(fact("lib/cart.js", 1, special), { title: "The sum is hard-coded" })],
      }),
      author: writing({ "lib/cart.js": FIXED }),
      review: NO_FINDINGS,
    });
    const result = await run("fix", TASK);

    expect(result.status).toBe("accepted");
    expect(result.events("check.finished").map(({ command, exitCode }) => [command, exitCode])).toEqual([
      ["make test", 2],
      ["make test", 0],
      ["make test", 0],
    ]);
    expect(brief("#2/author")).toContain("The sum is hard-coded");
    expect(brief("#1/council/reviewers#1/review")).not.toContain("Trust me.");
    expect(project.read("lib/cart.js")).toBe(`${FIXED}\n`);
    expect(result.phase("result").output).toContain("lib/empty.test.js:1");
  },
);

test(
  "fix takes no patch that only weakens the test, even with a reason and --yes",
  { tags: ["make"] },
  async () => {
    const idle = writing({ "lib/cart.js": `${BUGGY} // fixed` });
    const testChanges = [{ test: "lib/cart.test.js", why: "It is wrong." }];
    const { run, worker } = setUp({
      reproduce: {
        write: { "lib/cart.test.js": `${NEW_TEST}\n` },
        answer: diagnosis(fact("lib/cart.test.js", 1, NEW_TEST)),
      },
      author: [
        also(idle, { Makefile: "test:\n\ttrue\n" }),
        also(writing({ "lib/cart.test.js": "// gone" }, { testChanges }), {
          Makefile: CART.Makefile,
          "lib/cart.js": CART["lib/cart.js"],
        }),
      ],
    });
    const result = await run("fix", TASK, "--yes");

    expect(codesOf(result)[1]).toContain("UNPROVED");
    expect(result.exitCode).toBe(1);
    expect(result.phase("patch/rounds#1/unproved").status).toBe("failed");
    expect(worker.keys().at(-1)).toBe("patch/rounds#1/author");
  },
);

test("fix prints the review that it could not satisfy", { tags: ["make"] }, async () => {
  const { project } = setUp({
    reproduce: REPRODUCE,
    author: writing({ "lib/cart.js": FIXED }),
    review: saying({ findings: [finding(fact("lib/cart.js", 1, FIXED), { title: "Cents are lost" })] }),
  });
  const { exitCode, stdout } = await project.agent(["run", "fix", TASK, "-i", "rounds=1"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^# Changes requested\n\n## Cents are lost/);
});

test(
  "fix takes neither a test that passes nor broken code as a reproduction",
  { tags: ["make"] },
  async () => {
    const answer = diagnosis(fact("lib/cart.test.js", 1, OLD_TEST));
    const breaking = { write: { "lib/cart.js": `${BUGGY}\nthrow new Error();\n` }, answer };
    const { run, worker } = setUp({ reproduce: [breaking, answer] });
    expect(await run("fix", TASK)).toMatchObject({ reason: "checks" });
    expect(new Set(worker.keys())).toEqual(new Set(["red/reproduce"]));
  },
);

test("fix starts from a test that already fails, with the command and test files of the configuration", async () => {
  const files = { "lib/cart.js": `${BUGGY}\n`, "lib/probe.js": `${NEW_TEST}\n` };
  const config = { inputs: { test: "cd lib && node probe.js", testFiles: ["lib/probe.js"] } };
  const fixing = writing({ "lib/cart.js": FIXED });
  const script = {
    reproduce: diagnosis(fact("lib/probe.js", 1, NEW_TEST)),
    author: [also(fixing, { "lib/probe.js": "\n" }), fixing],
    review: NO_FINDINGS,
  };
  const { run, brief } = setUp(script, files, { config, git: false });
  const result = await run("fix", TASK);

  expect(result.phase("patch/rounds#1/author")).toMatchObject({ attempts: 2, changed: ["lib/cart.js"] });
  expect(result.status).toBe("accepted");
  expect(brief("reproduce")).toContain("Reduce of empty array");
});

test(
  "with an unknown runner, a reproduction that deletes a test file is unchecked, and reviewers see it",
  { tags: ["make"] },
  async () => {
    const { run, brief } = setUp({
      reproduce: also(REPRODUCE, { "lib/cart.test.js": null }),
      author: writing({ "lib/cart.js": FIXED }),
      review: NO_FINDINGS,
    });
    expect((await run("fix", TASK)).phase("red/reproduce")).toMatchObject({
      verified: false,
      proof: { findings: [{ code: "UNCHECKED", file: "lib/cart.test.js" }] },
    });
    expect(brief("review")).toContain(`-${OLD_TEST}`);
  },
);

test("fix pays for nothing in a project with no test command", async () => {
  const { run, worker } = setUp({}, { "a.txt": "a\n" });
  expect((await run("fix", TASK)).message).toContain('-i test="COMMAND"');
  expect(worker.calls()).toEqual([]);
});

test.each([
  ["claude", "codex"],
  ["codex", "claude"],
])(
  "fix runs on the real %s, and the real %s reviews it, each with a scripted model",
  { tags: ["peers", "make"] },
  async (author, reviewer) => {
    const project = createProject({ ...CART, ".harness-kit/config.yaml": `executor: ${author}\n` });
    const models = await installRealWorkers(project);
    models[author].script(
      writes("lib/empty.test.js", `${NEW_TEST}\n`),
      DIAGNOSIS,
      // claude will not overwrite a file that it has not read.
      ...(author === "claude" ? [calls("Read", { file_path: `${project.root}/lib/cart.js` })] : []),
      writes("lib/cart.js", `${FIXED}\n`),
      block([fact("lib/cart.js", 1, FIXED)]),
    );
    models[reviewer].script(NO_FINDINGS);
    const result = await runJson(project, ["run", "fix", TASK]);

    expect(result.status).toBe("accepted");
    expect(result.events("attempt.started").map(({ executor }) => executor)).toEqual([
      author,
      author,
      reviewer,
    ]);
    expect(models[reviewer].prompts().join()).toContain(`+${FIXED}`);
  },
);

describe("fix, with a runner that is read test by test", () => {
  const config = { inputs: { test: "node --test" } };
  const RED_TESTS = { "test/cart.test.js": cartTests({ ...ADDS, ...COUNTS }) };
  const data = {
    cause: "No count.",
    where: fact("src/cart.js", 1, SUM.trim()),
    test: fact("package.json", 1, "{"),
  };
  const reproducing = (write, rest = {}) => ({ write, answer: block([], { data, ...rest }) });
  const fixing = (rest = {}) => writing({ "src/cart.js": FIXED_CART.trim() }, rest);

  test("P6, P7: a syntax error and a deleted test file are sent back, and reviewers see the whole change", async () => {
    const deleting = { ...RED_TESTS, "test/tax.test.js": null };
    const testChanges = [{ test: "test/tax.test.js", why: "Tax is not in question." }];
    const script = {
      reproduce: [
        reproducing({ "test/cart.test.js": "import (" }),
        reproducing(deleting),
        reproducing(deleting, { testChanges }),
      ],
      author: fixing(),
      review: NO_FINDINGS,
    };
    const { run, resume, brief, worker } = setUp(script, GREEN, { config });
    const paused = await run("fix", TASK);

    expect(codesOf(paused)).toEqual([["NO_REPRODUCTION"], ["DROPPED"], []]);
    expect(paused).toMatchObject({ exitCode: 3, reason: "approval" });
    expect(paused.stderr).toMatch(/DROPPED test\/tax.test.js[^]*Tax is not in question/);
    // P11: the globs of other languages stay out of the brief.
    expect(worker.calls()[0].prompt).not.toMatch(/java|php|\.rb/i);

    const result = await resume("--approve");
    expect(result.status).toBe("accepted");
    expect(result.phase("result").output).toContain(COUNTS_ID);
    expect(brief("review")).toMatch(/^-test\("rounds half up"/m);
    expect(brief("review")).toMatch(/^\+test\("counts the quantity"/m);
  });

  test("P8: an old test that asserts the bug is corrected as a look, beside one that fails for another reason", async () => {
    const doubles = (sum) => ({
      "test/old.test.js": cartTests({ doubles: ["total([{ price: 1, count: 2 }])", sum] }),
    });
    const testChanges = [{ test: "doubles", why: "It asserted the bug." }];
    const script = {
      reproduce: reproducing(RED_TESTS),
      author: [fixing(), also(fixing({ testChanges }), doubles(2))],
      review: NO_FINDINGS,
    };
    const files = { ...GREEN, ...doubles(1), "src/tax.js": TAX.replace("round", "floor") };
    const { run, resume } = setUp(script, files, { config });
    const paused = await run("fix", TASK);

    expect(codesOf(paused)).toEqual([[], ["BROKEN"], []]);
    expect(paused).toMatchObject({ exitCode: 3, reason: "approval" });
    expect(paused.phase("patch/rounds#1/author").proof.findings).toMatchObject([
      { code: "STILL_FAILING", test: ROUNDS_ID },
      { code: "REWRITTEN", level: "look", why: "It asserted the bug." },
    ]);
    expect((await resume("--approve")).status).toBe("accepted");
  });

  test("P10: the author sees a finding that does not block, once, and the named reviewer wins over --executor", async () => {
    const crash = finding(fact("package.json", 1, "{"), { title: "A null item crashes", severity: "medium" });
    const script = {
      reproduce: reproducing(RED_TESTS),
      author: fixing(),
      "patch/rounds#2/author": writing({ "src/cart.js": `${FIXED_CART.trim()} // Items are never null.` }),
      review: saying({ findings: [crash] }),
    };
    const { run, brief, worker } = setUp(script, GREEN, { config, names: ["usual", "writer", "critic"] });
    const result = await run(
      "fix",
      TASK,
      "--executor",
      "writer",
      "--model",
      "large",
      "-i",
      "reviewer=critic",
    );

    expect(result.status).toBe("accepted");
    expect(brief("#2/author")).toContain("A null item crashes");
    const [writer, critic] = [
      ["writer", "large"],
      ["critic", ""],
    ];
    expect(worker.calls().map(({ executor, model = "" }) => [executor, model])).toEqual([
      writer,
      writer,
      critic,
      writer,
      critic,
    ]);
  });
});

test(
  "a backlog runs fix for a task, and lands its test and its patch as one commit",
  { tags: ["make"] },
  async () => {
    const { project } = setUp({
      reproduce: REPRODUCE,
      author: writing({ "lib/cart.js": FIXED }),
      review: NO_FINDINGS,
    });
    const args = ["backlog", "-", "--workflow", "fix", "--branch", "night", "--yes"];
    const { tasks, stderr } = await runJson(project, args, { input: JSON.stringify([TASK]) });

    expect(tasks, stderr).toMatchObject([{ status: "landed" }]);
    expect(project.git("log", "--format=%s", "--name-only", "main..night").split(/\n+/)).toEqual([
      TASK,
      "lib/cart.js",
      "lib/empty.test.js",
    ]);
    expect(project.git("status", "--short")).toBe("");
  },
);
