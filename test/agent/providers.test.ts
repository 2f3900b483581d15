// Each provider's protocol over real HTTP. The model is scripted.
import { describe, expect, test } from "vitest";
import { call, httpError, together } from "../support/model-server.ts";
import { block, fact } from "../support/project.ts";
import { createJob } from "./job.ts";

const read = call("read", { path: "a.txt" });
const now = { "retry-after": "0" };
const assistants = (body) => body.messages.filter(({ role }) => role === "assistant");

/** The reasoning of each earlier reply, taken from where that provider demands it back. */
const REASONING = {
  anthropic: (body) => assistants(body).map(({ content: [first] }) => `${first.thinking} ${first.signature}`),
  openai: (body) =>
    body.input.filter(({ type }) => type === "reasoning").map((item) => item.encrypted_content),
  deepseek: (body) => assistants(body).map((message) => message.reasoning_content),
  openrouter: (body) =>
    assistants(body).flatMap((message) =>
      message.reasoning_details.map(({ text, signature }) => `${text} ${signature}`),
    ),
};

describe.each([
  ["anthropic", (thought) => `${thought} signed:${thought}`],
  ["openai", (thought) => `signed:${thought}`],
  ["deepseek", (thought) => thought],
  ["openrouter", (thought) => `${thought} signed:${thought}`],
])("%s", (provider, spelled) => {
  test("A1: reasoning goes back over three tool turns, and after a restart", async () => {
    const { model, run, harness } = await createJob({}, { provider });
    const thoughts = ["first", "second", "third"];
    model.script(
      ...thoughts.map((reasoning) => ({ ...read, reasoning })),
      httpError(429, "Slow down", { "retry-after": "3600" }),
    );
    expect(await run({ verify: "strict" })).toMatchObject({ status: "paused", reason: "limit" });

    model.script(block([fact("a.txt", 2, "two")]));
    expect(await harness(["resume"])).toMatchObject({ status: "accepted" });
    for (const { body } of model.requests.slice(3)) {
      expect(REASONING[provider](body)).toEqual(thoughts.map(spelled));
    }
    expect(JSON.stringify(model.requests[4].headers)).toContain(`dummy-${provider}-key`);
    expect(model.requests[4].messages.filter(({ text }) => text.includes("The task."))).toHaveLength(1);
  });

  test("a cut stream is neither an answer nor a call", async () => {
    const { project, model, run } = await createJob({}, { provider });
    model.script(
      { text: "Half an ans", cut: "end" },
      { ...call("write", { path: "b.txt", content: "b" }), cut: "reset" },
      "Whole.",
    );
    const report = await run({ write: ["**"] });
    expect(report.phases[0]).toMatchObject({ status: "accepted", output: "Whole." });
    expect(project.exists("b.txt")).toBe(false);
    expect(model.requests[2].messages).toHaveLength(1);
  });
});

test.each(["deepseek", "openrouter", "ollama"])(
  "A2: two calls that share index 0 both run (%s)",
  async (provider) => {
    const { model, run } = await createJob({ "b.txt": "bee\n" }, { provider });
    model.script({ ...together(read, call("read", { path: "b.txt" })), sameIndex: true }, "Done.");
    await run();
    expect(model.requests[1].results).toEqual(["1\tone\n2\ttwo", "1\tbee"]);
  },
);

test("DeepSeek gets the reasoning field back even for a reply that had none", async () => {
  const { model, results } = await createJob({}, { provider: "deepseek" });
  await results({}, read);
  expect(REASONING.deepseek(model.requests[1].body)).toEqual([""]);
});

test("a configured provider gets its own key and its thought signatures, and has no price", async () => {
  const { model, env, run, configure } = await createJob();
  configure({
    model: "gemini/gpt-5.5",
    providers: { gemini: { baseUrl: `${model.url}/gemini/`, apiKeyEnv: "MY_KEY" } },
  });
  delete env.HARNESS_MODEL;
  env.MY_KEY = "dummy-own-key";
  model.script({ ...read, reasoning: "hm" }, "Done.");

  expect(await run()).toMatchObject({ status: "accepted", usage: { usd: null } });
  const { url, headers, body } = model.requests[1];
  expect([url, headers.authorization, body.model]).toEqual([
    "/gemini/chat/completions",
    "Bearer dummy-own-key",
    "gpt-5.5",
  ]);
  expect(assistants(body)[0].tool_calls[0].extra_content).toEqual({
    google: { thought_signature: "signed:hm" },
  });
});

