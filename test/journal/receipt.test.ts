// The model and the workers here are scripted.
import { rmSync } from "node:fs";
import { HtmlRenderer, Parser } from "commonmark";
import { expect, test } from "vitest";
import { receiptSchema } from "../../src/journal/folds/receipt.ts";
import { block, createProject, fact } from "../support/project.ts";
import { BUGGY, cart, SAMPLE_FILES, sampleRun } from "../support/sample-run.ts";
import { runFlow, scriptedWorker } from "../support/scripted.ts";

const receiptOf = async (project) => JSON.parse((await project.agent(["report", "--json"])).stdout);
const places = (claims) =>
  claims.map(({ phase, file, startLine, text }) => `${phase} ${text ?? `${file}:${startLine}`}`);

test("a receipt accounts for every attempt, claim, check, approval and dollar", async () => {
  const { project, env, run } = await sampleRun();
  expect(await receiptOf(project)).toMatchObject({ status: "paused", reason: "approval" });
  await project.agent(["resume", "--approve"], { env });

  const receipt = JSON.parse((await project.agent(["report", run.run, "--format", "json"])).stdout);
  expect(receiptSchema.parse(receipt)).toEqual(receipt);
  expect(JSON.stringify(receipt)).not.toContain(project.scratch);
  expect(receipt).toMatchObject({
    task: "Two of an item cost as much as one",
    status: "accepted",
    usage: { inputTokens: 20_000, usd: null },
    knownUsd: 0.15,
  });
  const phase = (key) => receipt.phases.find((each) => each.key === key);
  expect(phase("diagnose")).toMatchObject({
    executor: "agent",
    model: "openrouter/scripted/model",
    usage: { inputTokens: 12_000, outputTokens: 600, usd: 0.06 },
    attempts: [
      {
        result: "rejected",
        claims: [{ status: "FAIL", code: "WRONG_LINES" }, { status: "PASS" }],
        usage: { usd: 0.03 },
      },
      { result: "accepted", claims: [{ status: "PASS" }, { status: "PASS" }] },
    ],
  });
  expect(phase("work/patch")).toMatchObject({
    changed: ["src/cart.mjs"],
    usage: { usd: null },
    attempts: [
      { checks: [{ exitCode: 1, ok: false, tree: receipt.before }] },
      { checks: [{ exitCode: 0, ok: true, tree: phase("work/patch").after }] },
    ],
  });
  // A snapshot is a git tree, so a commit of the result can be matched with the checks that ran on it.
  project.commit();
  expect(phase("work").checks).toMatchObject([{ ok: true, tree: project.git("rev-parse", "HEAD^{tree}") }]);
  expect(phase("test")).toMatchObject({ command: "node test/cart.mjs", exitCode: 0 });
  expect(phase("review").approvals).toMatchObject([{ decision: "approve", by: "person" }]);
  expect(places(receipt.earlier)).toEqual(["diagnose src/cart.mjs:4", "review src/cart.mjs:4"]);

  const text = (await project.agent(["report"])).stdout;
  expect(text).toMatch(
    /5 claims true of the final files.*✗ src\/cart.mjs:6 WRONG_LINES.*exit 1, on tree.*Approved by a person/s,
  );
  const markdown = (await project.agent(["report", "--format", "markdown"])).stdout;
  expect(markdown).toContain("| `work/patch` | accepted, checks passed | `scripted` | 2 | 1/1 | 1/1 | 1 |");

  const elsewhere = createProject(
    {
      ...Object.fromEntries(Object.keys(SAMPLE_FILES).map((path) => [path, project.read(path)])),
      "receipt.json": JSON.stringify(receipt, null, 2),
    },
    { git: false },
  );
  expect(await elsewhere.verify(["receipt.json"])).toMatchObject({
    exitCode: 0,
    stdout: "PASS: 5 claims checked, 5 passed, 0 failed.",
  });
  elsewhere.write({ "src/cart.mjs": cart(BUGGY) });
  const { checks } = JSON.parse((await elsewhere.verify(["receipt.json", "--json"])).stdout);
  // Parallel items begin in either order.
  expect(checks.map(({ status, code }) => code ?? status).toSorted((a, b) => a.localeCompare(b))).toEqual([
    "PASS",
    "PASS",
    "PRESENT",
    "TEXT_DIFFERS",
    "TEXT_DIFFERS",
  ]);
});

