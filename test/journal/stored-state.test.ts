// A state folder that the first release wrote must be listed, shown, resumed and undone by every later one.
// Never regenerate the fixture. The workers are scripted.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";
import { stored, storedProject } from "../support/stored-state.ts";

const RUNS = {
  finished: "b4178a06",
  approval: "2105147e",
  interrupted: "09ea3a47",
  rejected: "26ec43b8",
  conversation: "capitals",
  isolated: "5a19c596",
};

/** Every workspace before its run. notes.txt is in no commit. */
const START = {
  "a.txt": "one\ntwo\nthree\nfour\nfive\n",
  "keep.txt": "keep\n",
  "notes.txt": "uncommitted\n",
  "old.txt": "old\n",
};
const CAPITALS = { ...START, "a.txt": "ONE\ntwo\nthree\nfour\nfive\n" };
const DRAFT = { ...CAPITALS, "first.txt": "draft\n" };
const HALF = { ...CAPITALS, "half.txt": "half\n" };
const FINISHED = {
  "a.txt": CAPITALS["a.txt"],
  "keep.txt": "keep\n",
  "new.txt": "new\n",
  "notes.txt": "rewritten\n",
};

const ACCEPTED = { exitCode: 0, status: "accepted" };
const UNDONE = { exitCode: 0, status: "undone" };

/** A turn that can only be done where the stored work is. */
const copying = (from, to) => ({ run: `cp ${from} ${to}`, answer: block([fact("a.txt", 1, "ONE")]) });

const filesOf = (project) =>
  Object.fromEntries(
    readdirSync(project.root)
      .filter((name) => name !== ".git")
      .map((name) => [name, project.read(name)]),
  );

async function printed(project, ...args) {
  const { exitCode, stdout, stderr } = await project.agent(args, { stripFinalNewline: false });
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

/** The files that the output of `diff` makes of START. */
async function patched(project, ...args) {
  const input = await printed(project, "diff", ...args);
  const copy = createProject(START, { git: false });
  expect(await copy.exec("git", ["apply"], { input })).toMatchObject({ exitCode: 0 });
  return filesOf(copy);
}

test.for([
  { name: "finished", status: "accepted", reason: null, flags: [], work: FINISHED },
  { name: "approval", status: "paused", reason: "approval", flags: [], work: DRAFT },
  { name: "interrupted", status: "interrupted", reason: null, flags: [], work: HALF },
  { name: "rejected", status: "failed", reason: "checks", flags: ["--rejected"], work: HALF },
  { name: "conversation", status: "accepted", reason: null, flags: [], work: CAPITALS },
  { name: "isolated", status: "paused", reason: "approval", flags: [], work: DRAFT },
])("$name is listed, and has its log, its report and its patch", async (row) => {
  const { name, status, reason, flags, work } = row;
  const [project, run] = [storedProject(name), RUNS[name]];
  const before = filesOf(project);
  const [runs, log, timeline, report, files] = await Promise.all([
    printed(project, "runs", "--json"),
    printed(project, "logs", run, "--json"),
    printed(project, "logs", run),
    printed(project, "report", run, "--json"),
    patched(project, run, ...flags),
  ]);

  expect(JSON.parse(runs)).toMatchObject([{ run, workflow: name, status, reason }]);
  expect(JSON.parse(report)).toMatchObject({ run, status, reason });
  expect(timeline).toContain("scripted");
  const types = (lines) =>
    lines
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).type);
  expect(types(log)).toEqual(types(readFileSync(join(stored, "state/runs", run, "journal.jsonl"), "utf8")));
  expect([files, filesOf(project)]).toEqual([work, before]);
});

test("stats counts the jobs of every run", async () => {
  expect(JSON.parse(await printed(storedProject("finished"), "stats", "--all", "--json"))).toMatchObject({
    runs: 6,
    problems: [],
    by: { executor: [{ name: "scripted", jobs: 5, accepted: 4, claims: 5, checks: 2, failedChecks: 1 }] },
  });
});

