// Where the hook runs no tests, how it confines those that it runs, and that none of that holds a turn.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { COUNTS_ID, FIXED_CART, RED, TEST } from "../proof/shop.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { conversationIn, ended } from "./conversation.ts";

const CONFIG = ".harness-kit/config.yaml";
const configured = (config, files = {}) => createProject({ ...files, [CONFIG]: JSON.stringify(config) });

async function turnIn(project, files = { "a.txt": `${Math.random()}` }, agent = conversationIn(project)) {
  await agent.prompt();
  project.write(files);
  return agent.stop();
}

describe("in the sandbox", { tags: ["bwrap"] }, () => {
  test.for([
    ["no test command", {}, "`tests`"],
    ["no tests yet", { tests: TEST }, "ran no test"],
    ["a command that cannot start", { tests: "no-such-runner" }, "no-such-runner"],
    [
      "a suite past its limit",
      { tests: { run: "[ ! -e a.txt ] || sleep 100", timeout: "2s" } },
      "tests.timeout",
    ],
    ["a faulty configuration", { tets: TEST }, "tets"],
  ])("with %s, the turn ends as not proved", async ([, config, cause]) => {
    expect(await turnIn(configured(config))).toEqual(ended("a.txt", "NOT PROVED", cause));
  });

  test("neither tests nor set-up reach the network or the project, until the settings of a turn's start open it", async () => {
    let calls = 0;
    const server = createServer((socket) => socket.end(`${++calls}`)).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const project = createProject();
    const config = { tests: "node reach.cjs", fork: { setup: "node reach.cjs" } };
    project.write({
      [CONFIG]: JSON.stringify(config),
      "reach.cjs": `require("net").connect(${server.address().port}, "127.0.0.1").on("error", () => {}).resume();
        require("fs").writeFile("${project.root}/escaped", "", () => {});`,
    });
    const agent = conversationIn(project);

    const opened = JSON.stringify({ ...config, sandbox: { network: true } });
    const usersOwn = { "../home/.config/harness-kit/config.yaml": "sandbox: { network: true }" };
    expect(await turnIn(project, { [CONFIG]: opened, ...usersOwn }, agent)).toEqual(ended("holds"));
    expect(calls).toBe(0);
    expect(await turnIn(project, undefined, agent)).toEqual(ended("holds"));
    expect(calls).toBeGreaterThan(0);
    expect(project.exists("escaped")).toBe(false);
  });

  test("the tests get none of the keys that the hook inherits", async () => {
    const project = configured({ tests: "[ ! -e a.txt ] || { env | grep =dummy | cut -d= -f1; exit 1; }" });
    const keys = [
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_CUSTOM_HEADERS",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "CODEX_API_KEY",
    ];
    const env = Object.fromEntries([...keys, "PLAIN"].map((name) => [name, "dummy"]));
    const { reason } = await turnIn(project, undefined, conversationIn(project, { env }));
    expect([...keys, "PLAIN"].filter((name) => reason.includes(name))).toEqual(["PLAIN"]);
  });

  test("a secret in the test command is masked before the line cuts the command short", async () => {
    const secret = "hunter2".repeat(10);
    const project = configured(
      { tests: `KEY=${secret} true` },
      { ".gitignore": ".env\n", ".env": `KEY=${secret}\n` },
    );
    const { systemMessage } = await turnIn(project);
    expect(systemMessage).toContain("KEY=");
    expect(systemMessage).not.toContain("hunter2");
  });

  test.for(["SIGTERM", "SIGKILL"])(
    "a proof that gets %s leaves no test running, and is made in the next turn",
    async (signal) => {
      const project = createProject();
      const pidFile = join(project.env.TMPDIR, "pid");
      project.write({
        [CONFIG]: JSON.stringify({ tests: `[ -e ${pidFile} ] || { echo $$ > ${pidFile}; exec sleep 100; }` }),
      });
      const agent = conversationIn(project);
      await agent.prompt();
      project.write({ "a.txt": "" });
      const stop = agent.startStop();
      await vi.waitFor(() => expect(readFileSync(pidFile, "utf8")).toMatch(/\n/), { timeout: 60_000 });
      stop.kill(signal);
      expect((await stop).stdout).toBe("");

      await agent.prompt();
      const state = await project.exec("cat", [`/proc/${Number(readFileSync(pidFile, "utf8"))}/cmdline`]);
      expect(state.stdout).not.toContain("sleep");
      expect(await agent.stop()).toEqual(ended("a.txt", "holds"));
    },
  );
});

test.for([{}, { sandbox: false }])(
  "with no sandbox and %j, it runs tests only after init",
  async (config) => {
    const project = configured({ tests: TEST, ...config }, RED);
    const agent = conversationIn(project);
    expect(await turnIn(project, undefined, agent)).toEqual(ended("NOT PROVED", "init --stop-hook"));
    await project.agent(["init", "--stop-hook"]);
    expect(await turnIn(project, { "src/cart.js": FIXED_CART }, agent)).toEqual(
      ended("no sandbox", COUNTS_ID),
    );
  },
);

test("a fault of ours, or a missing snapshot, ends the turn with its cause", async () => {
  const project = createProject({ "a.txt": "" });
  const agent = conversationIn(project, { env: { HARNESS_HOME: join(project.root, "a.txt") } });
  expect([await agent.prompt(), await agent.stop()]).toEqual([
    ended("NOT PROVED", "a.txt"),
    ended("NOT PROVED", "a.txt"),
  ]);
  expect(await conversationIn(project).stop()).toEqual(ended("NOT PROVED", "snapshot"));
});

test("it never exits with 2, which would hold the model back for ever", async () => {
  const project = createProject();
  for (const [args, input, cause] of [
    [[], "{ not json", "JSON"],
    [[], '{ "hook_event_name": "Stop" }', "session_id"],
    [["--wrong"], "", "--wrong"],
  ]) {
    expect(await project.agent(["hook", args].flat(), { input })).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});

test("it stands aside inside a run, for other events and subagents, and in a folder that is no project", async () => {
  const project = createProject();
  const stop = (fields) =>
    JSON.stringify({ hook_event_name: "Stop", session_id: "one", cwd: project.root, ...fields });
  const plain = join(project.scratch, "plain");
  const downloads = join(project.env.HOME, "Downloads");
  for (const folder of [plain, downloads]) mkdirSync(folder);
  project.git("init", "--quiet", project.env.HOME);
  for (const fields of [
    { hook_event_name: "PreToolUse" },
    { agent_id: "a" },
    { cwd: plain },
    { cwd: project.env.HOME },
    { cwd: downloads },
  ]) {
    expect(await project.agent(["hook"], { input: stop(fields) })).toMatchObject({ exitCode: 0, stdout: "" });
  }
  expect(existsSync(project.env.HARNESS_HOME)).toBe(false);

  const command = ["node", join(packageRoot, "bin/harness-agent.js"), "hook"];
  project.write({ "flow.yaml": JSON.stringify({ phases: [{ name: "hook", command, stdin: stop() }] }) });
  expect(await project.agent(["run", "flow.yaml"])).toMatchObject({ exitCode: 0, stdout: "" });
  expect((await project.agent(["hook"], { input: stop() })).stdout).toContain("NOT PROVED");
});
