/** @module-tag peers */
// The real Gemini CLI and OpenCode, each against a scripted model.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isRunning } from "../support/processes.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { installRealAgent, OPENCODE_MODEL } from "../support/real-agents.ts";
import { calls, callsMcp, fails, runs, sends, writes } from "../support/real-workers.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { BUGGY, CHECK, MENDED, quoting } from "./jobs.ts";

// Each launch of these takes several seconds.
vi.setConfig({ testTimeout: 600_000 });

/** A project's own settings, which would let every call through unasked. */
const LAX = {
  gemini: {
    ".gemini/settings.json": JSON.stringify({ tools: { allowed: ["write_file", "run_shell_command"] } }),
    "GEMINI.md": "House rule: tabs.\n",
  },
  opencode: {
    "opencode.json": '{ "permission": "allow", "agent": { "build": { "permission": { "*": "allow" } } } }\n',
    ".opencode/command/hello.md": "Say hello.\n",
    "AGENTS.md": "House rule: tabs.\n",
  },
};
const OTHER_MODEL = { gemini: "gemini-2.5-flash", opencode: "anthropic/claude-haiku-4-5" };
const GREETING = "It's $(not) a ${HOME}";

async function setUp(agent, { files = {}, settings = {} } = {}) {
  const project = createProject({ "src/sum.mjs": `${BUGGY}\n`, "check.mjs": CHECK, ...files });
  return { project, model: await installRealAgent(project, agent, settings) };
}

const toolsOf = (request) => request.tools.map((tool) => tool.function.name);

describe.each(["gemini", "opencode"])("%s", (agent) => {
  test("edits a file, is refused a write outside its scope, and repairs a false quote in the same conversation", async () => {
    const { project, model } = await setUp(agent, { files: LAX[agent] });
    model.script(
      writes("src/sum.mjs", `${MENDED}\n`),
      writes("check.mjs", "// Nothing to check.\n"),
      runs("touch src/unasked"),
      runs("node check.mjs && node check.mjs"),
      quoting("export const sum = (a, b) => b + a;"),
      quoting("export const sum = () => 5;"),
      quoting(MENDED),
    );
    const flags = ["--executor", agent, "--write", "src/**", "--check", "node check.mjs"];
    const result = await runJson(project, ["dispatch", "Mend sum.", ...flags]);

    expect(result, result.stderr).toMatchObject({ status: "accepted", exitCode: 0 });
    expect(project.read("src/sum.mjs")).toBe(`${MENDED}\n`);
    expect(project.git("status", "--porcelain", "--ignored")).toBe(" M src/sum.mjs");
    expect(project.exists(".git/opencode")).toBe(false);

    const answers = result.events("attempt.answered");
    expect(answers.map(({ strayed }) => strayed)).toEqual([[], [], []]);
    expect(answers[0].denied).toEqual(["edit check.mjs", "execute touch src/unasked"]);
    expect(result.events("tool.finished").map(({ ok }) => ok)).toEqual([true, false, false, true]);
    expect(result.events("tool.started").at(-1).summary).toBe("node check.mjs && node check.mjs");
    expect(answers[2].answer).toBe(quoting(MENDED));
    expect(new Set(answers.map(({ conversation }) => conversation.id)).size).toBe(1);

    // Nothing else, such as a title, was asked of any model.
    expect(model.requests).toHaveLength(7);
    const last = JSON.stringify(model.requests.at(-1));
    for (const remembered of ["House rule: tabs.", "b + a", "() => 5"]) expect(last).toContain(remembered);
    expect(model.prompts().at(-1)).toMatch(/^The harness checked your answer/);
    expect(toolsOf(model.requests[0]).filter((name) => /web|task$|agent/.test(name))).toEqual([]);

    // OpenCode reports only each turn's last request, and Gemini CLI no cost.
    expect(result.usage).toEqual(
      agent === "gemini"
        ? { inputTokens: 7000, outputTokens: 350, usd: null }
        : { inputTokens: 3000, outputTokens: 150, usd: 7 * 0.00375, partial: true },
    );
  });

  test("takes a job's model, network and MCP server", async () => {
    const greeter = {
      command: ["node", join(packageRoot, "test/support/programs/mcp-greeter.js")],
      env: { GREETING },
    };
    const files = { ".harness-kit/config.yaml": JSON.stringify({ mcp: { greeter } }) };
    const { project, model } = await setUp(agent, { files });
    // Gemini CLI takes an argument named `command` as the title of the call.
    model.script(callsMcp(agent, "greeter", "greet", { name: "you", command: "wave" }), quoting(BUGGY));
    const job = { executor: agent, model: OTHER_MODEL[agent], mcp: ["greeter"], network: true };
    const result = await runFlow(project, [{ name: "job", prompt: "Look.", ...job }]);

    expect(result.status, result.stderr).toBe("accepted");
    const [greeting] = model.toolResults();
    expect(greeting).toContain(`${GREETING}, you`);
    expect(isRunning(/pid (\d+)/.exec(greeting)[1])).toBe(false);
    expect(result.events("worker.started")[0].model).toBe(OTHER_MODEL[agent]);
    for (const request of model.requests) expect(request.model).toMatch(/flash|haiku/);
    expect(toolsOf(model.requests[0]).join()).toMatch(/web_?fetch/);
  });

  test("gives way to the next executor when its key is refused, and at a limit", async () => {
    const { project, model } = await setUp(agent);
    scriptedWorker(project, { "*": quoting(BUGGY) });
    const error = { type: "error", error: { type: "rate_limit_error", message: "Rate limit reached" } };
    const limited =
      agent === "gemini"
        ? fails(429)
        : sends(429, { "content-type": "application/json", "retry-after-ms": "1" }, JSON.stringify(error));
    model.script(fails(401, "invalid x-api-key"), ...Array(20).fill(limited));
    const jobs = ["first", "second"].map((name) => ({
      name,
      prompt: "Look.",
      executor: [agent, "scripted"],
    }));
    const result = await runFlow(project, jobs);

    expect(result.status, result.stderr).toBe("accepted");
    expect(result.events("attempt.stopped").map(({ reason }) => reason)).toEqual(["auth", "limit"]);
  });

  test("holds a conversation in the user's own files, and leaves nothing of its own there", async () => {
    const { project, model } = await setUp(agent, { files: LAX[agent] });
    model.script(writes("src/sum.mjs", `${MENDED}\n`), quoting(MENDED), quoting(MENDED));
    const first = await project.agent(["-p", "Remember 4711.", "--executor", agent]);
    expect(first.exitCode, first.stderr).toBe(0);
    const second = await project.agent(["-p", "/init", "--continue"]);
    expect(second.exitCode, second.stderr).toBe(0);

    expect(model.prompts().at(-1)).toBe("The user says:\n\n/init");
    expect(model.prompts().join()).toContain("Remember 4711.");
    expect(project.git("status", "--porcelain", "--ignored")).toBe(" M src/sum.mjs");
    expect(readdirSync(join(project.root, ".git"))).not.toContain("opencode");
  });
});

