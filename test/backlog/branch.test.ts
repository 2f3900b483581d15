// A backlog's start and its branch, with a scripted worker.
import { expect, test } from "vitest";
import { runJson } from "../support/scripted.ts";
import { blocked, done, night } from "./night.ts";

test("what would spoil the night is refused before any worker is paid", async () => {
  const { project, worker, args, start } = night({ a: {} }, { test: "" });
  const refusals = [
    [[], "--test"],
    [["--test", " "], "empty"],
    [["--test", "true", "--branch", "main"], "checked out"],
    [["--test", "true", "--branch", "a..b"], "a..b"],
    [["--test", "true", "--branch", "main/night"], "main/night"],
    [["--test", "true", "--workflow", "nothing"], "nothing"],
    [["--test", "true", "-i", "rounds=2"], "rounds"],
    [["--test", "true", "--executor", "scripted,nobody"], "nobody"],
  ];
  for (const [flags, named] of refusals) {
    expect(await project.agent(args.concat(flags))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(named),
    });
  }
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");

  expect(await start("--test", "no-such-runner")).toMatchObject({
    exitCode: 1,
    reason: "command",
    statuses: { a: "waiting" },
  });
  expect(worker.calls()).toEqual([]);
});

test("the same --branch skips the tasks that its trailers name, in a dry run too, and none lands twice", async () => {
  const { project, worker, script, args, start, landedOn } = night({
    a: {},
    b: [blocked("Why?")],
    c: { after: ["a", "b"] },
  });
  // An older list used the id too.
  project.commit("Something else\n\nHarness-Task: c");
  const first = await start("--branch", "night");
  expect(first.statuses).toEqual({ a: "landed", b: "question", c: "waiting" });

  const plan = await runJson(project, [...args, "--branch", "night", "--dry-run"]);
  expect(plan.phases.map(({ key }) => key)).toEqual(["tasks", "tasks#2/task", "tasks#3/task"]);

  worker.rescript({ ...script, "tasks#2/task": done({ "b.txt": "b\n" }) });
  const second = await start("--branch", "night");
  expect(second).toMatchObject({ exitCode: 0, tasks: [{ commit: first.task("a").commit }, {}, {}] });

  const resumed = await runJson(project, ["resume", first.run]);
  expect(resumed.tasks.map(({ commit }) => commit)).toEqual(second.tasks.map(({ commit }) => commit));
  expect([resumed.exitCode, landedOn("main..night"), worker.calls().length]).toEqual([0, ["a", "b", "c"], 4]);
});

test("a branch that is checked out or rewritten is left alone, and one that grew is built on", async () => {
  const { project, start, resume, landedOn } = night({
    a: {},
    b: [blocked("Why?"), done({ "b.txt": "b\n" })],
  });
  const { commit } = (await start("--branch", "night")).task("a");

  project.git("switch", "--quiet", "night");
  expect(await resume("--answer", "Because.")).toMatchObject({
    exitCode: 3,
    reason: "branch",
    statuses: { b: "waiting" },
  });
  project.write({ "mine.txt": "mine\n" });
  project.commit("Mine");
  const mine = project.git("rev-parse", "HEAD");
  project.git("switch", "--quiet", "main");

  project.git("branch", "--force", "night", "main");
  expect(await resume()).toMatchObject({
    exitCode: 3,
    reason: "branch",
    message: expect.stringContaining(commit.slice(0, 8)),
  });
  expect(project.git("rev-parse", "night")).toBe(project.git("rev-parse", "main"));

  project.git("branch", "--force", "night", mine);
  expect((await resume()).exitCode).toBe(0);
  expect([project.git("rev-parse", "night~"), landedOn("night")]).toEqual([mine, ["a", "b"]]);
  expect(project.git("diff", "--name-only", "night~", "night")).toBe("b.txt");
});

test("a commit that reaches the branch while a task is proved is kept, and the task is proved on top of it", async () => {
  const push = `git -C "$HOME/../project" update-ref refs/heads/night refs/heads/mine`;
  const { project, start } = night(
    { a: [done({ left: "" }, { run: push }), done({ left: null, "a.txt": "" })] },
    { config: { sandbox: false } },
  );
  project.git("switch", "--quiet", "--create", "mine");
  project.write({ right: "" });
  project.commit("Mine");
  project.git("switch", "--quiet", "main");
  const run = await start("--branch", "night");

  expect(run.events("item.returned")).toMatchObject([{ faults: [{ code: "BROKEN" }] }]);
  expect([run.exitCode, project.git("rev-parse", "night~")]).toEqual([0, project.git("rev-parse", "mine")]);
});

test("no task may edit the list", async () => {
  const { project, worker } = night(
    { a: [done({ "TODO.md": "- [x] Do a\n", "a.txt": "" }), done({})] },
    { files: { "TODO.md": "- Do a\n" } },
  );
  const run = await runJson(project, ["backlog", "TODO.md", "--test", "true"]);
  expect([project.git("diff", "--name-only", "main", run.branch), worker.calls().length]).toEqual([
    "a.txt",
    2,
  ]);
});

test("nothing lands on a branch in the middle of a rebase, whose abort would drop it", async () => {
  const { project, args, start, resume, landedOn } = night({
    a: {},
    b: [blocked("Why?"), done({ "b.txt": "b\n" })],
  });
  await start("--branch", "night");
  const other = `${project.scratch}/other`;
  project.git("worktree", "add", "--quiet", other, "night");
  project.git("-C", other, "-c", "sequence.editor=echo break >", "rebase", "--quiet", "-i", "main");

  expect(await project.agent([...args, "--branch", "night"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(other),
  });
  expect(await resume("--answer", "Because.")).toMatchObject({
    reason: "branch",
    statuses: { b: "waiting" },
  });
  project.git("-C", other, "rebase", "--abort");
  project.git("worktree", "remove", other);
  expect([(await resume()).exitCode, landedOn("night")]).toEqual([0, ["a", "b"]]);
});

test("a merged task is skipped although its subject could not be its very title", async () => {
  const { project, worker, start } = night({ a: { title: "Harness-Run: show it" } });
  await start("--branch", "night");
  project.git("merge", "--quiet", "night");
  expect([(await start("--branch", "night")).statuses, worker.calls().length]).toEqual([{ a: "landed" }, 1]);
});

test("a commit that reaches the branch just as the run moves it is not overwritten", async () => {
  const { project, start } = night({ a: {} });
  project.git("switch", "--quiet", "--create", "mine");
  project.commit("Mine");
  project.git("switch", "--quiet", "main");
  // The run writes its commit, and then moves the branch. This git moves it first.
  const git = (await project.exec("sh", ["-c", "command -v git"])).stdout;
  const race = `case "$*" in *commit-tree*) ${git} -C "$HOME/../project" branch --force night mine;; esac`;
  project.write({ "../bin/git": `#!/bin/sh\n${race}\nexec ${git} "$@"\n` });
  await project.exec("chmod", ["+x", "../bin/git"]);

  expect(await start("--branch", "night")).toMatchObject({ status: "paused", reason: "branch" });
  expect(project.git("rev-parse", "night")).toBe(project.git("rev-parse", "mine"));
});
