// The orchestrating model and the workers that it hands jobs to are scripted.
import { join } from "node:path";
import { expect, it } from "vitest";
import { COUNTS_ID, FIXED_CART, RED, TEST } from "../proof/shop.ts";
import { call, startModelServer, together } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { installRealWorkers, writes } from "../support/real-workers.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";

const one = fact("a.txt", 1, "one");
const answer = block([one]);

async function setUp(script, files = {}) {
  const project = createProject({ "a.txt": "one\n", "src/keep.txt": "", ...files });
  const model = await startModelServer();
  const worker = scriptedWorker(project, script);
  const lead = (...flags) =>
    runJson(project, ["dispatch", "Lead.", "--executor", "agent", "--write", "src/**", ...flags], {
      env: model.env(),
    });
  return { project, model, worker, lead };
}

const dispatch = (input) => call("dispatch", { prompt: "Do it.", executor: "scripted", ...input });

it("hands a job through the gate, and gets back only what was verified", async () => {
  const { project, model, worker, lead } = await setUp({
    "dispatch@1": { write: { "src/b.txt": "b\n" }, answer: `Made b.\n${answer}` },
    "dispatch@2": {
      write: { "src/c.txt": "c\n" },
      answer: `A tall story.\n${block([fact("a.txt", 1, "uno")])}`,
    },
  });
  model.script(
    dispatch({ prompt: "Make {{ b }}.", write: ["src/b.txt"] }),
    dispatch({ write: ["src/**"] }),
    answer,
  );
  const run = await lead();

  expect(JSON.parse(model.requests[1].results[0])).toEqual({
    status: "accepted",
    verified: true,
    output: "Made b.",
    facts: [one],
    changed: ["src/b.txt"],
  });
  expect(model.requests[2].results[0]).toMatch(/^Rejected \(facts\)/);
  expect(model.requests[2].results[0]).not.toContain("tall story");
  expect(worker.calls()[0].prompt).toContain("Make {{ b }}.");
  expect(run.phase("dispatch").changed).toEqual(["src/b.txt"]);

  await project.agent(["undo"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

it("runs the calls of one reply at once, in copies, and merges them", async () => {
  const { project, model, worker, lead } = await setUp({});
  const meet = (name) => join(project.scratch, name);
  worker.rescript({
    "job-1": { write: { "src/b.txt": "b\n" }, run: `touch ${meet("b")}`, waitFor: meet("c"), answer },
    "job-2": { write: { "src/c.txt": "c\n" }, run: `touch ${meet("c")}`, waitFor: meet("b"), answer },
  });
  model.script(together(dispatch({ write: ["src/b.txt"] }), dispatch({ write: ["src/c.txt"] })), answer);
  expect((await lead()).phase("dispatch").changed).toEqual(["src/b.txt", "src/c.txt"]);
  expect(model.requests[1].results.map((result) => JSON.parse(result).changed)).toEqual([
    ["src/b.txt"],
    ["src/c.txt"],
  ]);
});

it("lets scope and commands only narrow", async () => {
  const { project, model, worker, lead } = await setUp({ "*": answer });
  model.script(
    dispatch({ write: ["**"] }),
    dispatch({ checks: ["true; touch pwned"] }),
    dispatch({ checks: ["true"] }),
    answer,
  );
  await lead("--allow", "true");
  expect(model.requests.slice(1).map(({ results }) => results[0])).toEqual([
    expect.stringContaining("outside your own scope"),
    expect.stringContaining("a command that you may run"),
    expect.stringContaining('"accepted"'),
  ]);
  expect([worker.calls().length, project.exists("pwned")]).toEqual([1, false]);
});

it("refuses a check that bash reads as one allowed command and sh as two", async () => {
  const { project, model, lead } = await setUp({ "*": answer });
  const checks = [
    "true &>/dev/null touch made",
    "true $'\\'; touch made #'",
    "true <<$'E'\n$E\ntouch made\nE",
  ];
  model.script(together(...checks.map((check) => dispatch({ checks: [check] }))), answer);
  await lead("--allow", "true");
  expect(model.requests[1].results).toEqual(checks.map(() => expect.stringContaining("by sh")));
  expect(project.exists("made")).toBe(false);
});

it("gives a fresh context of its own, to a bounded depth, on the run's one budget", async () => {
  const { model, lead } = await setUp({});
  const usage = { input: 100, output: 10 };
  const again = (prompt) => ({ ...dispatch({ prompt, executor: undefined }), usage });
  model.script(
    again("Second."),
    again("Third."),
    ...Array.from({ length: 3 }, () => ({ text: answer, usage })),
  );
  expect(await lead()).toMatchObject({ status: "accepted", usage: { inputTokens: 500, outputTokens: 50 } });
  expect(
    model.requests.slice(0, 3).map(({ tools, messages }) => [tools.includes("dispatch"), messages.length]),
  ).toEqual([
    [true, 1],
    [true, 1],
    [false, 1],
  ]);

  model.script(again("Second."), again("Third."));
  expect(await lead("--budget", "tokens=200")).toMatchObject({ exitCode: 3, reason: "budget" });
  expect(model.requests).toHaveLength(7);
});

it("hands a job to the real codex", { tags: ["peers"] }, async () => {
  const { project, model, lead } = await setUp({});
  const { codex } = await installRealWorkers(project);
  codex.script(writes("src/b.txt", "b\n"), block([fact("src/b.txt", 1, "b")]));
  model.script(dispatch({ executor: "codex", write: ["src/**"] }), answer);
  expect((await lead()).phase("dispatch/dispatch@1")).toMatchObject({
    status: "accepted",
    executor: "codex",
    changed: ["src/b.txt"],
  });
});

it("runs a workflow within its own scope, and can neither set a command nor answer an approval", async () => {
  const { project, model, worker, lead } = await setUp(
    { job: [{ write: { "src/b.txt": "b\n", "a.txt": "one\nstray\n" }, answer }, `Made b.\n${answer}`] },
    {
      ".harness-kit/workflows/make.yaml": `workflow: make
inputs: { task: {}, test: { type: command, default: "true" } }
phases: [{ name: job, prompt: "{{ inputs.task }}", write: ["**"], checks: ["{{ inputs.test }}"] }]`,
      ".harness-kit/workflows/ship.yaml":
        "workflow: ship\nphases: [{ name: plan, command: 'true', humanConfirm: true }, { name: ship, command: touch src/shipped }]",
    },
  );
  const run = (workflow, inputs) => call("run_workflow", { workflow, inputs });
  model.script(
    run("make", { task: "Make {{ b }}." }),
    run("make", { task: "x", test: "touch pwned" }),
    run("ship"),
    answer,
  );
  expect((await lead()).status).toBe("accepted");

  const [made, injected, shipped] = model.requests.slice(1).map(({ results }) => results[0]);
  expect(JSON.parse(made)).toMatchObject({ status: "accepted", output: "Made b.", changed: ["src/b.txt"] });
  expect(worker.calls()[0].prompt).toContain("Make {{ b }}.");
  expect(injected).toContain("only a person");
  expect(shipped).toContain("Only a person");
  expect(project.git("status", "--porcelain")).toBe("?? src/b.txt");
});

it("has a job's change proved, with a test command that it may run itself", async () => {
  const { model, lead } = await setUp(
    { "dispatch@1": { write: { "src/cart.js": FIXED_CART }, answer } },
    RED,
  );
  const job = { write: ["src/**"], prove: true };
  model.script(dispatch({ ...job, test: "npm test" }), dispatch({ ...job, test: TEST }), answer);
  await lead("--allow", TEST);

  expect(model.requests[1].results[0]).toContain("may run");
  expect(JSON.parse(model.requests[2].results[0]).proof).toMatchObject({
    verdict: "holds",
    fixed: [COUNTS_ID],
  });
});
