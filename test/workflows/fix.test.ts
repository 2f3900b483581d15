import { expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { calls, installRealWorkers, writes } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";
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
    expect(result.phase("result").output).toContain("lib/empty.test.js:1 failed before the fix");
  },
);

test("fix undoes a patch that weakens the test or the command that runs it", { tags: ["make"] }, async () => {
  const idle = writing({ "lib/cart.js": `${BUGGY} // fixed` });
  const { project, run } = setUp({
    reproduce: REPRODUCE,
    author: [
      also(idle, { "lib/empty.test.js": "\n" }),
      also(idle, { Makefile: "test:\n\ttrue\n" }),
      also(idle, { "lib/empty.test.js": null }),
    ],
  });
  const result = await run("fix", TASK);

  expect(result).toMatchObject({ exitCode: 1, reason: "scope" });
  expect(result.events("check.finished").filter(({ expect: wanted, ok }) => wanted === "pass" && ok)).toEqual(
    [],
  );
  expect(project.read("lib/empty.test.js")).toBe(`${NEW_TEST}\n`);
  expect(project.git("status", "--short")).toBe("?? lib/empty.test.js");
});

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
