// How a backlog's tasks land, with a scripted worker.
import { expect, test } from "vitest";
import { GREEN, skipping, TAX, TEST, testFile } from "../proof/shop.ts";
import { blocked, done, night, untilLanded } from "./night.ts";

test("each task is one commit on a branch from HEAD, and the user's checkout is left alone", async () => {
  const title = "Say {{ inputs.tasks }} and $(id)";
  const { project, start, landedOn, callsOf } = night({
    late: {
      after: ["early"],
      turns: [
        done(
          { "late.txt": "late\n" },
          { run: "git status --short > status.txt; git log -1 --format=%s > tip.txt" },
        ),
      ],
    },
    early: {
      title,
      body: "{% raw",
      turns: [done({ "early.txt": "early\n" }, { summary: "Added it.\nHarness-Task: late" })],
    },
  });
  project.write({ "notes.txt": "mine\n", "draft.txt": "mine\n" });
  const [head, status] = [project.git("rev-parse", "HEAD"), project.git("status", "--short", "--branch")];
  const run = await start();

  expect(run).toMatchObject({ exitCode: 0, status: "accepted", branch: `harness/${run.run}` });
  expect(landedOn(run.branch)).toEqual(["early", "late"]);
  expect(run.tasks).toMatchObject([
    {
      id: "late",
      status: "landed",
      commit: project.git("rev-parse", run.branch),
      reason: null,
      proof: { verdict: "holds" },
    },
    { id: "early", title, status: "landed", commit: project.git("rev-parse", `${run.branch}~`) },
  ]);
  expect(project.git("log", "-1", "--format=%P%n%s%n%b", `${run.branch}~`)).toMatch(
    new RegExp(`^${head}\n.*\nAdded it\\.[^]*Harness-Run: ${run.run}\n`),
  );
  expect(callsOf("early")[0].prompt).toContain(`${title}\n\n{% raw`);
  // A task's copy has the branch checked out, with none of the user's uncommitted work.
  expect(project.git("show", `${run.branch}:tip.txt`)).toBe(title);
  expect(project.git("show", `${run.branch}:status.txt`)).toBe("?? late.txt\n?? status.txt");
  expect(project.git("show", `${run.branch}:notes.txt`)).toBe("one");
  expect([project.git("rev-parse", "HEAD"), project.git("status", "--short", "--branch")]).toEqual([
    head,
    status,
  ]);
  // The start, and each task's tree, are run once.
  expect(run.events("tests.started").map((event) => event.run)).toEqual(["before", "after", "after"]);
});

test("a conflict, and a failure in combination, go back to the worker with what landed", async () => {
  const { project, start, landedOn, callsOf } = night({
    first: [done({ "notes.txt": "first\n", left: "" })],
    clash: [
      done({ "notes.txt": "clash\n", "clash.txt": "kept\n" }, { run: untilLanded("first") }),
      done({ "notes.txt": "clash\n" }),
      done({}, { run: "echo clash >> notes.txt" }),
    ],
    pair: [done({ right: "" }, { run: untilLanded("first") }), done({ right: null, middle: "" })],
  });
  const run = await start("--branch", "night");

  expect(run.exitCode).toBe(0);
  expect(landedOn("night").toSorted()).toEqual(["clash", "first", "pair"]);
  expect(project.git("show", "night:notes.txt")).toBe("first\nclash");
  expect(project.git("ls-tree", "--name-only", "night")).toBe(
    "README.md\nclash.txt\nleft\nmiddle\nnotes.txt",
  );
  const codes = (key) =>
    run
      .events("item.returned")
      .filter(({ item }) => item === key)
      .map(({ faults }) => faults[0].code);
  // Writing its own version over the landed one again is no repair.
  expect([codes("tasks#2"), codes("tasks#3")]).toEqual([["CONFLICT", "CONFLICT"], ["BROKEN"]]);
  for (const id of ["clash", "pair"]) {
    const [first, second] = callsOf(id);
    expect(second).toMatchObject({ attempt: 2, cwd: first.cwd });
    expect(second.prompt).toContain("- Do first (left, notes.txt)");
  }
});

