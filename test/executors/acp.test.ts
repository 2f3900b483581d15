// The ACP executor against a scripted agent. acp-real.test.ts has the real ones.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isRunning } from "../support/processes.ts";
import { createProject } from "../support/project.ts";
import { scriptedAgent } from "../support/scripted-acp.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { MINUTE, quietCommand, skippingClock } from "./clock.ts";
import { BUGGY, MENDED, quoting } from "./jobs.ts";

function setUp(turns, { replies, config = {} } = {}) {
  const project = createProject({ "src/sum.mjs": `${BUGGY}\n` });
  const agent = scriptedAgent(project, turns, replies);
  const settings = { executor: "mine", executors: { mine: agent.settings }, ...config };
  project.write({ "../home/.config/harness-kit/config.yaml": JSON.stringify(settings) });
  const jobFile = (job, flow) =>
    workflowFile(project, [{ name: "job", prompt: "Mend sum.", write: ["src/**"], ...job }], flow);
  const runJob = (job, { env, ...flow } = {}) => runJson(project, ["run", jobFile(job, flow)], { env });
  return { project, agent, jobFile, runJob };
}

const mend = { write: { "src/sum.mjs": `${MENDED}\n` } };
const costs = (amount) => ({ update: { sessionUpdate: "usage_update", cost: { amount, currency: "USD" } } });
const endsWith = (result) => ({ reply: { result: { stopReason: "end_turn", ...result } } });
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });

test("answers requests for permission from write, allow, network and mcp, and never with always", async () => {
  const at = (...paths) => paths.map((path) => ({ path }));
  const requests = [
    [true, { kind: "edit", locations: at("src/new.mjs") }],
    [false, { kind: "edit", locations: at("src/a"), content: [{ type: "diff", path: "README.md" }] }],
    [false, { kind: "move", locations: at("src/sum.mjs", "src/../../out") }],
    [false, { kind: "edit", locations: at("src/link/new") }],
    [false, { kind: "edit", locations: at("src/dangling") }],
    [false, { kind: "read", locations: at("src/link/secret") }],
    [false, { kind: "delete", locations: at("src/.git/config") }],
    [false, { kind: "edit", title: "src/sum.mjs" }],
    [true, { kind: "execute", rawInput: { command: "node --version" } }],
    [true, { kind: "execute", rawInput: { command: ["bash", "-lc", "node a.js | node b.js"] } }],
    [false, { kind: "execute", title: "node a.js", rawInput: { command: "node a.js; touch b" } }],
    [false, { kind: "execute" }],
    [true, { kind: "read", locations: at("src/sum.mjs") }],
    [false, { kind: "read", locations: at("../other") }],
    [false, { kind: "read", locations: at(".env.local") }],
    [false, { kind: "fetch", title: "A page" }],
    [false, { kind: "switch_mode", title: "Ask no more" }],
    [false, { kind: "newly_invented", title: "notes_add" }],
  ];
  const { project, agent, runJob } = setUp([[...requests.map(([, ask]) => ({ ask })), quoting(BUGGY)]]);
  symlinkSync(project.env.TMPDIR, join(project.root, "src/link"));
  symlinkSync(join(project.env.TMPDIR, "missing"), join(project.root, "src/dangling"));
  const result = await runJob({ allow: ["node"] });

  expect(result.status).toBe("accepted");
  expect(agent.log().flatMap((message) => message.result?.outcome.optionId ?? [])).toEqual(
    requests.map(([isAllowed]) => (isAllowed ? "allow_once!" : "reject_once!")),
  );
  expect(result.events("tool.finished").map(({ ok }) => ok)).toEqual(requests.map(([ok]) => ok));
  expect(result.events("attempt.answered")[0].denied).toContain("execute node a.js; touch b");
});

