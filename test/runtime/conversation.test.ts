// The model is scripted throughout.
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { CART, COUNTS_ID, FIXED_CART, RED, TAX, TEST } from "../proof/shop.ts";
import { call, httpError, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { calls, installRealWorkers } from "../support/real-workers.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";

const files = { "a.txt": "one\n" };
const one = block([fact("a.txt", 1, "one")]);

async function setUp() {
  const project = createProject(files);
  const model = await startModelServer();
  const options = { env: model.env() };
  return {
    project,
    model,
    options,
    say: (text, ...flags) => runJson(project, ["-p", text, ...flags], options),
  };
}

it("a turn that needed no file ends unverified, with no repair, whether or not it used a tool", async () => {
  const { project, model, options, say } = await setUp();
  model.script("Hello.");
  expect(await project.agent(["-p", "Hi"], options)).toMatchObject({
    exitCode: 0,
    stdout: "Hello.",
    stderr: expect.stringContaining("unverified"),
  });

  const unverified = { status: "accepted", attempts: 1, verified: false, trust: { level: "unchecked" } };
  model.script(call("shell", { command: "echo 42" }), "It prints 42.");
  expect(await say("Run it.", "--allow", "echo")).toMatchObject(unverified);
  model.script(call("read", { path: "b.txt" }), `There is no b.txt.\n${block([])}`);
  expect(await say("What is in b.txt?")).toMatchObject(unverified);
});

it("a turn that read or changed a file must end with a block, and is not undone when it does not", async () => {
  const { project, model, say } = await setUp();
  model.script(call("read", { path: "a.txt" }), "It says one.", `It says one.\n${one}`);
  expect(await say("What does it say?")).toMatchObject({
    status: "accepted",
    attempts: 2,
    verified: true,
    output: "It says one.",
  });

  model.script(call("write", { path: "b.txt", content: "b\n" }), "Done.", "Done.", "Done.");
  expect(await say("Write b.")).toMatchObject({ exitCode: 1, reason: "facts", changed: ["b.txt"] });
  expect(project.read("b.txt")).toBe("b\n");
});

it("--session and --continue go on with the history, and another conversation has none of it", async () => {
  const { model, say } = await setUp();
  model.otherwise = "Noted.";
  await say("My name is Ada.", "--session", "mine");
  await say("Something else.");
  await say("Who am I?", "--session", "mine");
  expect((await say("And again?", "--continue")).session).toBe("mine");
  expect(model.requests.map(({ messages }) => [messages.length, messages[0].text.includes("Ada")])).toEqual([
    [1, true],
    [1, false],
    [3, true],
    [5, true],
  ]);
});

it("the same message id and text gets the earlier answer with no call, and other text is a conflict", async () => {
  const { project, model, options, say } = await setUp();
  model.script("First.", "Second.");
  const flags = ["--session", "s", "--message-id", "m1"];
  await say("Hi", ...flags);
  expect(await say("Hi", ...flags)).toMatchObject({ exitCode: 0, output: "First.", repeated: true });
  expect(await project.agent(["-p", "Other", ...flags], options)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Conflict"),
  });
  expect(model.requests).toHaveLength(1);
});

it.each([
  ["the same message is taken up again", ["Go.", "--message-id", "m1"], ["accepted"]],
  ["a new message settles the old turn", ["Next."], ["failed", "accepted"]],
])(
  "after a crash %s, and the call with no result is not run again",
  async (_, [text, ...flags], statuses) => {
    const { project, model, options, say } = await setUp();
    model.script(call("shell", { command: "echo ran >> log.txt; sleep 600" }), one);
    const running = project.agent(
      ["-p", "Go.", "--session", "s", "--message-id", "m1", "--allow", "*"],
      options,
    );
    await vi.waitFor(() => expect(project.read("log.txt")).toBe("ran\n"), { timeout: 60_000 });
    running.kill("SIGKILL");
    await running;

    const turn = await say(text, "--session", "s", "--allow", "*", ...flags);
    expect(turn.events("phase.settled").map(({ status }) => status)).toEqual(statuses);
    expect(turn.events("turn.stopped")).toMatchObject([{ status: "interrupted", changed: ["log.txt"] }]);
    expect(turn.events("agent.returned").map(({ status }) => status)).toEqual(["unknown"]);
    expect(project.read("log.txt")).toBe("ran\n");
  },
);

