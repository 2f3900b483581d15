// `harness-agent mcp`, from an MCP client and from the real claude and codex. Workers and models are scripted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { COUNTS_ID, FIXED_CART, RED, TEST } from "../proof/shop.ts";
import { isRunning } from "../support/processes.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { callsMcp, installRealWorkers } from "../support/real-workers.ts";
import { runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const SERVER = [join(packageRoot, "bin/harness-agent.js"), "mcp"];
const PATIENCE = { timeout: 60_000, interval: 200 };
const FIXES = { write: { "src/a.js": "fixed\n" }, answer: block([fact("src/a.js", 1, "fixed")]) };
const SHIP = stringify({
  description: "Ships it.",
  inputs: { task: {}, test: { type: "command", default: "true" } },
  phases: [
    {
      name: "fix",
      prompt: "{{ inputs.task }}",
      write: ["src/**"],
      checks: ["{{ inputs.test }}"],
      humanConfirm: true,
    },
  ],
});
const sample = () => createProject({ "src/a.js": "broken\n", ".harness-kit/workflows/ship.yaml": SHIP });

async function connect(project, ...flags) {
  const client = new Client({ name: "test", version: "1.0.0" });
  const server = spawn(process.execPath, [...SERVER, ...flags], {
    cwd: project.root,
    env: project.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    await client.close();
    server.kill();
    await exited;
  });
  // This transport is plain JSON on two streams. The client's own kills a server that takes seconds to end.
  await client.connect(new StdioServerTransport(server.stdout, server.stdin));
  async function call(name, input = {}, options = {}) {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: input },
      options,
    );
    return { isError, text: content[0].text, ...structuredContent };
  }
  return { client, call, server, exited };
}
const refused = (cause) => ({ isError: true, text: expect.stringContaining(cause) });

test("has four tools, and says which workflows there are", async () => {
  const { tools } = await (await connect(sample())).client.listTools();

  expect(tools.map(({ name }) => name)).toEqual(["verify_facts", "dispatch", "run_workflow", "run_status"]);
  expect(tools[0].inputSchema.properties.facts.items.required).toContain("exactText");
  expect(tools[2].description).toContain("- ship(task) Ships it.");
});

test("verify_facts gives the JSON report, in which a malformed fact fails alone", async () => {
  const project = sample();
  const { call } = await connect(project);
  const facts = [fact("src/a.js", 1, "broken"), fact("src/a.js", 2, "broken"), { file: "src/a.js" }];

  const report = JSON.parse(
    (await call("verify_facts", { facts, absent: [{ text: "broken", in: ["src/**"] }] })).text,
  );

  expect(report).toMatchObject({ overall: "FAIL", summary: { checked: 4, passed: 1, failed: 3 } });
  expect(report.checks.map(({ code }) => code)).toEqual([
    undefined,
    "WRONG_LINES",
    "INVALID_FACT",
    "PRESENT",
  ]);
  expect((await call("verify_facts", { facts: [] })).overall).toBe("FAIL");

  project.write({ "src/a.js": "fixed\n" });
  const removed = { facts: [fact("src/a.js", 1, "broken", { at: "before" })] };
  expect((await call("verify_facts", removed)).overall).toBe("PASS");
  expect((await call("verify_facts", { absent: [{ text: "broken", in: ["src"] }] })).overall).toBe("PASS");
  project.git("checkout", "--quiet", "--orphan", "no-commit");
  expect(await call("verify_facts", removed)).toMatchObject({ isError: false, overall: "FAIL" });
});

test("dispatch goes through the gate, with progress, and hides the words of a rejected job", async () => {
  const project = sample();
  const lie = { write: { "src/a.js": "worse\n" }, answer: `All is well.\n${FIXES.answer}` };
  const worker = scriptedWorker(project, { "*": lie });
  const { call } = await connect(project, "--allow", "grep");
  const job = { prompt: "Fix it.", write: ["src/**"], checks: ["grep fixed src/a.js"], retries: 0 };

  const rejected = await call("dispatch", job);
  expect(rejected).toMatchObject({ isError: true, status: "failed", reason: "facts" });
  expect(rejected.text).not.toContain("All is well");
  expect(project.read("src/a.js")).toBe("broken\n");

  worker.rescript({ "*": FIXES });
  const progress = [];
  const accepted = await call("dispatch", job, { onprogress: ({ message }) => progress.push(message) });
  expect(accepted).toMatchObject({ isError: false, status: "accepted", phases: [{ changed: ["src/a.js"] }] });
  expect(progress).toContain("grep fixed src/a.js passes");
});

