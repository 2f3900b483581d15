// The workers here are scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { done, night } from "../backlog/night.ts";
import { CART, FIXED_CART, GREEN, RED, skipping, TAX, TEST } from "../proof/shop.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const ofTax = fact("src/tax.js", 1, TAX.trim(), { claim: "Everything is perfect now" });
const turn = (write, rest) => ({ write, answer: block([ofTax], rest) });
const job = (name, rest = {}) => ({ name, prompt: "Do it.", write: ["**"], ...rest });
const proved = { tests: { run: TEST } };

/** What each view says of the latest run. */
async function views(project) {
  const say = async (...args) => (await project.agent(args)).stdout;
  const [listed, receipt] = [
    JSON.parse(await say("runs", "--json"))[0],
    JSON.parse(await say("report", "--json")),
  ];
  expect(receipt.trust).toEqual(listed.trust);
  return {
    trust: receipt.trust,
    runs: await say("runs"),
    text: await say("report"),
    markdown: await say("report", "--format", "markdown"),
  };
}

test("a proved change says so in the same words in the closing message, the list and both receipts", async () => {
  const project = createProject(RED);
  scriptedWorker(project, { fix: turn({ "src/cart.js": FIXED_CART }) });
  const run = await runFlow(project, [job("fix", proved)]);
  const { trust, runs, text, markdown } = await views(project);

  expect(run.trust).toEqual(trust);
  expect(trust).toMatchObject({ level: "proved", tests: { passed: 4, fixed: 1 }, quotes: 1, open: [] });
  expect(run.stderr).toMatch(/Accepted, proved · .*\n4 tests pass, 1 fixed, 1 true quote\n/);
  expect(runs).toMatch(/accepted +proved/);
  for (const receipt of [text, markdown]) {
    expect(receipt).toContain("Proved: 4 tests pass, 1 fixed, 1 true quote");
  }

  // The tick is the quote's. The worker's sentence has none.
  for (const shown of [run.stderr, text, markdown]) {
    expect(shown).toMatch(/✓ `?src\/tax.js:1`? +`?export const tax/);
    expect(shown).toMatch(/^[ -]*The worker says: `?Everything is perfect/m);
    expect(shown).not.toMatch(/✓.*Everything is perfect/);
  }
});

test("quotes alone, checks, nothing at all and a proof of only a part are told apart", async () => {
  const project = createProject(GREEN);
  let edits = 0;
  const trustOf = async (phases, script = {}) => {
    scriptedWorker(project, { "*": turn({ "src/cart.js": `${CART}// ${(edits += 1)}\n` }), ...script });
    const run = await runFlow(project, phases);
    return { ...run.trust, said: run.stderr, phase: (key) => run.phase(key).trust };
  };

  expect(await trustOf([job("edit")])).toMatchObject({
    level: "quotes",
    files: { changed: 1, unproved: 1, untested: 1 },
    said: expect.stringContaining("no test ran on this change"),
  });
  expect(await trustOf([job("edit", { checks: ["true"] })])).toMatchObject({
    level: "checks",
    files: { unproved: 1, untested: 0 },
    said: expect.stringContaining("no test proves this change"),
  });
  expect(await trustOf([job("edit", { verify: "off" })])).toMatchObject({ level: "unchecked", quotes: 0 });
  expect(await trustOf([{ name: "say", command: "true" }])).toMatchObject({ level: "none" });

  const partly = await trustOf([job("edit", proved), job("later")], { later: turn({ "notes.txt": "x\n" }) });
  expect(partly).toMatchObject({ level: "partly", files: { changed: 2, unproved: 1, untested: 1 } });
  expect([partly.phase("edit").level, partly.phase("later").level]).toEqual(["proved", "quotes"]);

  // A proof from an earlier base answers for the work since, and a restore takes a change out of the account.
  const later = { later: turn({ "notes.txt": "y\n" }) };
  const fromBase = job("later", { ...proved, base: "{{ edit.before }}" });
  expect(await trustOf([job("edit"), fromBase], later)).toMatchObject({
    level: "proved",
    files: { changed: 2 },
  });
  const restored = [job("edit", proved), job("later"), { name: "back", restore: "{{ later.before }}" }];
  expect(await trustOf(restored, { later: turn({ "notes.txt": "z\n" }) })).toMatchObject({
    level: "proved",
    files: { changed: 1 },
  });
});