it("a turn that was limited shows its changes, keeps its true ending, and can be finished or undone", async () => {
  const { project, model, say, options } = await setUp();
  const limit = httpError(429, "limit", { "retry-after": "7200" });
  const retry = () => runJson(project, ["--retry", "--session", "s"], options);
  expect(await project.agent(["--retry", "--session", "s"], options)).toMatchObject({ exitCode: 2 });

  model.script(call("write", { path: "b.txt", content: "b\n" }), limit, one);
  const limited = await say("Write b.", "--session", "s");
  expect(limited).toMatchObject({ exitCode: 3, status: "paused", reason: "limit", changed: ["b.txt"] });
  expect(limited.stderr).toMatch(/changed b\.txt[^]*--session s --retry/);
  expect(await retry()).toMatchObject({ key: "turn#1", status: "accepted", changed: ["b.txt"] });

  model.script(call("write", { path: "c.txt", content: "c\n" }), limit, httpError(400, "Refused"), "Hello.");
  await say("Write c.", "--session", "s");
  expect(await say("Greet me.", "--session", "s")).toMatchObject({ status: "failed" });
  const again = await retry();
  expect(again).toMatchObject({ key: "turn#4", output: "Hello." });
  expect(again.events("message.received").at(-1).text).toBe("Greet me.");

  const { phases } = JSON.parse((await project.agent(["report", "s", "--format", "json"])).stdout);
  expect(phases[1]).toMatchObject({ status: "paused", reason: "limit", changed: ["c.txt"] });
  expect((await project.agent(["logs", "s"])).stdout).not.toContain("turn#2 failed");
  expect((await project.agent(["diff", "s", "turn#2"])).stdout).toMatch(/^diff --git a\/c\.txt(?!.*b\.txt)/s);
});

it(
  "a turn's change is proved by the project's tests, which talk never runs",
  { tags: ["bwrap"] },
  async () => {
    const setup = 'touch "$HOME/escaped" || true';
    const project = createProject({
      ...RED,
      ".harness-kit/config.yaml": JSON.stringify({ fork: { setup } }),
    });
    const quoting = (path, text) => ({
      write: { [path]: text },
      answer: block([fact(path, 1, text.trim())]),
    });
    const broken = quoting("src/tax.js", TAX.replace("10", "5"));
    const worker = scriptedWorker(project, {
      "turn#1": "Hello.",
      "turn#2": [broken, { ...quoting("src/cart.js", FIXED_CART), run: "git checkout src/tax.js" }],
      "turn#3": [broken, broken, broken],
    });
    const say = (text) => runJson(project, ["-p", text, "--session", "s"]);

    expect((await say("Hi.")).events("tests.started")).toEqual([]);
    expect(await say("Count the quantity.")).toMatchObject({
      attempts: 2,
      verified: true,
      proof: { verdict: "holds", fixed: [COUNTS_ID] },
      trust: { level: "proved" },
    });
    expect(worker.calls().at(-1).prompt).toMatch(/BROKEN.*rounds half up/);
    expect(project.exists("../home/escaped")).toBe(false);

    // A worker that keeps to its change is asked only once.
    expect(await say("Double the tax.")).toMatchObject({
      reason: "tests",
      attempts: 2,
      changed: ["src/tax.js"],
      trust: { level: "look" },
    });
  },
);

it("with no sandbox, a turn's tests run only if the worker is allowed to run them", async () => {
  const project = createProject({ ...RED, ".harness-kit/config.yaml": `tests: ${TEST}\nsandbox: false\n` });
  const writing = (text) => ({
    write: { "src/cart.js": text },
    answer: block([fact("src/tax.js", 1, TAX.trim())]),
  });
  scriptedWorker(project, { "turn#1": writing(`${CART}\n`), "turn#2": writing(FIXED_CART) });

  const unproved = await runJson(project, ["-p", "Tidy."]);
  expect(unproved).toMatchObject({ status: "accepted", trust: { level: "quotes" } });
  expect(unproved.events("notice")).toMatchObject([
    { code: "NOT_PROVED", text: expect.stringContaining("--allow") },
  ]);
  expect(unproved.events("tests.started")).toEqual([]);
  expect((await runJson(project, ["-p", "Fix.", "--continue", "--allow", TEST])).trust.level).toBe("proved");
});

