/** @module-tag peers */
// What the real claude and codex send to their model when a person starts them in a project, against what they
// send as workers in its copy. The model is a script.
import { mkdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { calls } from "../support/real-workers.ts";
import { scriptedAgent } from "../support/scripted-acp.ts";
import { runJson, workflowFile } from "../support/scripted.ts";
import { furnishedProject, marksIn, memoryOf } from "./furnished.ts";
import { BUGGY, quoting } from "./jobs.ts";

const ANSWER = quoting(BUGGY);
const PLAIN = {
  claude: ["-p", "--output-format", "stream-json", "--verbose"],
  codex: ["exec", "--json", "-c", 'approval_policy="never"', "-"],
};

/** These schedule work, keep it going after the turn, move it out of the copy, or report it elsewhere. */
const WITHHELD_TOOLS =
  /^(Cron\w+|ScheduleWakeup|Monitor|TaskStop|Workflow|ListAgents|SendMessage|(Enter|Exit)Worktree|ReportFindings)$/;
const SUBAGENTS_RECEIPT = /^agentId: |^duration_ms: /;
const SANDBOX = /^Filesystem sandboxing defines|^ The writable roots are|^ +<filesystem>/;

/** The lines that may differ. docs/reference/claude-and-codex.md gives the reason for each. */
const MEANT = {
  claude: { lost: [WITHHELD_TOOLS, SUBAGENTS_RECEIPT], added: [SUBAGENTS_RECEIPT] },
  codex: { lost: [SANDBOX], added: [SANDBOX, /^Read files with `nl -ba/, /^Your commands run in a sandbox/] },
};

const isFieldOfProtocol = (key) => /^(id|\w+_id|metadata|client_metadata|prompt_cache_key|tools)$/.test(key);
const textsIn = (value) =>
  typeof value === "object"
    ? Object.entries(value ?? {}).flatMap(([key, item]) => (isFieldOfProtocol(key) ? [] : textsIn(item)))
    : [String(value)];
const linesIn = (value) => new Set(textsIn(value).flatMap((text) => text.split("\n")));
const without = (some, others) => [...some].filter((item) => !new Set(others).has(item));
const toolsIn = ({ tools, input = [] }) =>
  [tools ?? [], ...input.map((item) => item.tools ?? [])].flat().map(({ name }) => name);

/** Runs the same script under the plain CLI and then under a job, which is given the same prompt. */
async function sendBothWays(
  { project, model, sent },
  executor,
  steps,
  { cwd = project.root, args = [] } = {},
) {
  const job = { name: "job", executor, prompt: "Look.", write: ["**"], allow: ["*"], network: true };
  model.script(...steps);
  const file = workflowFile(project, [job], { executors: { [executor]: { args } } });
  const run = await runJson(project, ["run", file], { cwd });
  expect(run.status, run.stderr).toBe("accepted");
  const worker = sent();

  const [{ prompt, cwd: copy }] = run.events("attempt.started");
  model.script(...steps);
  const alone = await project.exec(executor, [...PLAIN[executor], ...args], { input: prompt, cwd });
  expect(alone.exitCode, alone.stderr).toBe(0);

  expect(copy).not.toBe(cwd);
  const standIn = copy.slice(0, copy.lastIndexOf("/clients/"));
  return {
    run,
    plain: sent(),
    worker: JSON.parse(JSON.stringify(worker).replaceAll(standIn, project.scratch)),
  };
}

function expectOnlyMeantDifferences(executor, { plain, worker }, marks) {
  expect(marksIn(JSON.stringify(plain))).toEqual(marks.filter((mark) => mark.startsWith("MARK")));
  expect(marksIn(JSON.stringify(worker))).toEqual(marksIn(JSON.stringify(plain)));
  const unmeant = (lines, meant) => lines.filter((line) => !meant.some((pattern) => pattern.test(line)));
  expect({
    lost: unmeant(without(linesIn(plain), linesIn(worker)), MEANT[executor].lost),
    added: unmeant(without(linesIn(worker), linesIn(plain)), MEANT[executor].added),
  }).toEqual({ lost: [], added: [] });
}

test("claude gets all that it would alone, but for the differences that are meant", async () => {
  const context = await furnishedProject("claude");
  const { project, marks, furnish } = context;
  const state = () => JSON.parse(readFileSync(join(project.env.CLAUDE_CONFIG_DIR, ".claude.json"), "utf8"));
  const memory = memoryOf(project.root).replace("~", project.env.HOME);
  const before = state();
  const both = await sendBothWays(context, "claude", [
    calls("Read", { file_path: "src/sum.mjs" }),
    calls("Read", { file_path: "vault/key.txt" }),
    calls("Read", { file_path: `${memory}/topic.md` }),
    calls("Skill", { skill: "release" }),
    calls("Agent", {
      subagent_type: "critic",
      description: "Review",
      prompt: "Review.",
      run_in_background: false,
    }),
    "No findings.",
    ANSWER,
  ]);

  expectOnlyMeantDifferences("claude", both, marks);
  for (const tool of without(toolsIn(both.plain[0]), toolsIn(both.worker[0]))) {
    expect(tool).toMatch(WITHHELD_TOOLS);
  }
  // The subagent's request counts too.
  expect(both.run.usage).toMatchObject({ inputTokens: 7000, outputTokens: 350 });
  expect(state()).toMatchObject(before);

  // What the user takes back from the project, its copy loses too. A worker adds nothing to the memory.
  furnish({
    "~/.claude/.claude.json": { ...state(), projects: { ...state().projects, [project.root]: {} } },
  });
  context.model.script(calls("Write", { file_path: `${memory}/new.md`, content: "New." }), ANSWER);
  await runJson(project, ["dispatch", "Look.", "--executor", "claude", "--write", "**"]);
  const lost = without(marksIn(JSON.stringify(both.worker[0])), marksIn(JSON.stringify(context.sent())));
  expect(lost).toEqual(["MARK_IMPORT_ABOVE", "MARK_IMPORT_BESIDE", "MARK_IMPORT_HOME", "MARK_LOCAL_SERVER"]);
  expect(project.exists(`${memoryOf(project.root).replace("~", "../../home")}/new.md`)).toBe(false);
});

test("a lock on claude's state is respected while it is held, and taken over once it is stale", async () => {
  const { project, model, sent } = await furnishedProject("claude");
  const lock = join(project.env.CLAUDE_CONFIG_DIR, ".claude.json.lock");
  const serversUnderLock = async (renewed) => {
    mkdirSync(lock, { recursive: true });
    utimesSync(lock, renewed, renewed);
    model.script(ANSWER);
    const run = await runJson(project, ["dispatch", "Look.", "--executor", "claude"]);
    expect(run.status, run.stderr).toBe("accepted");
    return marksIn(JSON.stringify(sent())).filter((mark) => /SERVER|SWITCH/.test(mark));
  };
  // The copy gets no entry, and still the server that is switched off for the project does not start.
  expect(await serversUnderLock(new Date(Date.now() + 3_600_000))).toEqual([]);
  expect(await serversUnderLock(new Date(0))).toEqual([
    "MARK_LOCAL_SERVER",
    "MARK_SERVER",
    "MARK_USER_SERVER",
  ]);
});

test("codex gets all that it would alone, but for the differences that are meant", async () => {
  const context = await furnishedProject("codex");
  const cwd = join(context.project.root, "src");
  const both = await sendBothWays(context, "codex", [block([fact("sum.mjs", 1, BUGGY)])], { cwd });
  expectOnlyMeantDifferences("codex", both, context.marks);
  expect(toolsIn(both.worker[0])).toEqual(toolsIn(both.plain[0]));
});

test("codex keeps the developer instructions of each layer, and the trust of a profile", async () => {
  const { project, model, settings, furnish, sent } = await furnishedProject("codex");
  const layers = async (...args) => {
    model.script(ANSWER);
    const job = { name: "job", executor: "codex", prompt: "Look.", system: "MARK_BY_JOB" };
    await runJson(project, ["run", workflowFile(project, [job], { executors: { codex: { args } } })]);
    return marksIn(JSON.stringify(sent())).filter((mark) => mark.startsWith("MARK_BY"));
  };
  furnish({
    ".codex/config.toml": 'developer_instructions="MARK_BY_PROJECT"',
    "~/.codex/config.toml": settings.join("\n"),
    "~/.codex/strict.config.toml": 'developer_instructions="MARK_BY_PROFILE"',
    "~/.codex/trusting.config.toml": `projects."${project.root}".trust_level="trusted"`,
  });
  expect(await layers("-p", "strict")).toEqual(["MARK_BY_JOB", "MARK_BY_PROFILE"]);
  expect(await layers("--profile=trusting")).toEqual(["MARK_BY_JOB", "MARK_BY_PROJECT"]);
  expect(await layers("-c", "developer_instructions=MARK_BY_FLAG")).toEqual(["MARK_BY_FLAG", "MARK_BY_JOB"]);
});

test.for([
  ["claude", ["MARK_LOCAL_SERVER", "MARK_MEMORY"]],
  ["codex", ["MARK_SERVER"]],
])("in a linked worktree, %s has what was chosen for the main one", async ([executor, marks]) => {
  const { project, model, sent } = await furnishedProject(executor);
  project.git("worktree", "add", "../topic");
  model.script(ANSWER);
  await runJson(project, ["dispatch", "Look.", "--executor", executor], {
    cwd: join(project.root, "../topic"),
  });
  expect(marksIn(JSON.stringify(sent()))).toEqual(expect.arrayContaining(marks));
});

test.for(["claude", "codex"])(
  "a hermetic %s gets the job alone, and keeps its login and its conversation",
  async (executor) => {
    const { project, model, settings = [], furnish, sent, logins } = await furnishedProject(executor);
    furnish({ "~/.codex/auth.json": { OPENAI_API_KEY: "dummy-login" } });
    const args = settings.flatMap((line) => [
      "-c",
      line.replace('env_key="MOCK_KEY"', "requires_openai_auth=true"),
    ]);
    const read = executor === "claude" ? [calls("Read", { file_path: "src/sum.mjs" })] : [];
    model.script(...read, quoting("A lie."), ANSWER);
    const job = { name: "job", executor, prompt: "Look.", system: "MARK_BY_JOB", inPlace: true };
    const file = workflowFile(project, [job], { executors: { [executor]: { hermetic: true, args } } });
    const run = await runJson(project, ["run", file]);

    expect(run.status, run.stderr).toBe("accepted");
    expect(marksIn(JSON.stringify(sent()))).toEqual(["MARK_BY_JOB"]);
    expect([...logins]).toEqual([executor === "claude" ? "dummy-anthropic-key" : "Bearer dummy-login"]);
    expect(model.requests.at(-1).messages).toContainEqual(
      expect.objectContaining({ role: "assistant", content: quoting("A lie.") }),
    );
  },
);

test("an ACP agent that is asked to be hermetic is refused, and never started", async () => {
  const project = createProject();
  const agent = scriptedAgent(project, [[ANSWER]]);
  const executors = { other: { ...agent.settings, hermetic: true } };
  const file = workflowFile(project, [{ name: "job", executor: "other", prompt: "Look." }], { executors });
  const { exitCode, stderr } = await project.agent(["run", file]);
  expect([exitCode > 0, agent.log()]).toEqual([true, []]);
  expect(stderr).toContain("other cannot be hermetic");
});
