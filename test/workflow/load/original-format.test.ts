import { expect, test } from "vitest";
import { expectFaults } from "../../support/faults.ts";
import { createProject } from "../../support/project.ts";

test("the original harness-kit's keys plan the same jobs as ours, and warn of their open scope", async () => {
  const project = createProject({
    "flow.yaml": `
name: old
phases:
  - { name: a, executor: llm, prompt: Look }
  - { name: b, executor: self, prompt: Look, write: [src/**] }
  - name: c
    executor: subagent
    prompt: Look
    subagentConstraints: [Be brief.]
    subagentTimeoutMs: 90000
    subagentSettings: { includeCoAuthoredBy: false }
  - { name: d, executor: subagent, subagentType: codex, prompt: Look, write: [] }
  - { name: e, executor: subagent, subagentType: harness-agent, prompt: Look, write: [] }
  - { name: f, executor: code, command: make }
`,
  });
  const { stdout, stderr } = await project.agent(["run", "flow.yaml", "--dry-run", "--json"]);
  const steps = JSON.parse(stdout).phases.map(({ step }) => step);
  expect(steps.slice(0, 5).map(({ executors, scope }) => [executors[0].name, scope.write])).toEqual([
    ["agent", ["**"]],
    ["agent", ["src/**"]],
    ["claude", ["**"]],
    ["codex", []],
    ["agent", []],
  ]);
  expect(steps[2]).toMatchObject({ timeoutMs: 90_000, brief: expect.stringContaining("- Be brief.") });
  const words = steps[2].executors[0].arguments;
  expect(JSON.parse(words[words.indexOf("--settings") + 1])).toMatchObject({ includeCoAuthoredBy: false });
  expect(steps[5]).toMatchObject({ kind: "command", command: "make" });
  expect(stderr.match(/\w+(?= is written for the original)/g)).toEqual(["a", "c"]);
});

test("a wrong key of the original harness-kit is reported where it is written", async () => {
  await expectFaults(
    `
phases:
  - { name: a, executor: subagent, subagentType: codx, prompt: Look }
  - { name: b, executor: code, prompt: Look }
  - { name: c, executor: subagent, subagentTimeoutMs: soon, prompt: Look }
`,
    [
      ["codx", 'did you mean "codex"?'],
      ["code", "cannot take a prompt"],
      ["soon", "must be a number"],
    ],
  );
});

test("a TypeScript script runs where Node can run it, and is otherwise refused with the cure", async () => {
  const project = createProject({
    "flow.yaml": "phases: [{ name: a, executor: code, script: step.mts, args: [x] }]",
    "step.mts": "export default (args: string[]) => ({ success: true, output: `got ${args[0]}` });",
  });
  const { exitCode, stdout, stderr } = await project.agent(["run", "flow.yaml", "--json"]);
  const expected = process.features.typescript ? [0, "got x"] : [2, "compile it to .js"];
  expect([exitCode, stdout + stderr]).toEqual([expected[0], expect.stringContaining(expected[1])]);
});