describe("a finished run", () => {
  test("gives the receipt that it gave then, which passes until the quoted line changes", async () => {
    const [project, receipt] = [storedProject("finished"), join(stored, "receipt.json")];
    expect(JSON.parse(await printed(project, "report", "--format", "json"))).toMatchObject(
      JSON.parse(readFileSync(receipt, "utf8")),
    );
    expect((await project.verify([receipt])).exitCode).toBe(0);
    project.write({ "a.txt": START["a.txt"] });
    expect((await project.verify([receipt])).exitCode).toBe(1);
  });

  test("is undone, and a later edit of the same file stays", async () => {
    const project = storedProject("finished");
    project.write({ "a.txt": `${FINISHED["a.txt"]}mine\n` });
    expect(await runJson(project, ["undo"])).toMatchObject(UNDONE);
    expect(filesOf(project)).toEqual({ ...START, "a.txt": `${START["a.txt"]}mine\n` });
  });
});

describe("a run that waits for approval", () => {
  test("goes on to the next job when approved, and undo takes back both jobs", async () => {
    const project = storedProject("approval");
    const worker = scriptedWorker(project, { second: copying("first.txt", "second.txt") });
    expect(await runJson(project, ["resume", "--approve"])).toMatchObject(ACCEPTED);
    expect([worker.keys(), filesOf(project)]).toEqual([["second"], { ...DRAFT, "second.txt": "draft\n" }]);

    expect(await runJson(project, ["undo"])).toMatchObject(UNDONE);
    expect(filesOf(project)).toEqual(START);
  });

  test("gives the worker another turn on its work when rejected", async () => {
    const project = storedProject("approval");
    const worker = scriptedWorker(project, {
      first: copying("first.txt", "more.txt"),
      second: copying("more.txt", "second.txt"),
    });
    expect(await runJson(project, ["resume", "--reject", "Add more.txt."])).toMatchObject({
      exitCode: 3,
      reason: "approval",
    });
    expect(worker.calls()).toMatchObject([
      { key: "first", prompt: expect.stringContaining("Add more.txt.") },
    ]);

    expect(await runJson(project, ["resume", "--approve"])).toMatchObject(ACCEPTED);
    expect(filesOf(project)).toEqual({ ...DRAFT, "more.txt": "draft\n", "second.txt": "draft\n" });
  });
});

test.for(["interrupted", "rejected"])(
  "%s work is finished by resume, and is part of the job's result",
  async (name) => {
    const project = storedProject(name);
    scriptedWorker(project, { edit: copying("half.txt", "rest.txt") });
    const run = await runJson(project, ["resume"]);
    expect(run, run.stderr).toMatchObject({ ...ACCEPTED, run: RUNS[name] });
    expect(run.phase("edit").changed).toEqual(["a.txt", "half.txt", "rest.txt"]);
    expect(filesOf(project)).toEqual({ ...HALF, "rest.txt": "half\n" });

    expect(await runJson(project, ["undo"])).toMatchObject(UNDONE);
    expect(filesOf(project)).toEqual(START);
  },
);

test.for([
  { name: "approval", left: DRAFT },
  { name: "interrupted", left: HALF },
  { name: "conversation", left: CAPITALS },
])("undo takes out what $name left in the files", async ({ name, left }) => {
  const project = storedProject(name);
  expect(filesOf(project)).toEqual(left);
  expect(await runJson(project, ["undo", RUNS[name]])).toMatchObject(UNDONE);
  expect(filesOf(project)).toEqual(START);
});

test("a conversation goes on with its history, and undo takes back both turns", async () => {
  const project = storedProject("conversation");
  const worker = scriptedWorker(project, { "turn#2": copying("a.txt", "b.txt") });
  expect(await runJson(project, ["--session", RUNS.conversation, "-p", "Copy it."])).toMatchObject({
    ...ACCEPTED,
    changed: ["b.txt"],
  });
  expect(worker.calls()[0].prompt).toMatch(
    /Put the first line of a\.txt in capitals\..*The first line is in capitals\..*Copy it\./s,
  );
  expect(filesOf(project)).toEqual({ ...CAPITALS, "b.txt": CAPITALS["a.txt"] });

  expect(await runJson(project, ["undo", RUNS.conversation])).toMatchObject(UNDONE);
  expect(filesOf(project)).toEqual(START);
});

test("a paused --isolate run goes on to make its branch, and leaves the files alone", async () => {
  const project = storedProject("isolated");
  scriptedWorker(project, { second: copying("first.txt", "second.txt") });
  const branch = `harness/${RUNS.isolated}`;
  expect(await runJson(project, ["resume", "--approve"])).toMatchObject({ ...ACCEPTED, branch });
  expect(filesOf(project)).toEqual(START);

  project.git("checkout", "--quiet", "--force", branch);
  expect(filesOf(project)).toEqual({ ...DRAFT, "second.txt": "draft\n" });
});
