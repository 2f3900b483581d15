import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

const FLOW = "inputs: { a: {}, b: {} }\nphases: [{ name: job, prompt: '{{ inputs.a }} {{ inputs.b }}' }]";

test("the project's configuration is laid over the user's, key by key", async () => {
  const project = createProject({
    "flow.yaml": FLOW,
    ".harness-kit/config.yaml":
      "executor: mine\nexecutors: { mine: { args: [--project] } }\ninputs: { b: project }",
    "../xdg/harness-kit/config.yaml":
      "executor: codex\nexecutors: { mine: { command: [worker], args: [--user] } }\ninputs: { a: user, b: user }",
  });
  const env = { XDG_CONFIG_HOME: `${project.scratch}/xdg` };
  const { stdout } = await project.agent(["run", "flow.yaml", "--dry-run", "--json"], { env });
  expect(JSON.parse(stdout).phases[0].step).toMatchObject({
    executors: [{ name: "mine", arguments: ["worker", "--project"] }],
    brief: expect.stringContaining("user project"),
  });
});

test("every fault in both files is reported with its position, and a key is not echoed", async () => {
  const project = createProject({
    "flow.yaml": FLOW,
    ".harness-kit/config.yaml": `executor: cluade
providers:
  local: { baseURL: "http://127.0.0.1:1", apiKeyEnv: sk-dummy-value }
mcp:
  browser: { command: browser --headless }
executors: { mine: { args: [] } }
`,
    "../home/.config/harness-kit/config.yaml": "modle: a/b\n",
  });
  const { exitCode, stderr } = await project.agent(["run", "flow.yaml"]);
  expect(stderr).toContain('harness-kit/config.yaml:1:1: unknown key "modle"; did you mean "model"?');
  expect(stderr).toContain(
    '.harness-kit/config.yaml:1:11: unknown executor "cluade"; did you mean "claude"?',
  );
  expect(stderr).toMatch(/config.yaml:3:12: .*did you mean "baseUrl"/);
  expect(stderr).toMatch(/config.yaml:3:54: .*environment variable/);
  expect(stderr).toMatch(/config.yaml:5:23: mcp.browser.command .*a list/);
  expect(stderr).toMatch(/config.yaml:6:14: .*"mine" .*command/);
  expect(stderr).not.toContain("sk-dummy-value");
  expect(exitCode).toBe(2);
});

test.each([
  ["an empty file", { ".harness-kit/config.yaml": "# executor: codex\n" }, 0, ""],
  ["a section with nothing under it", { ".harness-kit/config.yaml": "executors:\ninputs:\n" }, 0, ""],
  ["config.yml", { ".harness-kit/config.yml": "executor: codex" }, 2, "rename this file to config.yaml"],
])("%s is neither a crash nor silently ignored", async (_, files, code, message) => {
  const project = createProject({ "flow.yaml": FLOW, ...files }, { git: false });
  const { exitCode, stderr } = await project.agent(["validate", "flow.yaml"]);
  expect([exitCode, stderr]).toEqual([code, expect.stringContaining(message)]);
});