it("a proof answers neither for what a stopped attempt wrote after it, nor for a turn that was undone", async () => {
  const project = createProject({ ...RED, ".harness-kit/config.yaml": `tests: ${TEST}\nsandbox: false\n` });
  const model = await startModelServer();
  const options = { env: model.env() };
  const say = (text) => runJson(project, ["-p", text, "--session", "s", "--allow", TEST], options);
  const trustOfAll = async () => JSON.parse((await project.agent(["report", "s", "--json"])).stdout).trust;
  const writing = (path, content) => [call("read", { path }), call("write", { path, content })];
  const quoted = block([fact("src/tax.js", 1, TAX.trim())]);

  model.script(...writing("src/cart.js", FIXED_CART), quoted);
  expect((await say("Count the quantity.")).trust.level).toBe("proved");
  await project.agent(["undo", "s"]);
  model.script("Hello.");
  await say("Hi.");
  expect(await trustOfAll()).toMatchObject({ level: "unchecked", files: { changed: 0 }, tests: null });

  // The first answer is proved, and is sent back for having no block.
  const limit = httpError(429, "limit", { "retry-after": "7200" });
  model.script(...writing("src/cart.js", FIXED_CART), "Done.", ...writing("src/cart.js", "broken("), limit);
  const stopped = await say("Count it after all.");
  expect(stopped.events("proof.finished").at(-1)).toMatchObject({
    key: "turn#3",
    proof: { verdict: "holds" },
  });
  model.script("Hello.");
  await say("Hi again.");
  expect(project.read("src/cart.js")).toBe("broken(");
  expect(await trustOfAll()).toMatchObject({ level: "unchecked", files: { changed: 1, untested: 1 } });
});

it("--no-extension is the bare agent; --system-prompt and --max-iterations reach the loop", async () => {
  const { model, say } = await setUp();
  model.script(call("read", { path: "a.txt" }), "No block.");
  expect(await say("Look.", "--no-extension", "--system-prompt", "Speak like a pirate.")).toMatchObject({
    status: "accepted",
    verified: false,
  });
  const [{ tools, system, last }] = model.requests;
  expect(tools.filter((name) => ["dispatch", "run_workflow", "verify_facts"].includes(name))).toEqual([]);
  expect(system).toContain("Speak like a pirate.");
  expect(system + last).not.toContain("HK_RESULT");

  model.otherwise = call("read", { path: "a.txt" });
  expect((await say("Loop.", "--max-iterations", "2")).reason).toBe("worker");
  expect(model.requests).toHaveLength(4);
});

it("a turn takes --workspace, --model and --budget, and the configured MCP servers", async () => {
  const { project, model, say } = await setUp();
  const command = ["node", join(packageRoot, "test/support/programs/agent-mcp-server.js")];
  project.write({ "../other/.harness-kit/config.yaml": JSON.stringify({ mcp: { calc: { command } } }) });
  model.script({ ...call("mcp__calc__add", { a: 2, b: 3 }), usage: { input: 500 } });
  const turn = await say(
    "Add.",
    "--workspace",
    "../other",
    "--model",
    "claude-other",
    "--budget",
    "tokens=100",
  );

  expect(turn).toMatchObject({ exitCode: 3, reason: "budget" });
  expect(model.requests).toMatchObject([
    { body: { model: "claude-other" }, tools: expect.arrayContaining(["mcp__calc__add"]) },
  ]);
});

it(
  "with only claude, each turn is a verified job in one conversation of the real program",
  { tags: ["peers"] },
  async () => {
    const project = createProject(files);
    const { claude } = await installRealWorkers(project);
    claude.script("Hello Ada.", calls("Read", { file_path: "a.txt" }), one);
    const say = (text) => runJson(project, ["-p", text, "--session", "s", "--executor", "claude"]);
    await say("/cost My name is Ada.");
    const turn = await say("What is in a.txt?");
    expect(turn).toMatchObject({ status: "accepted", verified: true });
    expect(new Set(turn.events("attempt.answered").map(({ conversation }) => conversation.id)).size).toBe(1);
  },
);

it("a worker that keeps no conversation is given a recap", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": "Hello Ada." });
  await runJson(project, ["-p", "My name is Ada."]);
  await runJson(project, ["-p", "Who am I?", "--continue"]);
  expect(worker.calls()[1].prompt).toMatch(/User: My name is Ada\.\s+Answer: Hello Ada\.[^]*Who am I\?/);
});

it("with nothing to work with, it says how to get going", async () => {
  expect(await createProject().agent(["-p", "Hi"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
});
