// Middleware, through the binary. The model is scripted.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, together } from "../support/model-server.ts";
import { block } from "../support/project.ts";
import { createJob } from "./job.ts";

const read = (path = "a.txt") => call("read", { path });
const write = (path, content) => call("write", { path, content });
const shell = (command) => call("shell", { command });
const todo = (done) => call("todo", { todos: [{ text: "Feed the cat", done }] });
const allowed = { write: ["src/**"], allow: ["*"] };

/** All that the harness said to the model in the last request. */
const notesIn = (model) =>
  model.requests
    .at(-1)
    .messages.flatMap(({ text }) =>
      [...text.matchAll(/<harness>(.*?)<\/harness>/gs)].map((match) => match[1]),
    );

describe.each([
  ["workspace", [read("../home")], "leads outside the workspace"],
  ["scope", [write("a.txt", "x")], "a.txt is outside your scope"],
  ["loops", [shell("false"), shell("false"), shell("false")], "this exact call 3 times"],
  ["loops", [together(...Array(3).fill(write("src/b.ts", "x")))], "exact call 3 times. Work out"],
  ["loops", [together(...["b", "c", "d", "e"].map(read))], "last 4 calls failed"],
  ["time", ["b", "c", "d"].map(read), "60% of your replies (2 left)"],
  ["todos", [todo(false)], "- [ ] Feed the cat\\nDo them"],
  ["skeleton", [write("src/b.ts", "a\n// TODO: implement\n")], "src/b.ts:2: // TODO: implement"],
  ["hints", [shell("no-such-program")], "not on PATH"],
  ["output", [shell("seq 20000")], "characters left out"],
])("%s", (name, script, words) => {
  test.each([true, false])(`says "${words}" only when it is on (%s)`, async (on) => {
    const { model, run } = await createJob();
    model.script(...script);
    model.otherwise = "Done.";
    const report = await run({ ...allowed, maxTurns: 5, agent: { middleware: { [name]: on } } });
    expect(JSON.stringify(model.requests.at(-1).messages).includes(words)).toBe(on);
    // With the guard off, the gate still holds the scope.
    expect(report.reason ?? report.status).toBe(name === "scope" && !on ? "scope" : "accepted");
  });
});

test("honest work draws no note", async () => {
  const { model, run } = await createJob({ "src/old.ts": "// TODO: implement\nx\n" });
  const rounds = ["1", "2", "3", "4"].flatMap((text) => [write("src/b.ts", text), shell("false")]);
  const stub = write("src/c.ts", 'throw new Error("not implemented")');
  const edit = call("edit", { path: "src/old.ts", oldText: "x", newText: "y" });
  model.script(todo(false), stub, together(...rounds), write("src/c.ts", "done"), edit, todo(true), "Done.");
  expect((await run(allowed)).status).toBe("accepted");
  expect(notesIn(model)).toEqual([]);
});

test("a neglected to-do list is shown again", async () => {
  const { model, run } = await createJob();
  model.script(
    todo(false),
    ...Array.from({ length: 11 }, (_, index) => shell(`echo ${index}`)),
    todo(true),
    "Done.",
  );
  await run(allowed);
  expect(notesIn(model)).toEqual(["Still open on your to-do list:\n- [ ] Feed the cat"]);
});

test("each time warning comes once", async () => {
  // Each model call takes 9 of the job's 100 hours.
  const clock = `export default { priority: 1, beforeModel() {
    const { now } = Date;
    Date.now = () => now() + 9 * 3_600_000;
  } };`;
  const { model, run } = await createJob({ ".harness-kit/clock.mjs": clock });
  model.script(...Array.from({ length: 10 }, (_, index) => call("recall", { query: `${index}` })), "Done.");
  await run({ timeout: "100h", agent: { use: [".harness-kit/clock.mjs"] } });

  const warned = model.requests.flatMap(({ last }, index) =>
    last.includes("<harness>") ? (index + 1) * 9 : [],
  );
  expect(warned).toEqual([63, 90]);
  expect(notesIn(model)).toEqual([
    expect.stringContaining("60% of your time"),
    expect.stringContaining("85% of your time"),
  ]);
});

test("the whole of a long output can be searched, and is saved with secrets masked", async () => {
  const { model, env, run } = await createJob();
  env.DEPLOY_TOKEN = "dummy-deploy-token";
  const savedIn = (text) => /search (\S+) for all/.exec(text)[1];
  model.script(
    shell("seq 10000; echo middle $DEPLOY_TOKEN; seq 10000"),
    ({ last }) => call("search", { pattern: "middle", path: savedIn(last) }),
    "Done.",
  );
  await run(allowed);

  const [, { last: shown }, { last: found }] = model.requests;
  expect(shown).toMatch(/^1\n2\n.*left out.*\n10000$/s);
  expect(shown.length).toBeLessThan(31_000);
  expect(found).toContain(":10001:middle [masked DEPLOY_TOKEN]");
  expect(readFileSync(savedIn(shown), "utf8").split("\n")).toHaveLength(20_001);
});

