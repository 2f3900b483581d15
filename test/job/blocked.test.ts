// Answering a blocked job, and what a failed run says that it left. The worker is scripted.
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { expectText, openPage, serve } from "../web/open.ts";

const FILES = { "a.txt": "a\n", "rates.txt": "10\n" };
const BLOCKED = { write: { "half.txt": "half\n" }, answer: block([], { blocked: "Which rate?" }) };
const DONE = { write: { "a.txt": "done\n" }, answer: block([fact("a.txt", 1, "done")]) };
const job = (name) => ({ name, prompt: "Do it.", write: ["**"] });

test.each([[[]], [["--in-place"]], [["--isolate"]]])(
  "a blocked worker gets the answer, its work so far, and the files that changed meanwhile %j",
  async (flags) => {
    const project = createProject(FILES);
    const worker = scriptedWorker(project, { "*": [BLOCKED, DONE] });
    const first = await runJson(project, ["dispatch", "Add tax", "--write", "**", ...flags]);
    expect(first).toMatchObject({ exitCode: 1, status: "failed", reason: "blocked", changed: [] });
    expect(first.stderr).toContain(`resume ${first.run} --answer`);

    project.write({ "rates.txt": "20\n" });
    const second = await runJson(project, ["resume", "--answer", "Use {{ 20 }}%."]);
    expect(second.exitCode).toBe(0);
    expect(second.phase("dispatch").changed).toEqual(["a.txt", "half.txt"]);
    const { prompt } = worker.calls()[1];
    expect(prompt).toContain("Use {{ 20 }}%.");
    // An isolated run does not see the user's edits.
    expect(prompt.includes("rates.txt")).toBe(!flags.includes("--isolate"));
  },
);

test("the answer goes to the blocked item of a parallel group, and to no other", async () => {
  const project = createProject(FILES);
  const worker = scriptedWorker(project, { one: block([fact("rates.txt", 1, "10")]), two: [BLOCKED, DONE] });
  await runFlow(project, [{ name: "both", parallel: true, phases: [job("one"), job("two")] }]);

  expect((await project.agent(["resume", "--approve"])).exitCode).toBe(2);
  expect((await runJson(project, ["resume", "--answer", "The higher one."])).status).toBe("accepted");
  expect(worker.calls().slice(2)).toMatchObject([
    { key: "both/two", prompt: expect.stringContaining("The higher one.") },
  ]);
});

test("a failed run names what it left, without the user's own edits, and undo takes that back", async () => {
  const project = createProject(FILES);
  const edit = { run: `echo 30 > '${project.root}/rates.txt'`, ...BLOCKED };
  scriptedWorker(project, { first: DONE, second: edit });
  const result = await runFlow(project, [job("first"), job("second")]);
  expect(result).toMatchObject({ status: "failed", changed: ["a.txt"] });
  expect(result.stderr).toMatch(new RegExp(`a\\.txt[^]*harness-agent undo ${result.run}`));

  await project.agent(["undo", result.run]);
  expect([project.read("a.txt"), project.read("rates.txt")]).toEqual(["a\n", "30\n"]);
});

async function blockedRun() {
  const project = createProject(FILES);
  const worker = scriptedWorker(project, { "*": [BLOCKED, DONE] });
  const { run } = await runJson(project, ["dispatch", "Add tax", "--write", "**"]);
  function expectAnswered() {
    expect(worker.calls()[1].prompt).toContain("Twenty.");
    expect(project.read("a.txt")).toBe("done\n");
  }
  return { project, run, expectAnswered };
}

test("the REPL answers a blocked job", async () => {
  const { project, run, expectAnswered } = await blockedRun();
  await project.agent([], { input: `/resume ${run} --answer Twenty.\n` });
  expectAnswered();
});

test("a program answers a blocked job", async () => {
  const { project, run, expectAnswered } = await blockedRun();
  const program = `const { resumeRun } = await import(process.argv[1]);
    await resumeRun("${run}", { decision: { answer: "Twenty." } });`;
  await project.exec("node", ["--input-type=module", "-e", program, join(packageRoot, "dist/index.js")]);
  expectAnswered();
});

test("the page answers a blocked job", { tags: ["chromium", "peers"] }, async () => {
  const { project, run, expectAnswered } = await blockedRun();
  const page = await openPage((await serve(project)).url);
  await page.getByRole("link", { name: run }).click();
  await expectText(page.getByLabel("Decision")).toContain("Which rate?");
  await page.getByLabel("Your answer").fill("Twenty.");
  await page.getByRole("button", { name: "Answer", exact: true }).click();
  await expectText(page.locator("main > header .status")).toBe("accepted");
  expectAnswered();
});
