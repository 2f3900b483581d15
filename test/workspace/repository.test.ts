import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createBranch } from "../../src/workspace/repository/branch.ts";
import { commitPaths } from "../../src/workspace/repository/commit.ts";
import { createProject } from "../support/project.ts";
import { openWorkspace } from "./open.ts";

/** Snapshots the project, writes `files` as a run would, and gives a function that commits them. */
async function afterRun(project, files, folder = "") {
  const workspace = await openWorkspace(project, join(project.root, folder));
  const before = await workspace.snapshot();
  project.write(files);
  const paths = (await workspace.changes(before, await workspace.rescan(before))).map(({ path }) => path);
  return () => commitPaths(workspace, { paths, before, message: "# Fix it" });
}

test("line-ending filters make no file dirty, and are applied to the commit", async () => {
  const project = createProject({ ".gitattributes": "* text=auto\n", "sub/a": "1\r\n" });
  const commit = await afterRun(project, { "sub/a": "2\r\n" }, "sub");
  expect(await commit()).toEqual({ commit: project.git("rev-parse", "HEAD") });
  expect(project.git("cat-file", "-s", "HEAD:sub/a")).toBe("2");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("work that is only staged counts as the user's", async () => {
  const project = createProject({ a: "1" });
  project.write({ a: "staged" });
  project.git("add", "a");
  project.write({ a: "1" });
  expect(await (await afterRun(project, { a: "2" }))()).toEqual({ dirty: ["a"] });
});

test("the first commit of a repository, without what git ignores", async () => {
  const project = createProject({ ".gitignore": ".harness-kit\n" }, { git: false });
  project.git("init");
  await (
    await afterRun(project, { a: "1", ".harness-kit/memory/note.md": "" })
  )();
  expect(project.git("show", "--name-only", "--format=%s")).toBe("# Fix it\n\na");
  expect(project.git("status", "--porcelain")).toBe("?? .gitignore");
});

test("a call that was killed after its commit is finished by the next", async () => {
  const project = createProject({ a: "1" });
  const commit = await afterRun(project, { a: "2" });
  const first = await commit();
  project.git("read-tree", "HEAD~");
  expect(await commit()).toEqual(first);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("what a worker staged is committed, and what it committed is not committed again", async () => {
  const project = createProject({ a: "1" });
  const staged = await afterRun(project, { a: "2" });
  project.git("add", "a");
  expect(await staged()).toEqual({ commit: project.git("rev-parse", "HEAD") });
  const committed = await afterRun(project, { a: "3" });
  project.commit();
  expect(await committed()).toEqual({ commit: undefined });
});

test("a hook's refusal, a merge in progress and a submodule each name the cause and change nothing", async () => {
  const project = createProject({ a: "1" });
  const head = project.git("rev-parse", "HEAD");
  const commit = await afterRun(project, { a: "2", b: "" });
  project.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho no thanks; exit 1\n" });
  chmodSync(join(project.root, ".git/hooks/pre-commit"), 0o755);
  expect(await commit()).toEqual({ error: "git commit failed: no thanks" });
  project.write({ ".git/MERGE_HEAD": head });
  expect((await commit()).error).toMatch(/merge is in progress/);
  rmSync(join(project.root, ".git/MERGE_HEAD"));
  expect(project.git("status", "--porcelain")).toBe(" M a\n?? b");
  project.git("init", "nested");
  expect((await (await afterRun(project, { "nested/c": "" }))()).error).toMatch(/submodule.*nested\/c/);
  expect(project.git("rev-parse", "HEAD")).toBe(head);
});

test("a branch keeps what a sparse checkout leaves out, and overwrites no other branch", async () => {
  const project = createProject({
    ".gitattributes": "* text=auto\n",
    "in/a": "1\r\n",
    "in/b": "",
    "out/c": "",
  });
  project.git("sparse-checkout", "set", "in");
  const workspace = await openWorkspace(project);
  const base = await workspace.snapshot();
  rmSync(join(project.root, "in/b"));
  const commits = [{ tree: await workspace.snapshot(), message: "Delete b" }];
  for (const _ of ["first", "repeated"]) {
    expect(await createBranch(workspace, { name: "result", run: "r", base, commits })).toEqual({
      branch: "result",
    });
  }
  expect(project.git("log", "--name-status", "--format=%s", "main..result")).toBe("Delete b\n\nD\tin/b");
  expect((await createBranch(workspace, { name: "main", run: "r", base, commits })).error).toMatch(
    /exists already/,
  );
});

test("a repository that uses SHA-256 works too", async () => {
  const project = createProject({ a: "1", b: "1" }, { git: false });
  project.git("init", "--object-format=sha256");
  project.commit();
  await (
    await afterRun(project, { a: "2" })
  )();
  expect(project.git("show", "HEAD:a")).toBe("2");
  expect(project.git("status", "--porcelain")).toBe("");
});