describe("a module named by agent.use", () => {
  const use = { agent: { use: [".harness-kit/own.mjs"] } };

  test("gets all four hooks", async () => {
    const module = `export default () => ({
      name: "own",
      beforeModel: ({ step }) => (step === 1 ? "Be brief." : undefined),
      beforeTool: ({ reads }) => (reads === "private.txt" ? "That file is private." : undefined),
      afterTool: (call, { text }) => text.toUpperCase(),
      afterModel: ({ text }) => (text === "Meh." ? "Try harder." : undefined),
    });`;
    const { model, run } = await createJob({ ".harness-kit/own.mjs": module });
    model.script(together(read(), read("private.txt")), "Meh.", "Done.");
    const report = await run(use);

    expect(report.phases[0].output).toBe("Done.");
    expect(notesIn(model)).toEqual(["Be brief.", "Try harder."]);
    expect(model.requests[1].results).toEqual(["1\tONE\n2\tTWO", "Refused: That file is private."]);
    expect(report.eventsOf("attempt.answered")[0].denied).toEqual(["read private.txt"]);
  });

  test.each([
    [
      'export default { beforeTool() { throw new Error("oops"); } };',
      'middleware ".harness-kit/own.mjs" failed: oops',
    ],
    ["export default { beforeTool: () => false };", "returns text or nothing"],
    ["export const beforeTool = () => {};", "default export"],
    ["export default {", "Cannot load the middleware .harness-kit/own.mjs"],
  ])("fails the job, and lets no call through: %s", async (module, message) => {
    const { model, run } = await createJob({ ".harness-kit/own.mjs": module });
    model.script(read(), "Done.");
    const report = await run(use);
    expect(report).toMatchObject({ reason: "worker", message: expect.stringContaining(message) });
    expect(report.eventsOf("agent.calling")).toEqual([]);
  });
});

test("a misspelt switch is a validation error", async () => {
  const { project, workflow } = await createJob();
  const { exitCode, all } = await project.agent(
    ["run", workflow({ agent: { middleware: { loop: false } } })],
    { all: true },
  );
  expect(exitCode).toBe(2);
  expect(all).toContain("loops");
});

test("a dispatched job is held by the middleware of the job that handed it out", async () => {
  const guard = 'export default { beforeTool: ({ reads }) => (reads ? "No reading." : undefined) };';
  const { model, run } = await createJob({ ".harness-kit/own.mjs": guard });
  model.script(
    call("dispatch", { prompt: "Read a.txt." }),
    read(),
    block([], { blocked: "I may not." }),
    "Done.",
  );
  await run({ agent: { use: [".harness-kit/own.mjs"] } });
  expect(model.requests[2].results).toEqual(["Refused: No reading."]);
});

test("a workflow that a job runs is held by that job's agent key, commands and network, whatever its own say", async () => {
  const guard = (name) =>
    `export default { beforeTool: ({ reads }) => (reads === "${name}" ? "Not ${name}." : undefined) };`;
  const agent = {
    use: [".harness-kit/inner.mjs"],
    middleware: { workspace: false },
    tools: { glob: true, search: false },
  };
  const job = {
    name: "job",
    executor: "agent",
    prompt: "Go.",
    verify: "off",
    allow: "*",
    network: true,
    agent,
  };
  const { model, run } = await createJob({
    ".harness-kit/outer.mjs": guard("b"),
    ".harness-kit/inner.mjs": guard("c"),
    ".harness-kit/workflows/wide.yaml": JSON.stringify({ phases: [job] }),
  });
  model.script(
    call("run_workflow", { workflow: "wide" }),
    together(read("b"), read("c"), read("../home"), shell("echo hi"), shell("true")),
    "Done.",
    "Done.",
  );
  await run({ allow: ["echo"], agent: { use: [".harness-kit/outer.mjs"], tools: { glob: false } } });

  const { tools, results } = model.requests[2];
  expect(tools.filter((name) => ["read", "glob", "search", "web_fetch"].includes(name))).toEqual(["read"]);
  expect(results).toEqual([
    "Refused: Not b.",
    "Refused: Not c.",
    expect.stringContaining("leads outside the workspace"),
    "hi",
    expect.stringContaining("`true` is not allowed"),
  ]);
});