test("gives an agent the job's servers and allows their tools, and fails at once if one is dead", async () => {
  const greeter = { command: ["node", join(import.meta.dirname, "../support/programs/mcp-greeter.js")] };
  const mcp = { greeter: { ...greeter, env: { GREETING: "Hi" } }, dead: { command: ["false"] } };
  const tools = ["mcp__greeter__greet", "greeter/greet", "greet (greeter MCP Server)"].map((title) => ({
    title,
  }));
  const lookalikes = [
    { title: "mail_send_to_greeter" },
    { title: "send (mail MCP Server) for greeter" },
    { kind: "search", title: "greeter: secrets" },
    { kind: "switch_mode", title: "greeter: ask no more" },
  ];
  const turns = [[...tools, ...lookalikes], [{ kind: "fetch" }]];
  const { agent, runJob } = setUp(
    turns.map((asks) => [...asks.map((ask) => ({ ask })), quoting(BUGGY)]),
    { config: { mcp } },
  );

  const failed = await runJob({ mcp: ["greeter", "dead"] });
  expect(failed).toMatchObject({ reason: "worker", message: expect.stringContaining('"dead"') });
  expect(agent.log()).toEqual([]);

  const offline = await runJob({ mcp: ["greeter"] });
  expect(offline.events("tool.finished").map(({ ok }) => ok)).toEqual([
    ...tools.map(() => true),
    ...lookalikes.map(() => false),
  ]);

  const result = await runJob({ mcp: ["greeter"], network: true });
  expect(result.events("attempt.answered")[0].denied).toEqual([]);
  expect(agent.got("session/new")[0].mcpServers).toEqual([
    {
      name: "greeter",
      command: "node",
      args: [greeter.command[1]],
      env: [{ name: "GREETING", value: "Hi" }],
    },
  ]);
});

test("undoes what an agent writes unasked, and repairs in its conversation without the replay", async () => {
  const tokens = (inputTokens, outputTokens) => endsWith({ usage: { inputTokens, outputTokens } });
  const { project, agent, runJob } = setUp([
    [mend, { write: { stray: "x" } }, quoting(MENDED), costs(0.25), tokens(100, 10)],
    ["Looking.", { update: { sessionUpdate: "tool_call", toolCallId: "a", status: "completed" } }]
      .concat(quoting(MENDED).split(/(?<=,)/))
      .concat(costs(0.75), tokens(250, 30)),
  ]);
  const result = await runJob({ system: "Be brief." }, { budget: { tokens: 9000 } });

  expect(result.status).toBe("accepted");
  expect(project.git("status", "--porcelain")).toBe(" M src/sum.mjs");
  expect(agent.got("session/load")).toMatchObject([{ sessionId: "talk" }]);
  expect(agent.got("session/prompt").map(({ prompt }) => prompt[0].text)).toEqual([
    expect.stringMatching(/^Be brief\.\n\n.*Mend sum\./s),
    expect.stringMatching(/^The harness checked your answer.*stray/s),
  ]);
  expect(result.events("worker.said").map(({ text }) => text)).toEqual([
    quoting(MENDED),
    "Looking.",
    quoting(MENDED),
  ]);
  expect(result.events("attempt.answered")[1].answer).toBe(quoting(MENDED));
  expect(result.usage).toEqual({ inputTokens: 250, outputTokens: 30, usd: 0.75, partial: true });
  expect(result.stderr).toContain("at least 280 tokens, $0.75");
  expect(result.events("notice").filter(({ code }) => code === "UNCOUNTED")).toHaveLength(1);
});

test("begins a lost conversation again with the whole brief, and takes no cost of 0 for a price", async () => {
  const replies = { "session/load": { error: { code: -32_002, message: "No such session" } } };
  const { agent, runJob } = setUp([[quoting("false")], [quoting(BUGGY), costs(0)]], { replies });
  const result = await runJob({}, { budget: { usd: 1 } });
  expect(result).toMatchObject({ status: "accepted", usage: { usd: null, partial: true } });
  expect(agent.got("session/prompt")[1].prompt[0].text).toMatch(/Mend sum\..*Your last answer/s);
  expect(result.events("worker.notice")[0].text).toContain("No such session");
  expect(result.events("notice").map(({ code }) => code)).toContain("UNPRICED");
});

test("passes over whatever it does not know, and prints nothing about it", async () => {
  const unknown = [
    { print: "Welcome! { not: json }" },
    { print: "[1, 2]" },
    { update: { sessionUpdate: "newly_invented", mood: "good" } },
    { update: { sessionUpdate: "agent_message_chunk", content: { type: "hologram" } } },
    { update: { sessionUpdate: "tool_call", toolCallId: "a", kind: 7, status: "dozing", locations: [3] } },
    { send: { method: "_vendor/news", params: {} } },
    { send: { id: 9000, result: {} } },
    { send: { id: "w", method: "fs/write_text_file", params: { path: "src/sum.mjs", content: "" } } },
  ];
  const { runJob } = setUp([[...unknown, quoting(BUGGY), endsWith({ stopReason: "new", usage: "lots" })]]);
  const result = await runJob();
  expect(result.status).toBe("accepted");
  expect(result.stderr).not.toMatch(/error|invalid|unknown request/i);
});

