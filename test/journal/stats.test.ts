// The model and the workers here are scripted.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { statsSchema } from "../../src/journal/folds/stats.ts";
import { call, httpError, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { sampleRun } from "../support/sample-run.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const statsOf = async (project, ...args) =>
  JSON.parse((await project.agent(["stats", "--json", ...args])).stdout);

test("stats compare executors, models, workflows and phases, and never show an unknown cost as a number", async () => {
  const { project } = await sampleRun();
  const stats = await statsOf(project);
  expect(statsSchema.parse(stats)).toEqual(stats);
  expect(stats.by.executor).toMatchObject([
    {
      name: "agent",
      jobs: 2,
      firstTime: 1,
      claims: 7,
      falseClaims: { WRONG_LINES: 1 },
      scopeBreaches: 0,
      usd: 0.15,
      usdPerAccepted: 0.075,
    },
    {
      name: "scripted",
      jobs: 2,
      firstTime: 1,
      falseClaims: { TEXT_DIFFERS: 1 },
      scopeBreaches: 1,
      checks: 2,
      failedChecks: 1,
      usd: null,
      usdPerAccepted: null,
    },
  ]);
  expect(stats.by.model.map(({ name }) => name)).toEqual([null, "openrouter/scripted/model"]);
  expect(stats.by.workflow).toMatchObject([
    { name: "fix-cart", jobs: 4, pricedJobs: 2, usdPerAccepted: 0.075 },
  ]);
  expect(stats.by.phase).toHaveLength(4);

  const { stdout } = await project.agent(["stats"]);
  expect(stdout).toMatch(/^agent +2 +50% \(1\/2\) +14% \(1\/7\) +0 +- +\$0\.0750 +\S+\n {2}WRONG_LINES 1$/m);
  expect(stdout).toMatch(/^scripted +2 .* unknown /m);
  expect(stdout).toContain("$0.0750 (2/4 priced)");
  expect((await project.agent(["stats", "--by", "phase"])).stdout.match(/^[A-Z]+(?= +JOBS)/gm)).toEqual([
    "PHASE",
  ]);
});

test("rounds and reruns are jobs of one phase, a crash is a failure, and an unverified job earns no credit", async () => {
  const project = createProject({ "a.txt": "one\n" });
  scriptedWorker(project, {
    look: { run: "sleep 0.3", answer: TRUE },
    loose: "Trust me.",
    crash: { exit: 1 },
  });
  await runFlow(project, [
    {
      name: "rounds",
      repeat: { max: 2, exhausted: "continue" },
      phases: [{ name: "look", prompt: "Look." }],
    },
    { name: "loose", prompt: "Look.", verify: "off" },
    { name: "crash", prompt: "Look." },
  ]);
  await project.agent(["resume", "--from", "rounds"]);

  const { phase } = (await statsOf(project)).by;
  expect(phase).toMatchObject([
    { name: "flow: rounds/look", jobs: 4, accepted: 4, firstTime: 4 },
    { name: "flow: loose", jobs: 2, accepted: 2, unverified: 2, firstTime: 0 },
    { name: "flow: crash", accepted: 0, firstTime: 0 },
  ]);
  expect(phase[0].medianMs).toBeGreaterThanOrEqual(300);
});

test("the cost of a rejected job is carried by those that were accepted", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  const paid = (text, cost) => ({ text, usage: { input: 10, output: 10, cost } });
  model.script(paid(TRUE, 0.25), paid("Trust me.", 0.5));
  const jobs = ["sound", "unsound"].map((name) => ({ name, prompt: "Look.", executor: "agent", retries: 0 }));
  await project.agent(["run", workflowFile(project, jobs)], { env: model.env("openrouter") });
  expect((await statsOf(project)).by.executor).toMatchObject([
    { jobs: 2, accepted: 1, usdPerAccepted: 0.75 },
  ]);
});

test("a job that falls back at a usage limit counts only for the executor that did it", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  model.otherwise = httpError(429, "limit", { "retry-after": "7200" });
  scriptedWorker(project, { look: TRUE });
  const file = workflowFile(project, [{ name: "look", prompt: "Look.", executor: ["agent", "scripted"] }]);
  const run = await runJson(project, ["run", file], { env: model.env() });
  expect(run.events("attempt.stopped")).toMatchObject([{ reason: "limit" }]);
  expect((await statsOf(project)).by.executor).toMatchObject([{ name: "scripted", jobs: 1, firstTime: 1 }]);
});

test("an outage does not count against the agent, and what it cost is still in the total", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  const options = { env: model.env("openrouter") };
  const paid = (reply, cost) => ({ ...reply, usage: { input: 10, output: 10, cost } });
  model.script(paid(call("read", { path: "a.txt" }), 0.5));
  model.otherwise = httpError(503, "Down", { "retry-after": "0" });
  const run = await runJson(project, ["dispatch", "Look."], options);
  expect(run.events("attempt.stopped")).toMatchObject([{ reason: "worker", outage: true }]);
  expect(await statsOf(project)).toMatchObject({
    by: { executor: [] },
    spent: { usd: 0.5, unpricedAttempts: 0 },
  });

  model.script(paid({ text: TRUE }, 0.25));
  await project.agent(["resume"], options);
  expect((await statsOf(project)).by.executor).toMatchObject([{ jobs: 1, firstTime: 1 }]);
  expect((await project.agent(["stats"])).stdout).toMatch(/^1 job in 1 run, \$0\.75\d* spent/);
});

test("a damaged or newer journal is named and hides no other; other workspaces need --all", async () => {
  const project = createProject({ "a.txt": "one\n" });
  expect((await project.agent(["stats"])).stdout).toBe("0 jobs in 0 runs");
  scriptedWorker(project, { look: TRUE });
  const { journal } = await runFlow(project, [{ name: "look", prompt: "Look." }]);
  const copy = (id, change) => {
    const folder = join(dirname(journal), "..", id);
    cpSync(dirname(journal), folder, { recursive: true });
    writeFileSync(join(folder, "journal.jsonl"), change(readFileSync(journal, "utf8")));
  };
  copy("garbled", (text) => text.replace('"seq":3,', '"seq":3,,'));
  copy("mistyped", (text) => text.replace('"faults":[]', '"faults":7'));
  copy("newer", (text) => text.replaceAll('"v":1', '"v":2'));
  copy("foreign", (text) => text.replace(project.root, "/elsewhere"));

  const { stdout, stderr, exitCode } = await project.agent(["stats"]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain("1 job in 1 run");
  for (const named of [/garbled.*damaged at line 3/, /mistyped.*faults/, /newer.*format version 2/]) {
    expect(stderr).toMatch(named);
  }
  expect(await statsOf(project, "--all")).toMatchObject({ runs: 2, problems: { length: 3 } });
  expect(await project.agent(["runs"])).toMatchObject({
    stdout: expect.stringContaining("accepted"),
    stderr: expect.stringMatching(/newer.*format version 2/),
  });
});
