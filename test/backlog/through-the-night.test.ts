// Limits, outages and budgets. The workers and the model are scripted.
import { expect, test } from "vitest";
import { eventually, journalOf } from "../remote/fleet.ts";
import { consumer } from "../runtime/library/consumer.ts";
import { httpError, startModelServer } from "../support/model-server.ts";
import { installRealWorkers, sends, writes } from "../support/real-workers.ts";
import { done, night } from "./night.ts";

test(
  "at a usage limit with no other executor, the run waits for the reset and goes on by itself",
  { tags: ["peers"] },
  async () => {
    const { project, start, landedOn } = night({ a: {} });
    const { claude } = await installRealWorkers(project);
    delete project.env.ANTHROPIC_API_KEY;
    project.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy-subscription";
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": Math.floor(Date.now() / 1000) + 12,
    };
    claude.script(writes("a.txt", "a\n"), sends(429, headers, "{}"), done({}).answer);
    const run = await start("--executor", "claude");

    expect([run.exitCode, landedOn(run.branch)]).toEqual([0, ["a"]]);
    const [wait, ...others] = run.events("item.stopped");
    expect([wait.reason, others]).toEqual(["limit", []]);
    expect(Date.parse(run.events("attempt.started")[1].ts)).toBeGreaterThanOrEqual(Date.parse(wait.resetsAt));
  },
);

test("the wait for a distant reset can be interrupted", async () => {
  const { project, args } = night({ a: {}, b: {} });
  const model = await startModelServer();
  model.script(httpError(429, "Slow down.", { "retry-after": "7200" }));
  const child = project.agent([...args, "--executor", "agent", "--parallel", "1"], { env: model.env() });
  await eventually(() =>
    expect(journalOf(project).at(-1)).toMatchObject({ type: "item.stopped", reason: "limit" }),
  );
  expect(Date.parse(journalOf(project).at(-1).resetsAt)).toBeGreaterThan(Date.now() + 3_600_000);
  child.kill("SIGINT");
  expect([(await child).exitCode, model.requests.length]).toEqual([130, 1]);
});

test("three tasks in a row that fail for a cause outside the work pause the run, and a resume tries them again", async () => {
  const dies = [{ exit: 1 }];
  const { worker, script, start, resume, callsOf } = night({
    a: dies,
    bad: ["No block."],
    b: dies,
    c: dies,
    d: dies,
    e: {},
  });
  const paused = await start("--parallel", "1");
  expect(paused).toMatchObject({ exitCode: 3, reason: "outage", statuses: { d: "failed", e: "waiting" } });

  const mended = Object.keys(script).map((key, index) => [key, done({ [`${index}.txt`]: "" })]);
  worker.rescript(Object.fromEntries(mended));
  const run = await resume();
  expect(run.tasks.filter(({ status }) => status !== "landed")).toMatchObject([
    { id: "bad", reason: "facts" },
  ]);
  expect([run.exitCode, callsOf("bad").length]).toEqual([1, 3]);

  expect((await resume("--task", "bad")).exitCode).toBe(0);
});

test("a task stops at its share of the budget while the others land, through the library", async () => {
  const { project, evaluate } = consumer();
  const runs = await evaluate(`
    const mine = ({ cwd, key, attempt }) => {
      fs.writeFileSync(cwd + "/" + key[6] + ".txt", "");
      const isGreedy = key.startsWith("tasks#1/") && attempt < 3;
      return { text: isGreedy ? "No block." : fixes({ cwd }), usage: { inputTokens: 1, outputTokens: 1, usd: isGreedy ? 4 : 1 } };
    };
    const executors = { mine };
    const tasks = [{ id: 1, title: "Greedy" }, "Modest", "Last"];
    const first = await kit.runBacklog(tasks, { executors, executor: "mine", test: "true", parallel: 1, budget: { usd: 9 }, branch: "night" });
    const again = await kit.resumeRun(first.run, { executors, budget: { usd: 20 }, taskBudget: { usd: 8 } });
    return [first, again, await kit.resumeRun(first.run, { executors, taskBudget: { usd: 9 } })];`);

  expect(
    runs.map(({ status, reason, tasks }) => [
      status,
      reason,
      tasks.map((task) => `${task.status} ${task.usage.usd}`),
    ]),
  ).toEqual([
    ["paused", "budget", ["waiting 8", "landed 1", "waiting null"]],
    ["paused", "budget", ["waiting 8", "landed 1", "landed 1"]],
    ["accepted", null, ["landed 9", "landed 1", "landed 1"]],
  ]);
  expect(project.git("log", "--format=%s", "main..night")).toBe("Greedy\nLast\nModest");
});