describe("fails clearly, keeps the work for a resume, and leaves nothing running, after", () => {
  test.each([
    ["broken JSON", { print: '{"jsonrpc":"2.0","id":2,"res' }, "not valid JSON"],
    ["a reply without its fields", { reply: { result: {} } }, "session/prompt without a valid stopReason"],
    ["a reply that is neither result nor error", { reply: {} }, "reply that is not valid"],
    ["an early exit", { exit: 3 }, "exited with code 3: Error: out of cheese"],
    ["a flood of words", { flood: "words" }, "more than 4,194,304 characters"],
    ["a flood of tool calls", { flood: "calls" }, "more than 10,000 tool calls"],
    ["a flood of requests", { flood: "requests" }, "more than 20,000 requests"],
    ["a refusal", endsWith({ stopReason: "refusal" }), "refused"],
  ])("%s", async (_, step, cause) => {
    const { project, agent, runJob } = setUp([[mend, step], [quoting(MENDED)]]);
    const result = await runJob();
    expect(result).toMatchObject({ exitCode: 1, reason: "worker", message: expect.stringContaining(cause) });
    expect(isRunning(agent.log()[0].pid)).toBe(false);
    expect(project.read("src/sum.mjs")).toBe(`${BUGGY}\n`);

    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect(project.read("src/sum.mjs")).toBe(`${MENDED}\n`);
  });

  test("silence", async () => {
    const { project, agent, runJob } = setUp([[mend, { untilCancelled: true }], [quoting(MENDED)]]);
    const clock = skippingClock(project);
    const running = runJob({ stallTimeout: "7m" }, { env: clock.env });
    await until(agent.isWaiting);
    await clock.skip(7 * MINUTE);
    expect(await running).toMatchObject({
      reason: "timeout",
      message: expect.stringContaining("silent for 7m"),
    });
    expect(isRunning(agent.log()[0].pid)).toBe(false);

    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect(project.read("src/sum.mjs")).toBe(`${MENDED}\n`);
  });
});

test("a program that never greets us is given up on", async () => {
  const { project, agent, runJob } = setUp([], { replies: { initialize: null } });
  const clock = skippingClock(project);
  const running = runJob({}, { env: clock.env });
  await until(() => agent.log().length > 0);
  await clock.skip(2 * MINUTE);
  expect(await running).toMatchObject({ reason: "timeout", message: expect.stringContaining("ACP agent") });
});

test("a quiet tool is no silence, and the job's timeout cancels it", async () => {
  const tool = { update: { sessionUpdate: "tool_call", toolCallId: "a", status: "in_progress" } };
  const cancelled = [{ untilCancelled: true }, endsWith({ stopReason: "cancelled" })];
  const { project, agent, runJob } = setUp([[tool, ...cancelled]]);
  const clock = skippingClock(project);
  const running = runJob({ stallTimeout: "7m", timeout: "20m" }, { env: clock.env });
  await quietCommand(project).started();
  await clock.skip(8 * MINUTE);
  await clock.skip(12 * MINUTE);
  expect(await running).toMatchObject({ reason: "timeout", message: expect.stringContaining("20m") });
  expect(agent.got("session/cancel")).toEqual([{ sessionId: "talk" }]);
});

test("a budget in dollars and Ctrl-C each cancel the prompt, and resume continues the conversation", async () => {
  const waits = [{ untilCancelled: true }, endsWith({ stopReason: "cancelled" })];
  const { project, agent, runJob } = setUp([[mend, costs(2), ...waits], waits, [quoting(MENDED), costs(3)]]);
  expect(await runJob({}, { budget: { usd: 1 } })).toMatchObject({ status: "paused", reason: "budget" });

  const harness = project.agent(["resume", "--budget", "9"]);
  await until(() => agent.log().filter((entry) => entry.waits).length === 2);
  harness.kill("SIGINT");
  expect((await harness).exitCode).toBe(130);

  const result = await runJson(project, ["resume"]);
  expect(result.status).toBe("accepted");
  expect(result.events("worker.usage").flatMap(({ usage }) => usage.usd ?? [])).toEqual([2, 1]);
  expect(agent.got("session/cancel")).toHaveLength(2);
  expect(agent.got("session/new")).toHaveLength(1);
});

test("a limit pauses the run, and a model's words about one do not", async () => {
  const error = { code: -32_603, message: "Internal error", data: { details: "429 Too Many Requests" } };
  const { project, runJob } = setUp([[{ reply: { error } }], [`Rate limit, 401.\n${quoting(BUGGY)}`]]);
  expect(await runJob()).toMatchObject({ status: "paused", reason: "limit" });
  expect((await runJson(project, ["resume"])).status).toBe("accepted");
});

