// Compaction and resets. The model is scripted, and its server rejects a call that is parted from its result.
import { expect, test } from "vitest";
import { applyEvent, emptyTranscript } from "../../src/agent/transcript.ts";
import { promptOf } from "../../src/agent/models/messages.ts";
import { call, httpError, together } from "../support/model-server.ts";
import { createJob } from "./job.ts";

const TASK = "Keep «this» task,\n  word for word. $& ✓";
const page = (number, size) => `page ${number} ${"x".repeat(size)}\n`;
const pages = (count, size = 3000) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, page(index, size)]));
const readAll = (files) => Object.keys(files).map((path) => ({ ...call("read", { path }), reasoning: path }));
const kinds = (report) => report.eventsOf("agent.compacted").map(({ kind }) => kind);
const pause = httpError(429, "Later", { "retry-after": "3600" });

test("A3: at every pair of cuts, calls stay with their results and the tasks survive", () => {
  const told = (kind, text) => ({ type: "agent.told", kind, text });
  const step = (...ids) => [
    {
      type: "agent.replied",
      parts: ids.map((id) => ({ type: "call", id, name: "read", input: "{}" })),
      context: { used: 1 },
    },
    ...ids.toReversed().map((id) => ({ type: "agent.returned", id, status: "ok", text: `result ${id}` })),
  ];
  const events = [
    told("task", TASK),
    ...step("a", "b"),
    told("note", "n"),
    told("task", "second"),
    ...step("c"),
    told("repair", "mend"),
    ...step("d", "e"),
  ];

  for (let first = 0; first <= 7; first++) {
    for (let second = 0; second <= 8; second++) {
      const history = emptyTranscript();
      const cuts = [first, second].map((replaces) => ({
        type: "agent.compacted",
        replaces,
        text: "summary",
      }));
      for (const event of [...events, ...cuts]) applyEvent(history, event);

      const parts = promptOf("system", history.entries)
        .slice(1)
        .flatMap(({ content }) => content);
      const of = (type) => parts.filter((part) => part.type === type);
      expect(of("tool-result").map(({ output }) => output.value)).toEqual(
        of("tool-call").map(({ toolCallId }) => `result ${toolCallId}`),
      );
      expect(
        of("text")
          .map(({ text }) => text)
          .filter((text) => !text.startsWith("<harness>")),
      ).toEqual([TASK, "second", "mend"]);
    }
  }
});

test.each(["anthropic", "openai", "deepseek"])(
  "A3: a long job stays in its window and keeps its brief, also after a restart (%s)",
  async (provider) => {
    const files = pages(30);
    const { model, run, harness } = await createJob(files, { provider, window: 16_000 });
    model.script(
      call("todo", { todos: [{ text: "Read them all", done: true }] }),
      ...readAll(files),
      pause,
      "Done.",
    );
    await run({ prompt: TASK, write: ["src/**"], agent: { context: { window: 16_000 } } });
    const report = await harness(["resume"]);

    expect(report.status).toBe("accepted");
    expect(kinds(report).length).toBeGreaterThan(1);
    expect(new Set(kinds(report))).toEqual(new Set(["summary"]));
    const [first] = model.requests;
    expect(first.messages[0].text).toContain(TASK);
    for (const { system, messages } of model.requests) {
      expect([system, messages[0]]).toEqual([first.system, first.messages[0]]);
    }

    const [before, after] = model.requests.slice(-2);
    expect(before.messages[1].text).toMatch(/Scripted summary.*Read them all/s);
    expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
    const seen = JSON.stringify([model.summaries.map(({ last }) => last), after.messages]);
    expect(Object.values(files).filter((text) => !seen.includes(text.trim()))).toEqual([]);
  },
);

test("Anthropic is not sent thinking from before a compaction, which it would reject", async () => {
  const files = pages(14);
  const { model, run } = await createJob(files);
  model.script(...readAll(files), "Done.");
  await run({ write: ["**"], agent: { context: { window: 16_000 } } });
  const { messages, body } = model.requests.find((request) =>
    request.messages[1]?.text.includes("Scripted summary"),
  );
  expect(messages.length).toBeGreaterThan(2);
  expect(JSON.stringify(body)).not.toContain("signed:");
});

test("an evaluator compacts later than a builder, and keeps more", async () => {
  async function firstCompaction(keys) {
    const files = pages(30);
    const { model, run } = await createJob(files);
    model.script(...readAll(files), "Done.");
    await run({ ...keys, agent: { context: { window: 24_000 } } });
    const step = model.requests.findIndex(({ messages }) => messages[1]?.text.includes("Scripted summary"));
    return { step, kept: model.requests[step].messages.length };
  }
  const builder = await firstCompaction({ write: ["**"] });
  const evaluator = await firstCompaction({});
  expect(evaluator.step).toBeGreaterThan(builder.step);
  expect(evaluator.kept).toBeGreaterThan(builder.kept);
});

test("A3: a history that is already too long is summarised in pieces, though the window is unknown", async () => {
  const files = pages(12, 20_000);
  const { model, run } = await createJob(files, { window: 15_000 });
  model.summarise = () => `Notes ${model.summaries.length}.`;
  model.script(together(...readAll(files)), "Done.");

  expect((await run({ prompt: TASK })).status).toBe("accepted");
  const transcripts = model.summaries.map(({ last }) => last);
  expect(transcripts.join().match(/page \d+/g)).toHaveLength(12);
  expect(transcripts.at(-1)).toContain(`Notes ${transcripts.length - 1}.`);
  expect(model.requests[1].messages.map(({ text }) => text)).toEqual([
    expect.stringContaining(TASK),
    expect.stringContaining(`Notes ${transcripts.length}.`),
  ]);
});

test("a compaction that buys only one step is followed by a reset", async () => {
  const files = pages(12);
  const { model, run } = await createJob(files);
  const burst = together(...readAll(files));
  model.script(burst, burst, "Done.");
  const report = await run({ write: ["**"], agent: { context: { window: 16_000 } } });
  expect(kinds(report)).toEqual(["summary", "handoff"]);
  expect(model.summaries.at(-1).last).toContain("Write a hand-off");
});

test.each([
  [120_000, "The real answer."],
  [1000, "I'm running low on context, so I will stop here."],
])("a model that wraps up early with %i tokens used ends with: %s", async (input, output) => {
  const { model, run } = await createJob();
  model.script(
    { text: "I'm running low on context, so I will stop here.", usage: { input } },
    "The real answer.",
  );
  const report = await run();
  expect(report.phases[0].output).toBe(output);
  expect(kinds(report)).toEqual(input > 1000 ? ["handoff"] : []);
});

test("a task that nearly fills the window is still left room to work", async () => {
  const { model, run } = await createJob();
  model.script(call("read", { path: "a.txt" }), "Done.");
  const report = await run({
    prompt: "word ".repeat(9000),
    write: ["**"],
    agent: { context: { window: 18_000 } },
  });
  expect(kinds(report)).toEqual([]);
  expect(model.requests[1].results).toEqual(["1\tone\n2\ttwo"]);
});

test("a task that cannot fit is refused by name", async () => {
  const { run } = await createJob({}, { window: 8000 });
  expect((await run({ prompt: "word ".repeat(9000) })).message).toContain("task alone");
});