test("a test that a task fixes alone, and not with what landed, goes back to it although it is known to fail", async () => {
  const files = {
    "package.json": GREEN["package.json"],
    "a.js": "export const a = 0;\n",
    "b.js": "export const b = 0;\n",
    "sum.test.js": testFile('import { a } from "./a.js";\nimport { b } from "./b.js";', {
      "is three": ["a + b", 3],
    }),
  };
  const sets = (name, value, rest) => done({ [`${name}.js`]: `export const ${name} = ${value};\n` }, rest);
  const { start } = night(
    { a: [sets("a", 1)], b: [sets("b", 3, { run: untilLanded("a") }), sets("b", 2)] },
    { files, test: TEST, config: { tests: { known: "is three" } } },
  );
  const run = await start("--branch", "night");
  expect(run.events("item.returned")).toMatchObject([{ faults: [{ code: "STILL_FAILING" }] }]);
  expect([run.exitCode, run.task("b").proof.fixed]).toEqual([0, ["sum.test.js > is three"]]);
});

test("a package that one task installs is there for the others, and never reaches the user's files", async () => {
  const installs = done({
    "package.json": '{ "dependencies": { "dep": "1" } }\n',
    "node_modules/dep/index.js": "",
    uses: "",
  });
  const { project, start } = night(
    {
      installs: [installs],
      beside: [done({ "beside.txt": "" }, { run: untilLanded("installs") })],
      later: { after: ["installs"] },
    },
    {
      files: { ".gitignore": "node_modules\n", "package.json": "{}\n" },
      test: "test ! -e uses || test -e node_modules/dep/index.js",
    },
  );
  const run = await start("--branch", "night");
  expect([run.exitCode, run.events("item.returned"), project.exists("node_modules")]).toEqual([0, [], false]);
});

test("a task that never fits fails after three repairs, with its work saved, and --task begins it anew", async () => {
  const stubborn = done({ "notes.txt": "mine\n" }, { run: untilLanded("first") });
  const { project, start, resume, callsOf } = night({
    first: [done({ "notes.txt": "first\n" })],
    stubborn: [stubborn],
  });
  const run = await start("--branch", "night");
  expect([run.exitCode, run.task("stubborn").reason, callsOf("stubborn").length]).toEqual([1, "conflict", 4]);
  expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+mine");

  expect((await resume("--task", "stubborn")).exitCode).toBe(0);
  expect(callsOf("stubborn").at(-1).attempt).toBe(1);
});

test("one task's trouble stops no other, and a person's words land the rest", async () => {
  const skip = {
    "test/tax.test.js": skipping(GREEN["test/tax.test.js"], "rounds half up"),
    "src/tax.js": TAX.replace("round", "floor"),
  };
  const excuse = { block: { testChanges: [{ test: "rounds half up", why: "It rounds down now." }] } };
  const { project, start, resume, landedOn, callsOf } = night(
    {
      look: [done(skip, excuse)],
      ask: [blocked("Which currency?"), done({ "currency.txt": "euro\n" })],
      idle: [done({})],
      narrow: { write: ["docs/**"], turns: [{ write: { "docs/a.md": "a\n" }, answer: "No block." }] },
      next: { after: ["ask"] },
      fine: {},
    },
    { files: GREEN, test: TEST },
  );
  const run = await start("--parallel", "1");

  expect(run).toMatchObject({ exitCode: 3, status: "paused" });
  expect(run.statuses).toEqual({
    look: "look",
    ask: "question",
    idle: "unchanged",
    narrow: "failed",
    next: "waiting",
    fine: "landed",
  });
  expect(run.task("ask").message).toContain("Which currency?");
  expect([run.task("narrow").reason, run.task("next").reason]).toEqual(["facts", "after"]);
  for (const flags of [
    ["--approve"],
    ["--task", "ask", "--approve"],
    ["--task", "fine", "--approve"],
    ["--task", "nobody"],
    ["--task", "look"],
  ]) {
    expect((await project.agent(["resume", ...flags])).exitCode).toBe(2);
  }

  const answered = await resume("--task", "ask", "--answer", "Euros.");
  expect(answered.statuses).toMatchObject({ look: "look", ask: "landed", next: "landed", narrow: "failed" });
  expect(callsOf("ask")[1].prompt).toMatch(/fine\.txt[^]*Euros\./);

  const approved = await resume("--task", "look", "--approve");
  expect(approved).toMatchObject({ exitCode: 1, status: "failed" });
  expect(approved.task("look").proof.findings[0]).toMatchObject({
    code: "SILENCED",
    why: "It rounds down now.",
  });
  expect(landedOn(run.branch)).toEqual(["fine", "ask", "next", "look"]);
  // It was proved on the branch as it was by then, and no settled turn was bought again.
  expect(approved.events("proof.finished").at(-1).to).toBe(approved.events("items.merged").at(-1).to);
  expect(["look", "idle", "narrow"].map((id) => callsOf(id).length)).toEqual([1, 1, 3]);
});