test("a client chooses no command that a person has not allowed, and cannot relax the gate", async () => {
  const project = sample();
  const worker = scriptedWorker(
    project,
    { "*": FIXES },
    { names: ["scripted", "fixed"], config: { inputs: { test: "test -f src/a.js" } } },
  );
  const { call } = await connect(project, "--allow", "grep", "--executor", "fixed");
  const job = { prompt: "Fix it.", write: ["src/**"] };
  const path = workflowFile(project, [{ name: "a", command: "touch ran" }]);

  for (const check of ["touch ran", "grep a src/a.js; touch ran", "test -f src/a.js -o -f x"]) {
    expect(await call("dispatch", { ...job, checks: [check] })).toMatchObject(refused("--allow"));
  }
  for (const extra of [{ verify: "off" }, { yes: true }, { allow: ["*"] }]) {
    expect(await call("dispatch", { ...job, ...extra })).toMatchObject(refused(Object.keys(extra)[0]));
  }
  expect(await call("run_workflow", { workflow: path })).toMatchObject(refused("no workflow named"));
  const inputs = { task: "Fix it.", test: "touch ran" };
  expect(await call("run_workflow", { workflow: "ship", inputs })).toMatchObject(refused("only a person"));
  expect(worker.calls()).toEqual([]);
  expect(project.exists("ran")).toBe(false);

  const allowed = await call("dispatch", { ...job, checks: ["test -f src/a.js"], executor: "scripted" });
  expect(allowed).toMatchObject({ status: "accepted", phases: [{ executor: "fixed" }] });
  await call("run_workflow", { workflow: "review", inputs: { reviewer: "scripted" } });
  expect(worker.calls().at(-1)).toMatchObject({ key: "council/reviewers#1/review", executor: "fixed" });
});

test("an approval pauses the run until a person gives it, and run_status follows", async () => {
  const project = sample();
  scriptedWorker(project, { "*": FIXES });
  const { call } = await connect(project);

  const paused = await call("run_workflow", { workflow: "ship", inputs: { task: "Fix it." } });
  expect(paused).toMatchObject({
    status: "paused",
    reason: "approval",
    next: expect.stringContaining(paused.run),
  });
  expect((await call("run_status")).status).toBe("paused");

  await project.agent(["resume", "--approve"]);
  expect((await call("run_status", { run: paused.run.slice(0, 4) })).status).toBe("accepted");
  const elsewhere = await connect(project, "--workspace", "src");
  expect(await elsewhere.call("run_status", { run: paused.run })).toMatchObject(refused("another workspace"));
});

test.for(["cancels", "goes away", "terminates the server"])(
  "when the client %s, the worker is stopped and the run can be resumed",
  async (how) => {
    const project = sample();
    const worker = scriptedWorker(project, { "*": { ...FIXES, waitFor: join(project.scratch, "never") } });
    const { call, server, exited } = await connect(project);
    const cancel = new AbortController();
    void call(
      "dispatch",
      { prompt: "Fix it.", write: ["src/**"] }, // A call that asks for progress takes another way through the server.
      { signal: cancel.signal, onprogress: how === "cancels" ? () => {} : undefined },
    ).catch(() => {});
    await worker.called();
    const { status, journal } = await call("run_status");
    expect(status).toBe("running");

    if (how === "cancels") cancel.abort();
    else if (how === "goes away") server.stdin.end();
    else server.kill("SIGTERM");

    await vi.waitFor(() => expect(readFileSync(journal, "utf8")).toContain('"run.settled"'), PATIENCE);
    await vi.waitFor(() => expect(isRunning(server.pid)).toBe(how === "cancels"), PATIENCE);
    // The run's lock outlasts its last event, but not its process.
    server.stdin.end();
    await exited;
    expect(isRunning(worker.calls()[0].pid)).toBe(false);
    worker.rescript({ "*": FIXES });
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
  },
);

test.for(["claude", "codex"])(
  "the real %s verifies facts, dispatches a job and runs a workflow",
  { tags: ["peers"] },
  async (name) => {
    const project = sample();
    scriptedWorker(project, { "*": FIXES });
    const model = (await installRealWorkers(project))[name];
    const steps = [
      ["verify_facts", { facts: [fact("src/a.js", 3, "broken")] }],
      ["dispatch", { prompt: "Fix it.", write: ["src/**"] }],
      ["run_workflow", { workflow: "ship", inputs: { task: "Fix it." } }],
      ["run_status", {}],
    ];
    model.script(...steps.map(([tool, input]) => callsMcp(name, "harness", tool, input)), "Done.");
    const config = JSON.stringify({ mcpServers: { harness: { command: "node", args: SERVER } } });
    const table = `{command="node",args=${JSON.stringify(SERVER)},env_vars=["HARNESS_HOME"],required=true,startup_timeout_sec=60,default_tools_approval_mode="approve"}`;
    const args =
      name === "claude"
        ? ["-p", "--permission-mode", "dontAsk", "--mcp-config", config, "--allowedTools", "mcp__harness"]
        : ["exec", "-c", `mcp_servers.harness=${table}`, "-"];

    expect(await project.exec(name, args, { input: "Go." })).toMatchObject({ exitCode: 0, stdout: "Done." });

    expect(model.toolResults()).toEqual(
      ["WRONG_LINES", '"status":"accepted"', "Only a person", '"status":"paused"'].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(project.read("src/a.js")).toBe("fixed\n");
  },
);

test("dispatch proves a change with a test command that the user allows, and with no other", async () => {
  const project = createProject(RED);
  const turn = { write: { "src/cart.js": FIXED_CART }, answer: block([fact("package.json", 1, "{")]) };
  scriptedWorker(project, { dispatch: turn }, { config: { tests: TEST } });
  const { call } = await connect(project);
  const job = { prompt: "Mend it.", write: ["src/**"], prove: true };

  expect(await call("dispatch", { ...job, test: "touch x" })).toMatchObject(refused("refused"));
  const { phases } = await call("dispatch", { ...job, test: TEST });
  expect(phases[0].proof).toMatchObject({ verdict: "holds", fixed: [COUNTS_ID] });
});