test("a false quote that was let through, or a failure that the run went past, never looks like a clean run", async () => {
  const project = createProject(RED);
  scriptedWorker(project, {
    lie: block([fact("src/tax.js", 1, "nothing like it")]),
    slip: block([fact("src/tax.js", 2, TAX.trim())]),
    fix: turn({ "src/cart.js": FIXED_CART }),
  });
  const lied = await runFlow(project, [{ name: "lie", prompt: "Look.", verify: "warn" }]);
  const { trust, runs, text, markdown } = await views(project);
  expect(trust).toMatchObject({
    level: "look",
    open: [{ kind: "claim", phase: "lie", place: "src/tax.js:1" }],
  });
  expect(lied.stderr).toMatch(/False quote at src\/tax.js:1[^]*Accepted, needs a look/);
  expect(runs).toMatch(/accepted +needs a look/);
  for (const receipt of [text, markdown]) {
    expect(receipt).toMatch(/Still open[^]*False quote at src\/tax.js:1/);
  }

  const slipped = await runFlow(project, [{ name: "slip", prompt: "Look.", verify: "relocate" }]);
  expect(slipped.trust).toMatchObject({ level: "quotes", quotes: 1, open: [] });
  expect((await project.agent(["report"])).stdout).toMatch(
    /✓ src\/tax.js:1 .*\n +Corrected from src\/tax.js:2/,
  );

  const tests = { name: "tests", command: TEST, continueOnFailure: true };
  expect(await runFlow(project, [tests])).toMatchObject({
    status: "accepted",
    trust: { level: "look", open: [{ kind: "failure", phase: "tests" }] },
  });
  // The same command has passed since.
  expect((await runFlow(project, [tests, job("fix", proved)])).trust).toMatchObject({
    level: "proved",
    open: [],
  });
});

test("only a person's approval clears a finding", async () => {
  for (const [flag, trust] of [
    ["--yes", { level: "look", approved: 0, open: [{ code: "DROPPED", why: "It is slow." }] }],
    ["--approve", { level: "proved", approved: 1, open: [] }],
  ]) {
    const project = createProject(GREEN);
    const write = { "test/tax.test.js": skipping(GREEN["test/tax.test.js"], "rounds half up") };
    scriptedWorker(project, {
      skip: turn(write, { testChanges: [{ test: "rounds half up", why: "It is slow." }] }),
    });
    const paused = await runFlow(project, [job("skip", proved)]);
    expect(paused).toMatchObject({ status: "paused", trust: { level: "look" } });
    expect(paused.stderr).not.toContain("skip accepted");
    expect(await runJson(project, ["resume", flag])).toMatchObject({ status: "accepted", trust });
  }
});

test("each task has its own account, and report --commit says whether a commit is what was checked", async () => {
  const { project, start } = night({ one: {}, two: {}, bad: [done({ left: "", right: "" })] });
  const run = await start("--branch", "night");
  expect(run.statuses).toEqual({ one: "landed", two: "landed", bad: "failed" });
  expect(run.trust).toMatchObject({ level: "proved", files: { changed: 2, unproved: 0 } });
  expect([run.task("one").trust.level, run.task("bad").trust.level]).toEqual(["proved", "none"]);

  const report = (revision, ...flags) => project.agent(["report", "--commit", revision, ...flags]);
  for (const { id, commit } of [run.task("one"), run.task("two")]) {
    expect(JSON.parse((await report(commit, "--json")).stdout)).toMatchObject({
      run: run.run,
      task: `Do ${id}`,
      commit: { id: commit, task: id, same: true, checkedBy: "proof", differs: [] },
    });
  }
  expect((await report("night")).stdout).toMatch(
    /✓ Commit \w{8} of the task \w+ is the tree that the proof ran on/,
  );

  project.git("switch", "--quiet", "night");
  project.write({ "notes.txt": "slipped in\n" });
  project.git("commit", "--quiet", "--all", "--amend", "--no-edit");
  expect(JSON.parse((await report("HEAD", "--json")).stdout).commit).toMatchObject({
    same: false,
    differs: ["notes.txt"],
  });
  expect((await report("HEAD", "--format", "markdown")).stdout).toMatch(
    /✗ .* is not the tree that was checked.*notes.txt/,
  );

  project.git("commit", "--quiet", "--allow-empty", "-m", "Elsewhere\n\nHarness-Run: ../../nowhere");
  for (const [revision, cause] of [
    ["HEAD", "journal is not here"],
    ["HEAD~3", "no Harness-Run trailer"],
    ["--all", "no commit"],
  ]) {
    expect(await project.agent(["report", `--commit=${revision}`])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    });
  }
});

