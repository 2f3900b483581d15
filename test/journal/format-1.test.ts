// What the first release stored must open in every later one. Never regenerate these fixtures.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { receiptSchema } from "../../src/journal/folds/receipt.ts";
import { createProject } from "../support/project.ts";
import { fixtures, projectWithRun, receipt } from "./format-1-run.ts";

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

test("a list of runs reads a whole journal of format 1 only once, and leaves it as it is", async () => {
  const project = projectWithRun();
  const folder = join(project.env.HARNESS_HOME, "runs", receipt.run);
  const listed = async () => JSON.parse((await project.agent(["runs", "--all", "--json"])).stdout)[0].trust;
  const { trust } = JSON.parse((await project.agent(["report", receipt.run, "--json"])).stdout);
  const journal = readFileSync(join(fixtures, "run/journal.jsonl"), "utf8");
  expect(trust.quotes).toBeGreaterThan(0);

  // What is saved counts only if it is whole, and is about the journal's last line.
  for (const saved of ["", JSON.stringify({ seq: 1, trust: { ...trust, quotes: 0 } })]) {
    writeFileSync(join(folder, "trust.json"), saved);
    expect(await listed()).toEqual(trust);
  }
  expect(readFileSync(join(folder, "journal.jsonl"), "utf8")).toBe(journal);

  writeFileSync(join(folder, "journal.jsonl"), journal.replace("\n", "\nnot an event\n"));
  expect(await listed()).toEqual(trust);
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
