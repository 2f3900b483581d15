// The model is scripted throughout.
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { call, startModelServer } from "../support/model-server.ts";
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

it("a turn that used no tool needs no block, and shows as unverified", async () => {
  const { project, model, options } = await setUp();
  model.script("Hello.");
  expect(await project.agent(["-p", "Hi"], options)).toMatchObject({
    exitCode: 0,
    stdout: "Hello.",
    stderr: expect.stringContaining("unverified"),
  });
});

it("a turn that used a tool must end with true facts, and is not undone when it does not", async () => {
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
    expect(turn.events("agent.returned").map(({ status }) => status)).toEqual(["unknown"]);
    expect(project.read("log.txt")).toBe("ran\n");
  },
);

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