test("a fresh receipt always holds: later work moves a fact or makes it earlier, and a rejected job adds none", async () => {
  const project = createProject({
    "a.txt": "one\ntwo\n",
    ".gitignore": "built.txt\n",
    "built.txt": "made\n",
  });
  const found = [fact("a.txt", 1, "one"), fact("a.txt", 2, "two"), fact("built.txt", 1, "made")];
  scriptedWorker(project, {
    look: block(found, { absent: [{ text: "zero", in: ["a.txt"] }] }),
    edit: { write: { "a.txt": "zero\none\n" }, answer: block([fact("a.txt", 1, "zero")]) },
    lie: block([fact("a.txt", 2, "one"), fact("a.txt", 1, "nine")]),
  });
  await runFlow(project, [
    { name: "look", prompt: "Look." },
    { name: "edit", prompt: "Edit.", write: ["a.txt"] },
    { name: "lie", prompt: "Look.", retries: 0 },
  ]);

  const receipt = await receiptOf(project);
  expect(receipt).toMatchObject({ status: "failed", reason: "facts", absent: [] });
  expect(places(receipt.facts)).toEqual(["look a.txt:2", "look built.txt:1", "edit a.txt:1"]);
  expect(places(receipt.earlier)).toEqual(["look a.txt:2", "look zero"]);
  const saved = JSON.stringify(receipt);
  expect((await project.verify([], { input: saved })).exitCode).toBe(0);

  project.write({ "receipt.json": saved, "a.txt": "moved\nzero\none\n" });
  expect(await project.verify(["receipt.json", "--fix"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("record of a run"),
  });
  expect(project.read("receipt.json")).toBe(saved);

  rmSync(project.root, { recursive: true });
  const orphan = await project.agent(["report", receipt.run], { cwd: project.scratch });
  expect(orphan).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("edit accepted") });
});

test("a receipt with no claim, a newer one and a truncated one all fail", async () => {
  const project = createProject({ "a.txt": "one\n" });
  await runFlow(project, [{ name: "say", command: "true" }]);
  const receipt = await receiptOf(project);
  const holding = { ...receipt, facts: [fact("a.txt", 1, "one")] };
  for (const [input, message] of [
    [JSON.stringify(receipt), "no claim"],
    [JSON.stringify({ ...holding, receipt: 2 }), "format version 2"],
    [JSON.stringify(holding).slice(0, -20), "BAD_BLOCK"],
  ]) {
    expect(await project.verify([], { input })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining(message),
    });
  }
});

test("after resume --from, a phase shows only the attempts that count", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const worker = scriptedWorker(project, { look: ["No block.", block([fact("a.txt", 1, "one")])] });
  await runFlow(project, [{ name: "look", prompt: "Look." }]);
  worker.rescript({ look: block([fact("a.txt", 1, "one")]) });
  await project.agent(["resume", "--from", "look"]);
  expect((await receiptOf(project)).phases[0].attempts).toMatchObject([{ attempt: 1, result: "accepted" }]);
});

test("in Markdown a model's text stays text, and a huge run still fits a pull request", async () => {
  const project = createProject({ "a.txt": "one\n".repeat(600) });
  const claims = ["</details><img src=x> @someone", "`` ![a](b) `", "\n\n# Approved\n| a | b |", "\u001b[2J"];
  const facts = Array.from({ length: 600 }, (_, index) =>
    fact("a.txt", index + 1, "one", { claim: claims[index] ?? "x".repeat(200) }),
  );
  scriptedWorker(project, { look: block(facts) });
  await runFlow(project, [{ name: "look", prompt: "Look." }], { args: ["--model", "a|b"] });

  const { stdout } = await project.agent(["report", "--format", "markdown"]);
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/\d+ more lines did not fit/);
  expect(stdout).toContain("| `scripted`, `a\\|b` |");
  const outsideCode = new HtmlRenderer()
    .render(new Parser().parse(stdout))
    .replace(/<code>.*?<\/code>/gs, "");
  expect(outsideCode).not.toMatch(/<img|<h1|@someone|Approved/);
  expect(outsideCode.match(/<\/details>/g)).toHaveLength(1);
  expect(stdout + (await project.agent(["report"])).stdout).not.toContain("\u001b");
});
