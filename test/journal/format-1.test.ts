// What the first release stored must open in every later one. Never regenerate these fixtures.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lineSchemas } from "../../src/journal/events/events.ts";
import { receiptSchema } from "../../src/journal/folds/receipt.ts";
import { findProgram, lacks } from "../support/programs.ts";
import { createProject, packageRoot } from "../support/project.ts";

const fixtures = join(packageRoot, "fixtures/format-1");
const receipt = JSON.parse(readFileSync(join(fixtures, "receipt.json"), "utf8"));
const manual = readFileSync(join(packageRoot, "docs/telemetry.md"), "utf8");

function projectWithRun() {
  const project = createProject();
  cpSync(join(fixtures, "run"), join(project.env.HARNESS_HOME, "runs", receipt.run), { recursive: true });
  return project;
}

test("a journal of format 1 still gives its log, its stats and its receipt", async () => {
  const project = projectWithRun();
  const log = await project.agent(["logs", join(fixtures, "run")]);
  expect(log.stdout).toMatch(/WRONG_LINES.*out of scope.*review sent back.*review approved.*Run accepted/s);
  cpSync(join(fixtures, "run/journal.jsonl"), join(project.root, "alone.jsonl"));
  expect((await project.agent(["logs", "alone.jsonl"])).stdout).toBe(log.stdout);

  const [, second, third] = receipt.phases
    .filter(({ kind }) => kind === "job")
    .map(({ attempts }) => attempts.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0))
    .toSorted((a, b) => a - b);
  const stats = JSON.parse((await project.agent(["stats", "--all", "--json"])).stdout);
  expect(stats).toMatchObject({
    runs: 1,
    problems: [],
    by: { workflow: [{ name: "fix-cart", jobs: 4, firstTime: 2, medianMs: (second + third) / 2 }] },
  });

  // Which claims are earlier ones takes the snapshots, which the fixture does not have.
  const { facts: _facts, earlier: _earlier, ...account } = receipt;
  expect(JSON.parse((await project.agent(["report", receipt.run, "--json"])).stdout)).toMatchObject(account);
});

test("a receipt of format 1 still fits the schema and is still checked", async () => {
  expect(receiptSchema.parse(receipt)).toEqual(receipt);
  const project = createProject();
  const check = (...args) => project.verify([join(fixtures, "receipt.json"), ...args]);
  expect((await check("--workspace", join(fixtures, "workspace"))).stdout).toBe(
    "PASS: 4 claims checked, 4 passed, 0 failed.",
  );
  expect((await check()).exitCode).toBe(1);
});

test("the faults of format 1 gain their codes, so that each false claim is shown once", async () => {
  const project = projectWithRun();
  const { phases } = JSON.parse((await project.agent(["report", receipt.run, "--json"])).stdout);
  const [{ claims, faults }] = phases[0].attempts;
  expect(faults).toMatchObject([
    { reason: "facts", code: "WRONG_LINES", claim: claims.findIndex(({ code }) => code) },
  ]);
  for (const command of ["logs", "report"]) {
    expect((await project.agent([command, receipt.run])).stdout.match(/WRONG_LINES/g)).toHaveLength(1);
  }
});

test("the manual lists every type of event", () => {
  expect([...lineSchemas().keys()].filter((type) => !manual.includes(`\`${type}\``))).toEqual([]);
});

test.skipIf(lacks("jq"))("the manual's jq recipes work", async () => {
  const project = projectWithRun();
  const printed = [];
  for (const [, command, flags, program] of manual.matchAll(
    /^harness-agent (\w+) --json \| jq (\S+) '(.*)'$/gm,
  )) {
    const { stdout } = await project.agent([command, receipt.run, "--json"]);
    printed.push((await project.exec(findProgram("jq"), [flags, program], { input: stdout })).stdout);
  }
  expect(printed).toEqual([
    expect.stringMatching(/^diagnose\tWRONG_LINES\t.*\nwork\/patch\tTEXT_DIFFERS\t.*$/),
    "expected 6, found 3\n",
    '{"read":2}',
    expect.stringMatching(/^diagnose\t0\.06\nwork\/\w+\tunknown\n/),
  ]);
});
