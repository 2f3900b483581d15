// The options that only a host, such as the REPL or a library user, can pass. The model is scripted.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { agentExecutor } from "../../src/executors/agent.ts";
import { Journal } from "../../src/journal/file/journal.ts";
import { call, startModelServer, together } from "../support/model-server.ts";
import { createProject } from "../support/project.ts";

async function host(options = {}) {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...project.env, ...model.env() })) vi.stubEnv(name, value);
  const journal = new Journal(join(project.scratch, "run"));
  onTestFinished(() => {
    journal.close();
    vi.unstubAllEnvs();
  });

  const executor = agentExecutor({ journal, workspace: project.root, ...options });
  const common = {
    key: "job",
    signal: new AbortController().signal,
    emit: (event) => journal.append({ ...event, key: "job" }),
  };
  const run = (turn = {}) =>
    executor.run({
      ...common,
      attempt: 1,
      cwd: project.root,
      owner: "test",
      prompt: "The task.",
      permissions: { write: [], commands: [], network: false },
      mcp: [],
      settings: {},
      stallMs: 60_000,
      ...turn,
    });
  return { project, model, journal, run, compact: (id) => executor.compact({ ...common, id }) };
}

const tool = (name, run, rest = {}) => ({ name, description: name, input: z.looseObject({}), run, ...rest });

test("concurrent calls overlap, others run alone, and results keep the order of the calls", async () => {
  const log = [];
  const work = async ({ id, after }) => {
    log.push(`+${id}`);
    await sleep(0);
    if (after) await vi.waitUntil(() => log.includes(`-${after}`), { timeout: 30_000 });
    log.push(`-${id}`);
    return id;
  };
  const { model, run } = await host({
    tools: () => [tool("look", work, { concurrent: true }), tool("act", work)],
  });
  model.script(
    together(
      call("look", { id: "a", after: "b" }),
      call("look", { id: "b" }),
      call("act", { id: "c" }),
      call("look", { id: "d" }),
    ),
    "Done.",
  );

  expect(await run()).toMatchObject({ ok: true, text: "Done." });
  expect(log).toEqual(["+a", "+b", "-b", "-a", "+c", "-c", "+d", "-d"]);
  expect(model.requests[1].results).toEqual(["a", "b", "c", "d"]);
});

test("a tool that throws, returns nonsense or passes its deadline fails its call and not the job", async () => {
  const tools = [
    tool("throws", () => Promise.reject(new Error("no disk"))),
    tool("nonsense", () => 7),
    tool("slow", (_input, { signal }) => sleep(60_000, "late", { signal }), { timeoutMs: 50 }),
  ];
  const { model, run } = await host({ tools: () => tools });
  model.script(together(call("throws"), call("nonsense"), call("slow")), "Done.");

  expect(await run()).toMatchObject({ ok: true });
  expect(model.requests[1].results).toEqual([
    "no disk",
    expect.stringContaining("{ ok, text }"),
    expect.stringMatching(/stopped.* 0\.05 s/),
  ]);
});

test("a stopped turn can be continued, with a result for every call", async () => {
  const stopper = new AbortController();
  const { model, run } = await host({ tools: () => [tool("stop", () => (stopper.abort(), "stopped"))] });
  model.script(together(call("stop"), call("read", { path: "a.txt" })), "Done.");

  const { ok, conversation } = await run({ signal: stopper.signal });
  expect(ok).toBe(false);
  expect(await run({ followUp: { conversation, prompt: "Go on." } })).toMatchObject({
    ok: true,
    conversation,
  });
  expect(model.requests[1].results).toEqual(["stopped", expect.stringContaining("It did nothing")]);
  expect(model.requests[1].last).toBe("Go on.");
});

test("a conversation that the journal does not hold is told the whole prompt", async () => {
  const { model, run } = await host();
  model.script("Done.");
  await run({ followUp: { conversation: { id: "lost" }, prompt: "Go on." } });
  expect(model.requests[0].messages).toEqual([{ role: "user", text: "The task." }]);
});

test("a person is asked about a command that is not allowed, and `always` is remembered across turns", async () => {
  const answers = ["no", "once", "always"];
  const asked = [];
  const { model, run } = await host({
    approve: async (command) => (asked.push(command), answers.shift() ?? "no"),
  });
  const echo = call("shell", { command: "echo hi" });
  model.script(
    together(echo, echo, echo),
    "Done.",
    together(echo, call("shell", { command: "echo hi there" })),
    "Done.",
  );

  expect((await run({ settings: { agent: { middleware: { loops: false } } } })).denied).toEqual([
    "shell echo hi",
  ]);
  await run();
  expect(model.requests[1].results).toEqual([expect.stringContaining("the user said no"), "hi", "hi"]);
  expect(model.requests[3].results).toEqual(["hi", expect.stringContaining("the user said no")]);
  expect(asked).toEqual(["echo hi", "echo hi", "echo hi", "echo hi there"]);
});

test("stopping the turn does not wait for a person to answer", async () => {
  const stopper = new AbortController();
  const { model, run, project } = await host({ approve: () => new Promise(() => stopper.abort()) });
  model.script(call("shell", { command: "touch made" }));
  expect(await run({ signal: stopper.signal })).toMatchObject({ ok: false });
  expect(project.exists("made")).toBe(false);
});

test("text streams to onText, and the journal shows the size of the context", async () => {
  const deltas = [];
  const { model, run, journal } = await host({ onText: (...delta) => deltas.push(delta) });
  model.script({ text: "Hello!", usage: { input: 1000, output: 5 } });
  await run();
  expect(deltas).toEqual([
    ["job", "Hel"],
    ["job", "lo!"],
  ]);
  expect(journal.events.find(({ type }) => type === "agent.replied").context).toEqual({
    used: 1005,
    window: 1_000_000,
  });
});

test("middleware from the options runs by priority, and a function gives each turn its own", async () => {
  const counter = () => {
    let steps = 0;
    return { name: "counter", priority: 2, beforeModel: () => `step ${++steps}` };
  };
  const { model, run } = await host({
    middleware: [counter, { name: "first", priority: 1, beforeModel: () => "first" }],
  });
  model.script("Done.", "Done.");
  await run();
  await run();
  expect(model.requests.map(({ last }) => last)).toEqual(Array(2).fill("<harness>first\nstep 1</harness>"));
});

test("compacting on demand keeps the task, and does nothing a second time", async () => {
  const { model, run, compact } = await host();
  model.script(call("read", { path: "a.txt" }), "It says one.", "Done.");
  const { conversation } = await run();

  expect(await compact(conversation.id)).toEqual({ ok: true, compacted: true });
  expect(await compact(conversation.id)).toEqual({ ok: true, compacted: false });
  await run({ followUp: { conversation, prompt: "Next." } });
  expect(model.summaries[0].last).toContain("It says one.");
  expect(model.requests[2].messages.map(({ text }) => text)).toEqual([
    "The task.",
    expect.stringContaining("Scripted summary."),
    "Next.",
  ]);
});

test("a bare agent has no verify_facts", async () => {
  const { model, run } = await host({ bare: true });
  model.script("Done.");
  await run();
  expect(model.requests[0].tools).toEqual(["read", "glob", "search", "todo", "recall", "remember"]);
  expect(model.requests[0].system).not.toContain("verify_facts");
});
