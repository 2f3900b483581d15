import { expect, test } from "vitest";
import { createProject } from "../../support/project.ts";

const FLOW = `
inputs:
  task: { description: What to do }
  count: { type: number, default: 1 }
  deep: { type: boolean, default: false }
  paths: { type: list, default: [] }
  version: { default: 1.10 }
  base: { default: null }
phases:
  - { name: show, command: [cat], stdin: "{{ inputs }}" }
`;

async function inputsOf(args, files = {}) {
  const project = createProject({ "flow.yaml": FLOW, ...files });
  const { stdout } = await project.agent(["run", "flow.yaml", ...args, "--json"]);
  return JSON.parse(stdout).phases[0].data;
}

test("text from the command line is read as each input's type", async () => {
  const args = ["a=b", "-i", "count=2.5", "-i", "deep=Yes", "-i", "paths=src/{a,b}.ts, lib"];
  expect(await inputsOf(args)).toEqual({
    task: "a=b",
    count: 2.5,
    deep: true,
    paths: ["src/{a,b}.ts", "lib"],
    version: "1.10",
    base: null,
  });
});

test("the configuration wins over a default, and a flag over both", async () => {
  const config = "inputs: { task: configured, count: 5, version: 2.50, paths: [x], unrelated: 1 }";
  expect(await inputsOf(["-i", 'paths=["a,b", 1]'], { ".harness-kit/config.yaml": config })).toMatchObject({
    task: "configured",
    count: 5,
    version: "2.50",
    paths: ["a,b", 1],
  });
});

test("missing, unknown and ill-typed inputs are all named, and nothing runs", async () => {
  const project = createProject({ "flow.yaml": FLOW });
  const { exitCode, stderr } = await project.agent([
    "run",
    "flow.yaml",
    "-i",
    "cuont=1",
    "-i",
    "count=1,000",
    "-i",
    "deep=2",
  ]);
  expect(stderr).toContain('no input "cuont"; did you mean "count"?');
  expect(stderr).toContain("needs the input task (What to do)");
  expect(stderr).toContain('count must be a number, not "1,000"');
  expect(stderr).toMatch(/deep .*true or false/);
  expect(exitCode).toBe(2);
});

test("a command input that is blank or null never passes as a command", async () => {
  const project = createProject({
    "flow.yaml": `
inputs: { test: { type: command, default: null } }
phases: [{ name: test, command: "{{ inputs.test }}" }]
`,
  });
  expect(await project.agent(["run", "flow.yaml", "-i", "test= "])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("the input test must be a shell command"),
  });
  expect(await project.agent(["run", "flow.yaml"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("The input test holds no command"),
  });
});