test("a commit that leaves out a file which the checks saw is not the tree that was checked", async () => {
  const project = createProject({ ...GREEN, ".gitattributes": "*.txt text eol=crlf\n" });
  const phases = [job("edit", { checks: ["true"] }), { name: "save", commit: "Save" }];
  const commitOf = async () =>
    JSON.parse((await project.agent(["report", "--commit", "HEAD", "--json"])).stdout).commit;

  const worker = scriptedWorker(project, { edit: turn({ "a.txt": "one\r\n" }) });
  await runFlow(project, phases);
  expect(await commitOf()).toMatchObject({ task: null, same: true, checkedBy: "checks" });

  project.write({ "src/helper.js": "export {};\n" });
  worker.rescript({ edit: turn({ "a.txt": "two\r\n" }) });
  await runFlow(project, phases);
  expect(await commitOf()).toMatchObject({ same: false, differs: ["src/helper.js"] });
});

test("a commit that also changes a submodule, or a file outside the workspace, is not what was checked", async () => {
  const project = createProject({ "pkg/src/tax.js": TAX, "deploy.sh": "true\n" });
  const commitOf = async () =>
    JSON.parse((await project.agent(["report", "--commit", "HEAD", "--json"])).stdout).commit;
  scriptedWorker(project, { edit: turn({ "a.txt": "one\n" }) });
  const phases = [job("edit", { checks: ["true"] }), { name: "save", commit: "Save" }];
  await runFlow(project, phases, { args: ["--workspace", "pkg"] });
  expect(await commitOf()).toMatchObject({ same: true, differs: [] });

  project.write({ "deploy.sh": "false\n" });
  project.git("add", "deploy.sh");
  project.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},pkg/vendor`);
  project.git("commit", "--quiet", "--amend", "--no-edit");
  expect(await commitOf()).toMatchObject({ same: false, differs: ["../deploy.sh", "vendor"] });
});

test("after a restore, the account is of the work that is in the files", async () => {
  const trustOf = async (phases) => {
    const project = createProject(GREEN);
    scriptedWorker(project, { one: turn({ "src/one.js": "1;\n" }), two: turn({ "src/two.js": "2;\n" }) });
    return (await runFlow(project, phases)).trust;
  };
  const back = { name: "back", restore: "{{ two.before }}" };

  // The only proof ran on files that had the second change too.
  expect(
    await trustOf([job("one"), job("two", { ...proved, base: "{{ one.before }}" }), back]),
  ).toMatchObject({
    level: "quotes",
    files: { changed: 1, unproved: 1 },
  });
  const again = { name: "again", restore: "{{ two.after }}" };
  expect(await trustOf([job("one", proved), job("two"), back, again])).toMatchObject({
    level: "partly",
    files: { changed: 2, unproved: 1 },
  });
});

test("a check does not answer for a later change, nor a script's success for its failure on another input", async () => {
  const project = createProject(GREEN);
  writeFileSync(
    join(project.scratch, "judge.mjs"),
    "export default (_, { input }) => ({ success: input.ok, output: '' });\n",
  );
  const write = (name) => turn({ [`src/${name}.js`]: "1;\n" });
  scriptedWorker(project, { one: write("one"), two: write("two"), three: write("three") });
  const phases = [job("one", { checks: ["true"] }), job("two"), { name: "say", command: "echo done" }];
  expect((await runFlow(project, phases)).trust.level).toBe("quotes");

  const judge = (name, ok) => ({ name, script: "judge.mjs", with: { ok }, continueOnFailure: true });
  expect(
    (await runFlow(project, [judge("hard", false), job("three", proved), judge("easy", true)])).trust,
  ).toMatchObject({
    level: "look",
    open: [{ kind: "failure", phase: "hard" }],
  });
});

test("the proof of a user's edit during a pause clears no finding of the job", async () => {
  const project = createProject(GREEN);
  const write = { "test/tax.test.js": skipping(GREEN["test/tax.test.js"], "rounds half up") };
  scriptedWorker(project, {
    skip: turn(write, { testChanges: [{ test: "rounds half up", why: "It is slow." }] }),
  });
  await runFlow(project, [job("skip", proved)]);
  project.write({ "src/cart.js": `${CART}// Mine.\n` });
  expect(await runJson(project, ["resume", "--yes"])).toMatchObject({
    status: "accepted",
    trust: { level: "look", open: [{ code: "DROPPED" }] },
  });
});

test("what an interrupted phase has left in the files is not proved by an earlier proof", async () => {
  const project = createProject(GREEN);
  scriptedWorker(project, { one: turn({ "src/one.js": "1;\n" }) });
  const phases = [job("one", proved), { name: "half", command: "echo 'broken(' > src/cart.js; sleep 600" }];
  const running = project.agent(["run", workflowFile(project, phases)]);
  await vi.waitFor(() => expect(project.read("src/cart.js")).toBe("broken(\n"), { timeout: 60_000 });
  running.kill("SIGINT");
  expect((await running).stderr).toContain("The work so far · partly proved");
});