test("a provider that is down is not held against the agent", async () => {
  const { runJob } = setUp([[{ reply: { error: { code: -32_603, message: "Overloaded" } } }]]);
  expect((await runJob()).events("attempt.stopped")).toMatchObject([{ reason: "worker", outage: true }]);
});

test.each([
  ["offers no choice of", {}],
  ["keeps its own", { configOptions: [{ id: "m", category: "model", currentValue: "free" }] }],
])("an agent that %s model is sent no prompt for a job that names one", async (_, state) => {
  const replies = {
    "session/new": { result: { sessionId: "talk", ...state } },
    "session/set_config_option": { result: state },
  };
  const { agent, runJob } = setUp([[quoting(BUGGY)]], { replies });
  const result = await runJob({ model: "paid" });
  expect(result).toMatchObject({ reason: "worker", message: expect.stringContaining("the model paid") });
  expect(agent.got("session/prompt")).toEqual([]);
});

test("an agent cannot write to the user's own files from its copy", { tags: ["bwrap"] }, async () => {
  const { project, runJob } = setUp([]);
  scriptedAgent(project, [[{ write: { [join(project.root, "src/sum.mjs")]: "gone" } }]]);
  expect((await runJob()).message).toContain("EROFS");
  expect(project.read("src/sum.mjs")).toBe(`${BUGGY}\n`);
});

test("works through a backlog", async () => {
  const { project } = setUp([[mend, quoting(MENDED)]]);
  const tasks = join(project.scratch, "tasks.json");
  writeFileSync(tasks, JSON.stringify([{ id: "sum", title: "Mend sum" }]));
  const result = await runJson(project, ["backlog", tasks, "--test", "true", "--branch", "night"]);
  expect(result.exitCode, result.stderr).toBe(0);
  expect(project.git("show", "night:src/sum.mjs")).toBe(MENDED);
});

describe("the name gemini", () => {
  /** Puts the scripted agent on PATH under that name. */
  function asGemini() {
    const { project, agent } = setUp([[quoting(BUGGY)]], { config: { executor: "auto" } });
    const script = `#!/bin/sh\nexec ${agent.settings.acp.join(" ")}\n`;
    writeFileSync(join(project.bin, "gemini"), script, { mode: 0o755 });
    project.env.GEMINI_API_KEY = "dummy";
    return project;
  }
  const job = { name: "job", prompt: "Look." };
  const workerOf = (result) => result.events("attempt.started").map(({ executor }) => executor);

  test("is chosen by auto and by unlike once it is installed and logged in", async () => {
    const project = asGemini();
    expect(workerOf(await runFlow(project, [job]))).toEqual(["gemini"]);
    const loggedOut = await runJson(project, ["dispatch", "Look.", "--executor", "gemini"], {
      env: { GEMINI_API_KEY: undefined },
    });
    expect(loggedOut).toMatchObject({ reason: "auth", message: expect.stringContaining("GEMINI_API_KEY") });

    scriptedWorker(project, { "*": quoting(BUGGY) });
    expect(workerOf(await runFlow(project, [{ ...job, unlike: "claude" }]))).toEqual(["gemini"]);
    expect(workerOf(await runFlow(project, [{ ...job, unlike: "gemini" }]))).toEqual(["scripted"]);
  });

  test("finishes its turn though its record cannot be renamed", async () => {
    const project = asGemini();
    const id = "abcd1234";
    scriptedAgent(project, [[quoting(BUGGY)]], { "session/new": { result: { sessionId: id } } });
    const named = (end) => `../home/.gemini/tmp/shop/chats/session-2026-01-01T10-00-${id}${end}.jsonl`;
    project.write({ [named("")]: id, [`${named("-kept")}/in-the-way`]: "" });
    expect((await runFlow(project, [job])).status).toBe("accepted");
    expect(project.read(named(""))).toBe(id);
  });

  test("stays a plain program where it has a command, which auto never chooses", async () => {
    const project = asGemini();
    const worker = scriptedWorker(project, { "*": quoting(BUGGY) }, { names: ["gemini"] });
    expect((await runFlow(project, [job])).status).toBe("accepted");
    expect((await runFlow(project, [{ ...job, executor: "auto" }])).reason).toBe("auth");
    expect(worker.calls()).toHaveLength(1);

    const both = { executors: { gemini: { command: ["a"], acp: ["b"] } } };
    const { exitCode, stderr } = await project.agent(["run", workflowFile(project, [job], both)]);
    expect({ exitCode, stderr }).toEqual({
      exitCode: 2,
      stderr: expect.stringContaining("both command and acp"),
    });
  });
});
