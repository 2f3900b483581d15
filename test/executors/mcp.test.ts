/** @module-tag peers */
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isRunning } from "../support/processes.ts";
import { packageRoot } from "../support/project.ts";
import { callsMcp } from "../support/real-workers.ts";
import { BUGGY, buggyProject, quoting } from "./jobs.ts";

const GREETING = "It's $(not) a ${HOME}";
const greeter = {
  command: ["node", join(packageRoot, "test/support/programs/mcp-greeter.js")],
  env: { GREETING },
};
const configured = (mcp) => buggyProject({ ".harness-kit/config.yaml": JSON.stringify({ mcp }) });

describe.each(["claude", "codex"])("%s", (executor) => {
  test("calls a server that the job names, and starts no other", async () => {
    const context = await configured({ greeter, unwanted: { command: ["false"] } });
    const model = context[executor];
    model.script(callsMcp(executor, "greeter", "greet", { name: "Ada" }), quoting(BUGGY));
    expect((await context.runJob({ executor, mcp: ["greeter"] })).status).toBe("accepted");

    const [greeting] = model.toolResults();
    expect(greeting).toContain(`${GREETING}, Ada`);
    expect(isRunning(/pid (\d+)/.exec(greeting)[1])).toBe(false);
  });

  test("is given a server's variables and headers apart from its arguments", async () => {
    const remote = { url: "http://127.0.0.1:1/mcp", headers: { Authorization: "Bearer hush" } };
    const { project, runJob } = await configured({ greeter, remote });
    const executors = { [executor]: { command: ["sh", "-c", 'echo "$@" > ~/arguments', "sh"] } };
    await runJob({ executor, mcp: ["greeter", "remote"] }, { executors });
    expect(project.read("../home/arguments")).toMatch(/GREETING.*Authorization/);
    expect(project.read("../home/arguments")).not.toMatch(/hush|\$\(not\)/);
  });

  test("sends an HTTP server its headers, and fails when the server does not work", async () => {
    const seen = new Set();
    const server = createServer((request, response) => {
      seen.add(request.headers["x-team"]);
      response.writeHead(400).end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}/mcp`;

    const context = await configured({ tracker: { url, headers: { "X-Team": "web" } } });
    context[executor].script(quoting(BUGGY));
    const result = await context.runJob({ executor, mcp: ["tracker"] });
    expect(seen).toContain("web");
    expect(result).toMatchObject({ reason: "worker", stderr: expect.stringMatching(/MCP server.*tracker/) });
  });
});