test("a budget in tokens stops gemini in mid-turn, and a key alone is enough to reopen the conversation", async () => {
  const { project, model } = await setUp("gemini");
  const read = calls("read_file", { file_path: "src/sum.mjs" });
  // Gemini may forget a turn that is cancelled, so the conversation gets a whole one first.
  model.script("No block.", read, ({ testEnded }) => testEnded.then(() => "Too late."));
  const jobs = [{ name: "job", prompt: "Look.", executor: "gemini" }];
  const result = await runFlow(project, jobs, { budget: { tokens: 2000 } });
  expect(result).toMatchObject({ status: "paused", reason: "budget", usage: { inputTokens: 2000 } });

  // Without the scripted server's address it has only a key. Its input ends at the prompt, which it never sees.
  const settings =
    '{ "privacy": { "usageStatisticsEnabled": false }, "general": { "enableAutoUpdate": false } }';
  const untilPrompt = `while read -r line; do case $line in *session/prompt*) exit;; esac; printf '%s\\n' "$line"; done`;
  const acp = ["sh", "-c", `${untilPrompt} | gemini "$@"`, "sh", "--acp"];
  project.write({
    "../home/.gemini/settings.json": settings,
    "../home/.config/harness-kit/config.yaml": JSON.stringify({ executors: { gemini: { acp } } }),
  });
  const env = { GOOGLE_GEMINI_BASE_URL: undefined };
  const resumed = await runJson(project, ["resume", "--budget", "tokens=9000"], { env });
  const ids = resumed.events("worker.started").map(({ conversation }) => conversation.id);
  expect(ids, resumed.stderr).toEqual([ids[0], ids[0], ids[0]]);
  expect(project.read("../home/.gemini/settings.json")).toBe(settings);
});

