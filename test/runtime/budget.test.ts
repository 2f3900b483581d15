// The model is scripted throughout.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { call, httpError, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { installRealWorkers } from "../support/real-workers.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const answer = block([fact("a.txt", 1, "one")]);
const job = (name, keys = {}) => ({ name, prompt: `Do ${name}.`, executor: "agent", ...keys });

async function setUp() {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  const agent = (...args) => runJson(project, args, { env: model.env("openrouter") });
  return { project, model, agent, run: (phases, rest) => agent("run", workflowFile(project, phases, rest)) };
}

it("R1: a usage limit in the third of five jobs pauses the run, spends no retry and keeps the first two", async () => {
  const { model, agent, run } = await setUp();
  model.script(
    answer,
    answer,
    httpError(429, "Slow down.", { "retry-after": "7200" }),
    answer,
    answer,
    answer,
  );
  const paused = await run(["a", "b", "c", "d", "e"].map((name) => job(name, { retries: 0 })));
  expect(paused).toMatchObject({ exitCode: 3, status: "paused", reason: "limit" });
  expect(Date.parse(paused.resetsAt)).toBeGreaterThan(Date.now() + 3_600_000);
  expect(paused.stderr).toContain(`after ${paused.resetsAt}: harness-agent resume ${paused.run}`);

  const done = await agent("resume");
  expect(done.phases.map(({ status, attempts }) => `${status} ${attempts}`)).toEqual(
    Array(5).fill("accepted 1"),
  );
  expect(model.requests).toHaveLength(6);
});

it("R1: with a list of executors it falls back, and an answer that only talks of limits is an answer", async () => {
  const { project, model, run } = await setUp();
  const worker = scriptedWorker(project, { "*": answer });
  model.script(
    `429: usage limit reached, rate limit exceeded.\n${answer}`,
    httpError(429, "Slow down.", { "retry-after": "7200" }),
  );
  const { phases } = await run(
    ["a", "b"].map((name) => job(name, { executor: ["agent", "scripted"], retries: 0 })),
  );
  expect(phases.map(({ executor, attempts }) => `${executor} ${attempts}`)).toEqual([
    "agent 1",
    "scripted 1",
  ]);
  expect(worker.keys()).toEqual(["b"]);
});

it(
  "a fallback that cannot write does not inherit the first worker's changes out of scope",
  { tags: ["peers"] },
  async () => {
    const { project, model, run } = await setUp();
    const { codex } = await installRealWorkers(project);
    model.script(
      call("shell", { command: "touch stray" }),
      httpError(429, "Slow down.", { "retry-after": "7200" }),
    );
    codex.script(answer);
    const done = await run([job("a", { executor: ["agent", "codex"], allow: ["touch"] })]);
    expect([done.status, project.exists("stray")]).toEqual(["accepted", false]);
    expect(done.stderr).toContain("out of scope: stray");
  },
);

it("time at a question that a person then leaves for later is free", async () => {
  const { agent, run } = await setUp();
  const phases = [
    { name: "wait", ask: "Shall we?" },
    { name: "end", command: "true" },
  ];
  const { journal } = await run(phases);

  // As if the question had stood at a terminal for a day before the run paused.
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  writeFileSync(
    journal,
    readFileSync(journal, "utf8").replace(/"ts":"[^"]+"(?=.*"run.settled")/, `"ts":"${tomorrow}"`),
  );
  expect((await agent("resume", "--answer", "Yes", "--budget", "time=1h")).status).toBe("accepted");
});

it("R4: a job that repeats a failing call stops at the budget, and the spend carries over a resume", async () => {
  const { model, agent, run } = await setUp();
  model.otherwise = {
    ...call("read", { path: "missing.txt" }),
    usage: { input: 100, output: 10, cost: 0.25 },
  };
  expect(await run([job("a")], { budget: { usd: 0.5 } })).toMatchObject({
    exitCode: 3,
    reason: "budget",
    usage: { usd: 0.5 },
  });
  expect(await agent("resume")).toMatchObject({ exitCode: 3, reason: "budget", usage: { usd: 0.5 } });
  expect(model.requests).toHaveLength(2);

  model.script({ text: answer, usage: { input: 100, output: 10, cost: 0.25 } });
  expect(await agent("resume", "--budget", "2")).toMatchObject({
    exitCode: 0,
    usage: { inputTokens: 300, outputTokens: 30, usd: 0.75 },
  });
});

it("an answer that crosses the budget is still judged, and the next job waits", async () => {
  const { model, run } = await setUp();
  model.script({ text: answer, usage: { input: 900, output: 200 } });
  const { phases, reason } = await run([job("a", { checks: ["true"] }), job("b")], {
    budget: { tokens: 1000 },
  });
  expect([reason, ...phases.map(({ status }) => status), model.requests.length]).toEqual([
    "budget",
    "accepted",
    "paused",
    1,
  ]);
});

it("a budget in time pauses whatever is running, and counts across resumes", async () => {
  const project = createProject();
  const phases = [{ name: "slow", command: "test -e ready || sleep 600" }];
  expect(await runFlow(project, phases, { budget: { time: "1s" } })).toMatchObject({
    exitCode: 3,
    reason: "budget",
  });
  project.write({ ready: "" });
  expect((await runJson(project, ["resume"])).reason).toBe("budget");
  expect((await runJson(project, ["resume", "--budget", "time=1h"])).status).toBe("accepted");
});

it("warns once of each worker that a budget in dollars cannot hold, whose cost is null", async () => {
  const { project, model, run } = await setUp();
  scriptedWorker(project, { "*": answer });
  model.otherwise = { text: answer, usage: { cost: 0.01 } };
  const result = await run(
    [
      ...["a", "b"].map((name) => job(name, { executor: "scripted" })),
      job("hosted"),
      ...["c", "d"].map((name) => job(name, { model: "ollama/scripted" })),
    ],
    { budget: { usd: 1 } },
  );

  expect(result).toMatchObject({ status: "accepted", usage: { usd: null } });
  const order = result.events().filter(({ type }) => type === "notice" || type === "attempt.started");
  expect(order.map(({ key, code, executor }) => (code ? `${code} ${executor}` : key))).toEqual([
    "UNPRICED scripted",
    "a",
    "b",
    "hosted",
    "UNPRICED agent",
    "c",
    "d",
  ]);
  expect(result.stderr).toContain("scripted reports no price");
});