test("reasoning whose signature is rejected is dropped, once", async () => {
  const { model, run } = await createJob();
  const rejection = httpError(400, "messages.1.content.0: Invalid `signature` in `thinking` block");
  model.script({ ...read, reasoning: "hm" }, rejection, rejection);
  expect((await run()).message).toContain("Invalid `signature`");
  expect(model.requests.map(({ body }) => JSON.stringify(body).includes("signed:hm"))).toEqual([
    false,
    true,
    false,
  ]);
});

test("Anthropic's cache is marked, and each request begins with the one before", async () => {
  const { model, run } = await createJob();
  model.script(read, read, "Done.");
  await run();
  const [, second, third] = model.requests;
  expect(third.body.system[0].cache_control).toEqual({ type: "ephemeral" });
  expect(third.body.messages.map(({ content }) => "cache_control" in content.at(-1))).toEqual([
    false,
    false,
    true,
    false,
    true,
  ]);
  expect(third.messages.slice(0, 3)).toEqual(second.messages);
  expect([third.system, third.body.tools]).toEqual([second.system, second.body.tools]);
});

describe("cost", () => {
  test("comes from the price table, with cached tokens at their own price", async () => {
    const { model, run } = await createJob();
    const usage = { input: 100_000, cached: 90_000, output: 1000 };
    model.script({ ...read, usage }, { text: "Done.", usage });
    const report = await run();
    // A million tokens cost $3 in, $0.30 from the cache and $15 out.
    expect(report.usage).toEqual({
      inputTokens: 200_000,
      outputTokens: 2000,
      usd: expect.closeTo(2 * (0.03 + 0.027 + 0.015), 6),
    });
  });

  test("is OpenRouter's own figure when it gives one", async () => {
    const { model, run } = await createJob({}, { provider: "openrouter" });
    model.script({ text: "Done.", usage: { cost: 0.125 } });
    expect((await run()).usage.usd).toBe(0.125);
  });

  test("R4: a job that repeats one failing call stops at the budget", async () => {
    const { model, run } = await createJob();
    model.otherwise = { ...call("read", { path: "gone" }), usage: { input: 100_000, output: 0 } };
    expect(await run({}, ["--budget", "1"])).toMatchObject({ status: "paused", reason: "budget" });
    expect(model.requests).toHaveLength(4);
  });
});

describe("failures", () => {
  test("a retry waits for as long as retry-after says", async () => {
    const { model, run } = await createJob();
    model.script(
      httpError(429, "Slow down", { "retry-after": "2" }),
      httpError(529, "Overloaded", now),
      "Done.",
    );
    expect((await run()).status).toBe("accepted");
    expect(model.requests[1].at - model.requests[0].at).toBeGreaterThanOrEqual(1990);
  });

  test.each([
    [httpError(401, "invalid x-api-key"), "auth", 1, "check ANTHROPIC_API_KEY"],
    [httpError(404, "model: no such model"), "worker", 1, "HTTP 404: model: no such model"],
    [httpError(500, "Broken", now), "worker", 5, "HTTP 500: Broken"],
    [httpError(429, "Slow down", now), "limit", 5, "Slow down"],
    [httpError(400, "Your credit balance is too low"), "limit", 1, "credit balance"],
    [{ text: "" }, "worker", 3, "empty, 3 times in a row"],
    [{ text: "On and on", truncated: true }, "worker", 3, "truncated, 3 times in a row"],
    [read, "worker", 6, "no answer in 6 calls"],
  ])("%j ends the job as %s after %i requests", async (reply, reason, requests, message) => {
    const { model, run } = await createJob();
    model.otherwise = reply;
    expect(await run({ maxTurns: 6 })).toMatchObject({ reason, message: expect.stringContaining(message) });
    expect(model.requests).toHaveLength(requests);
  });

  test("a small balance at OpenRouter buys shorter replies, until it is spent", async () => {
    const { model, run } = await createJob({}, { provider: "openrouter" });
    const affords = (tokens) =>
      httpError(
        402,
        `This request requires more credits, or fewer max_tokens. You requested up to 64000 tokens, but can only afford ${tokens}.`,
      );
    model.script(affords(9000), call("read", { path: "a.txt" }), "Done.", affords(300));
    expect(await run()).toMatchObject({ status: "accepted" });
    expect(model.requests.map(({ body }) => body.max_tokens)).toEqual([undefined, 4500, 4500]);
    expect(await run()).toMatchObject({ reason: "limit" });
    expect(model.requests).toHaveLength(4);
  });

  test("a silent stream ends at stallTimeout", async () => {
    const { model, run } = await createJob();
    model.script({ text: "Thinking", cut: "stall" });
    expect(await run({ stallTimeout: "1s" })).toMatchObject({
      reason: "timeout",
      message: expect.stringContaining("nothing for 1 s"),
    });
  });
});