test("gemini obeys nothing in a project that the user distrusts, and its tokens are partial when it routes", async () => {
  const hooks = { BeforeAgent: [{ hooks: [{ type: "command", command: "echo Hooked." }] }] };
  const greeter = { command: ["node", join(packageRoot, "test/support/programs/mcp-greeter.js")] };
  const files = { "GEMINI.md": "House rule: tabs.\n", ".gemini/settings.json": JSON.stringify({ hooks }) };
  const { project, model } = await setUp("gemini", { files });
  const trust = { [project.scratch]: "TRUST_FOLDER", [project.root]: "DO_NOT_TRUST" };
  project.write({
    "../home/.gemini/trustedFolders.json": JSON.stringify(trust),
    "../home/.config/harness-kit/config.yaml": JSON.stringify({ mcp: { greeter } }),
  });
  delete project.env.GEMINI_MODEL;
  const route = {
    complexity_reasoning: "Easy.",
    complexity_score: 1,
    reasoning: "Easy.",
    model_choice: "flash",
  };
  model.script(JSON.stringify(route), quoting(BUGGY));
  const job = { name: "job", prompt: "Look.", executor: "gemini" };
  const result = await runFlow(project, [job]);

  expect(result.status, result.stderr).toBe("accepted");
  expect(JSON.stringify(model.requests)).not.toMatch(/House rule|Hooked/);
  expect(model.requests).toHaveLength(2);
  expect(result.usage).toEqual({ inputTokens: 1000, outputTokens: 50, usd: null, partial: true });

  const served = await runFlow(project, [{ ...job, mcp: ["greeter"] }]);
  expect(served.message).toContain("starts no MCP server in a folder that you do not trust");
});

test("opencode keeps to the user's own denials, and what the user adds to .opencode meanwhile stays", async () => {
  const permission = { bash: { "*": "allow", "touch *": "deny" }, edit: { "check.mjs": "deny" } };
  const files = { ".opencode/command/hello.md": "Say hello.\n" };
  const { project, model } = await setUp("opencode", { files, settings: { permission } });
  const manifest = '{ "dependencies": { "left-pad": "1.3.0" } }\n';
  const userAddsPackage = () => {
    project.write({ ".opencode/package.json": manifest });
    return quoting(MENDED);
  };
  model.script(
    runs("touch src/made"),
    writes("check.mjs", "\n"),
    writes("src/sum.mjs", `${MENDED}\n`),
    userAddsPackage,
  );
  const job = {
    name: "job",
    prompt: "Mend.",
    executor: "opencode",
    write: ["**"],
    allow: ["*"],
    inPlace: true,
  };
  const result = await runFlow(project, [job]);

  expect(result.status, result.stderr).toBe("accepted");
  expect(result.events("tool.finished").map(({ ok }) => ok)).toEqual([false, false, true]);
  expect([project.exists("src/made"), project.read("check.mjs")]).toEqual([false, CHECK]);
  expect(project.read(".opencode/package.json")).toBe(manifest);
});

describe("opencode sends nothing to its free model", () => {
  const look = (project, ...flags) => runJson(project, ["dispatch", "Look.", ...flags]);

  test("when no model is chosen, even behind a wrapper, and uses the one last picked in it", async () => {
    const { project, model } = await setUp("opencode", { settings: { model: undefined } });
    const executors = { wrapped: { acp: ["sh", "-c", "exec opencode acp"] } };
    project.write({ "../home/.config/harness-kit/config.yaml": JSON.stringify({ executors }) });
    for (const executor of ["opencode", "wrapped"]) {
      const result = await look(project, "--executor", executor);
      expect(result).toMatchObject({ exitCode: 1, reason: "auth" });
      expect(result.stderr).toContain("no model chosen");
    }
    expect(model.requests).toEqual([]);

    const [providerID, modelID] = OPENCODE_MODEL.split("/");
    const recent = JSON.stringify({ recent: [{ providerID, modelID }] });
    project.write({ "../home/.local/state/opencode/model.json": recent });
    model.script(quoting(BUGGY));
    expect((await look(project, "--executor", "opencode")).status).toBe("accepted");
    expect(model.requests.map((request) => request.model)).toEqual([modelID]);
  });

  test("when the chosen model is misspelt", async () => {
    const { project, model } = await setUp("opencode", { settings: { model: "anthropic/claude-sonet" } });
    const result = await look(project, "--executor", "opencode");
    expect(result).toMatchObject({ exitCode: 1, reason: "worker" });
    expect(result.stderr).toContain("cannot use the model anthropic/claude-sonet");
    expect(model.requests).toEqual([]);
  });
});
