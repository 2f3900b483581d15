// What a backlog takes from the user's checkout, and what it leaves out, with a scripted worker.
import { expect, test } from "vitest";
import { blocked, done, night } from "./night.ts";

test("an edit that git is told to overlook is neither proved with nor committed", async () => {
  const { project, start } = night(
    { a: [done({}, { run: "echo more | tee -a assumed >> skipped" })] },
    { files: { assumed: "old\n", skipped: "old\n" }, test: "! grep private assumed skipped" },
  );
  project.git("update-index", "--assume-unchanged", "assumed");
  project.git("update-index", "--skip-worktree", "skipped");
  project.write({ assumed: "private\n", skipped: "private\n" });

  expect((await start("--branch", "night")).statuses).toEqual({ a: "landed" });
  expect(project.git("show", "night:assumed", "night:skipped")).toBe("old\nmore\nold\nmore");
});

test("in a subfolder, no commit is proved with uncommitted work from beside it", async () => {
  const { project, args, start, resume } = night(
    { a: [blocked("Why?"), done({ "a.txt": "a\n" })] },
    { files: { "app/README.md": "# Shop\n", "lib/rate.txt": "old\n" }, test: "grep old ../lib/rate.txt" },
  );
  const inApp = ["--workspace", "app"];
  project.write({ "lib/rate.txt": "new\n", "app/draft.js": "" });
  expect(await project.agent([...args, ...inApp])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("lib/rate.txt"),
  });

  project.git("restore", "lib");
  expect((await start(...inApp)).statuses).toEqual({ a: "question" });
  project.write({ "lib/rate.txt": "new\n" });
  project.commit("Mine");
  expect(await resume(...inApp, "--answer", "Because.")).toMatchObject({
    exitCode: 3,
    reason: "branch",
    message: expect.stringContaining("lib/rate.txt"),
  });
  project.git("reset", "--quiet", "--hard", "HEAD~");
  expect((await resume(...inApp)).statuses).toEqual({ a: "landed" });
});

test("the start names the work that is left out, and a test command that fails already", async () => {
  const { project, start } = night({ a: {} }, { test: "test -e a.txt" });
  project.write({ "notes.txt": "mine\n" });
  const run = await start();
  expect(run.stderr).toContain("notes.txt");
  expect(run.events("notice")).toMatchObject([{ code: "FAILING_ALREADY" }]);
});

test("a task gets the files that a sparse checkout lacks, and no untracked repository", async () => {
  const { project, start } = night(
    { a: [done({}, { run: "mkdir -p far; echo more >> far/kept" })] },
    { files: { "near/a": "", "far/kept": "old\n" }, test: "grep old far/kept && test ! -e clone/mine.js" },
  );
  project.git("sparse-checkout", "set", "near");
  project.write({ "clone/mine.js": "" });
  project.git("init", "--quiet", "clone");

  expect((await start("--branch", "night")).statuses).toEqual({ a: "landed" });
  expect(project.git("diff", "--name-only", "main", "night")).toBe("far/kept");
  expect(project.git("show", "night:far/kept")).toBe("old\nmore");
});

test("no commit is proved with uncommitted work in a submodule", async () => {
  const { project, args, start } = night({ a: {} }, { test: "test -e shared/README.md" });
  project.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "./", "shared");
  project.commit("Add a submodule");
  project.write({ "shared/notes.txt": "mine\n" });
  expect(await project.agent(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("shared") });

  project.git("-C", "shared", "restore", ".");
  expect((await start()).statuses).toEqual({ a: "landed" });
});