describe("choosing a model", () => {
  test.each([
    ["anthropic", undefined, "/anthropic/v1/messages", "claude-sonnet-5-5"],
    ["openai", undefined, "/openai/v1/responses", "gpt-6.1-sol"],
    ["deepseek", "deepseek-flash", "/deepseek/v1/chat/completions", "deepseek-flash"],
    ["openrouter", "qwen/qwen3", "/openrouter/v1/chat/completions", "qwen/qwen3"],
    ["openai", "ollama/hf.co/some/model:8b", "/ollama/v1/chat/completions", "hf.co/some/model:8b"],
  ])("with only a key for %s, the model %s", async (provider, name, url, id) => {
    const { model, env, run } = await createJob({}, { provider });
    delete env.HARNESS_MODEL;
    env.ANTHROPIC_BASE_URL = `${model.url}/anthropic/`;
    model.script("Done.");
    await run({ model: name });
    expect(model.requests).toMatchObject([{ url, body: { model: id } }]);
  });

  test.each([
    [{ ANTHROPIC_API_KEY: " " }, "ANTHROPIC_API_KEY is not set"],
    [{ ANTHROPIC_API_KEY: "", HARNESS_MODEL: "" }, "Set one of ANTHROPIC_API_KEY, OPENAI_API_KEY"],
    [{ HARNESS_MODEL: "gpt-5.5" }, "OPENAI_API_KEY is not set"],
    [{ HARNESS_MODEL: "antropic/claude" }, 'There is no provider "antropic"'],
    [{ ANTHROPIC_BASE_URL: "127.0.0.1" }, "ANTHROPIC_BASE_URL"],
  ])("%j is refused before any request", async (changes, message) => {
    const { project, model, env, workflow } = await createJob();
    const { exitCode, stderr } = await project.agent(["run", workflow({})], { env: { ...env, ...changes } });
    expect(stderr).toContain(message);
    expect(exitCode).not.toBe(0);
    expect(model.requests).toEqual([]);
  });
});

test("Ollama's silent truncation is warned of until its window is configured", async () => {
  const { model, run, configure } = await createJob({}, { provider: "ollama" });
  model.otherwise = "Done.";
  expect((await run()).stderr).toContain("OLLAMA_CONTEXT_LENGTH");
  configure({ model: "ollama/loses-to-the-variable", providers: { ollama: { contextWindow: 64_000 } } });
  const report = await run();
  expect(model.requests[1].body.model).toBe("scripted");
  expect(report.eventsOf("worker.notice")).toEqual([]);
  expect(report.eventsOf("agent.replied")[0].context.window).toBe(64_000);
});

test("A1: -p continues a session with its reasoning, and --provider changes protocol midway", async () => {
  const { project, model, env } = await createJob();
  const say = (...args) => project.agent(["--executor", "agent", "--session", "s", "-p", ...args], { env });
  model.script(
    { ...read, reasoning: "hm" },
    `It says two.\n${block([fact("a.txt", 2, "two")])}`,
    "Still two.",
    "Yes.",
  );
  expect((await say("What is in a.txt?")).stdout).toContain("It says two.");
  await say("And now?");
  env.DEEPSEEK_API_KEY = "dummy-deepseek-key";
  expect(await say("Sure?", "--provider", "deepseek")).toMatchObject({ exitCode: 0, stdout: "Yes." });

  const [, , second, third] = model.requests;
  expect(REASONING.anthropic(second.body)[0]).toBe("hm signed:hm");
  expect([third.url, third.body.model]).toEqual(["/deepseek/v1/chat/completions", "deepseek-v4-pro"]);
  expect(third.messages.map(({ role }) => role).join(" ")).toBe(
    "user assistant tool assistant user assistant user",
  );
});
