import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { claudeExecutor } from "../../src/executors/claude.ts";
import { codexExecutor } from "../../src/executors/codex.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { runTurn } from "./turn.ts";

const transcripts = join(packageRoot, "fixtures/transcripts");
const executors = { claude: claudeExecutor, codex: codexExecutor };

function replay(worker, name, turn) {
  const command = [
    "node",
    join(packageRoot, "test/support/programs/replay.js"),
    resolve(transcripts, worker, name),
  ];
  return runTurn(createProject({}, { git: false }), executors[worker]({ command }), turn);
}

const DONE = 'Done.\n<HK_RESULT>{"status":"ok"}</HK_RESULT>';
const answers = (text, rest = {}) => ({ ok: true, text, ...rest });
const refuses = (reason, message, rest = {}) => ({
  ok: false,
  reason,
  message: expect.stringMatching(message),
  ...rest,
});
const used = (inputTokens, outputTokens, usd = null) => ({ usage: { inputTokens, outputTokens, usd } });
const emits = (...events) => ({ events: expect.arrayContaining(events) });

const outcomes = {
  claude: {
    "success-text": answers(DONE, used(1200, 50, 0.00504)),
    "success-tools": answers(DONE, { denied: [], ...used(7200, 300, 0.03024) }),
    resume: answers(DONE),
    "background-task": answers(expect.stringContaining(DONE), used(3600, 150, 0.01512)),
    "model-fallback": answers(DONE, emits({ type: "worker.started", model: "claude-opus-5-5" })),
    "fail-401": refuses("auth", /claude auth login/),
    "fail-429-retry-after-120": refuses("limit", /429/),
    "fail-429-then-ok": answers(
      DONE,
      emits({ type: "worker.notice", text: "Retrying after 429 rate_limit" }),
    ),
    "fail-529": refuses("worker", /Overloaded/, { outage: true }),
    "fail-budget": refuses("budget", /maximum budget/, used(3600, 150, 0.01512)),
    "fail-empty-answer": answers(""),
    "fail-max-tokens-then-rest": answers(DONE),
    "fail-max-turns": refuses("worker", /raise maxTurns/),
    "fail-mcp-server-dead": refuses("worker", /MCP server hk/),
    "fail-not-logged-in": refuses("auth", /Not logged in/),
    "fail-permission-denied": answers(DONE, { denied: expect.arrayContaining(["Bash touch touched.txt"]) }),
    "fail-refusal": refuses("worker", /^claude failed: .*safeguards.*$/, { outage: undefined }),
    "fail-resume-unknown": refuses("worker", /No conversation found/, { conversation: undefined }),
    "fail-sigint": refuses("worker", /claude failed/),
    "fail-slash-prompt": answers(expect.stringContaining("Context Usage")),
  },
  codex: {
    "success-text": answers(DONE, used(1000, 50)),
    "success-tools": answers(
      DONE,
      emits(
        { type: "tool.started", id: "item_1", name: "shell", summary: "nl -ba src/a.txt" },
        { type: "tool.finished", id: "item_3", ok: false },
      ),
    ),
    resume: answers(DONE),
    "scoped-edit": answers(DONE, { denied: ["apply_patch (writing outside of the project)"] }),
    "fail-401": refuses("auth", /codex login/),
    "fail-429-retry-after-2": refuses("limit", /429/),
    "fail-429-then-ok": answers(DONE),
    "fail-500": refuses("worker", /high demand/, { outage: true }),
    "fail-conn-refused-bounded": refuses("worker", /Connection failed/, { outage: true }),
    "fail-cut-then-ok": answers(DONE),
    "fail-empty-answer": answers(""),
    "fail-max-tokens": refuses("worker", /max_output_tokens/, { outage: undefined }),
    "fail-not-logged-in": refuses("auth", /codex login/),
    "fail-permission-denied": answers(DONE, {
      denied: ["apply_patch (writing is blocked by read-only sandbox)"],
    }),
    "fail-prompt-too-large": refuses("worker", /maximum length of 1048576/),
    "fail-resume-unknown": refuses("worker", /no rollout found/, { conversation: undefined }),
    "fail-sigterm": refuses("worker", /exited with code 1/),
    "fail-two-text-blocks": answers(expect.stringContaining(DONE)),
  },
};

describe.each(["claude", "codex"])("%s", (worker) => {
  const names = readdirSync(join(transcripts, worker)).flatMap(
    (file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? [],
  );

  test.each(names)("%s", async (name) => {
    expect(await replay(worker, name, { mcp: ["hk"] })).toMatchObject(outcomes[worker][name]);
  });

  test("events that a later version might add change nothing", async () => {
    const unknown = [
      { type: "newly_invented", message: { content: [{ type: "tool_use" }] } },
      { type: "system", subtype: "newly_invented" },
      { type: "assistant", message: { id: "new", content: [{ type: "newly_invented" }] } },
      { type: "item.completed", item: { id: "new", type: "newly_invented" } },
      null,
    ].map((event) => `${JSON.stringify(event)}\n`);
    const read = (ending) => readFileSync(join(transcripts, worker, `success-tools.${ending}`), "utf8");
    const files = {
      "new.jsonl": read("jsonl").replace(/\n/g, `\n${unknown.join("")}`),
      "new.exit.json": read("exit.json"),
    };
    const { ok, text, usage } = await replay(worker, "success-tools");
    const changed = join(createProject(files, { git: false }).root, "new");
    expect(await replay(worker, changed)).toMatchObject({ ok, text, usage });
  });

  test("a resumed turn counts only its own usage", async () => {
    const { conversation } = await replay(worker, "success-tools");
    const second = await replay(worker, "resume", { followUp: { conversation, prompt: "Again." } });
    expect(second).toMatchObject(worker === "claude" ? used(1200, 50, 0.00504) : used(2000, 100));
  });
});
