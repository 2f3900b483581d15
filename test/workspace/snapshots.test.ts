import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Retention } from "../../src/workspace/store/retention.ts";
import { createProject } from "../support/project.ts";
import { describeDisk, manyFiles, openWorkspace } from "./open.ts";

describe.each([
  ["a few files", {}],
  ["many files", manyFiles],
])("with %s", (_, filler) => {
  const create = (files, options) => createProject({ ...filler, ...files }, options);

  /** Gives what a scan sees of `work`, having checked that undoing it brings back every byte. */
  async function seen(project, work, root = project.root) {
    const workspace = await openWorkspace(project, root);
    const disk = describeDisk(project.root);
    const before = await workspace.snapshot();
    await work();
    const after = await workspace.rescan(before);
    await workspace.checkout(after, before);
    await workspace.checkout(after, before);
    expect(describeDisk(project.root)).toEqual(disk);
    expect(await workspace.snapshot()).toBe(before);
    return (await workspace.changes(before, after)).map(({ kind, path }) => `${kind} ${path}`);
  }

  test("a clean repository's snapshot is the tree of its HEAD", async () => {
    const project = create({ "a.b": "1", "a/b": "2", a0: "3", "é/ü": "4" });
    expect(await (await openWorkspace(project)).snapshot()).toBe(project.git("rev-parse", "HEAD^{tree}"));
  });

  test.each([true, false])("edits, additions, deletions, modes and links (git: %s)", async (git) => {
    const project = create({ edit: "a", gone: "b", mode: "c", secret: "d", "old/name": "e" }, { git });
    chmodSync(join(project.root, "secret"), 0o600);
    const changes = await seen(project, () => {
      project.write({ edit: "b", "new/deep/file": "x", secret: "e" });
      rmSync(join(project.root, "gone"));
      chmodSync(join(project.root, "mode"), 0o755);
      symlinkSync("edit", join(project.root, "link"));
      renameSync(join(project.root, "old"), join(project.root, "moved"));
    });
    expect(changes).toEqual([
      "modified edit",
      "deleted gone",
      "added link",
      "modified mode",
      "added moved/name",
      "added new/deep/file",
      "deleted old/name",
      "modified secret",
    ]);
    expect(project.exists("new")).toBe(false);
  });

  test("files, folders and links that take each other's places, with no write through a link", async () => {
    const project = create({ file: "1", "folder/a": "2", "linked/a": "3" });
    const outside = join(project.scratch, "outside");
    const changes = await seen(project, () => {
      for (const path of ["file", "folder"]) rmSync(join(project.root, path), { recursive: true });
      project.write({ "file/a": "4", folder: "5" });
      renameSync(join(project.root, "linked"), outside);
      writeFileSync(join(outside, "a"), "theirs");
      symlinkSync(outside, join(project.root, "linked"));
    });
    expect(changes).toHaveLength(6);
    expect(readFileSync(join(outside, "a"), "utf8")).toBe("theirs");
  });

  test("odd names, and one that is not UTF-8", async () => {
    const names = ["-rf", ":(glob)*", 'a "b"\n\tc', "back\\slash", "[id]/한글 .txt", "git~1", " "];
    const project = create(Object.fromEntries(names.map((name) => [name, "old"]).slice(0, 3)));
    const latin1 = Buffer.concat([Buffer.from(`${project.root}/caf`), Buffer.of(0xe9)]);
    writeFileSync(latin1, "old");
    project.write(Object.fromEntries(names.map((name) => [name, "old"])));
    const changes = await seen(project, () => {
      project.write(Object.fromEntries(names.map((name) => [name, "new"])));
      writeFileSync(latin1, "new");
    });
    expect(changes).toEqual([...names, "caf\udce9"].sort().map((name) => `modified ${name}`));
  });

  test("an edit that keeps the size and the date", async () => {
    const project = create({ a: "one" });
    const backdate = () => utimesSync(join(project.root, "a"), 1e9, 1e9);
    backdate();
    const changes = await seen(project, () => {
      project.write({ a: "two" });
      backdate();
    });
    expect(changes).toEqual(["modified a"]);
  });

  test("files that the user's index is told not to look at", async () => {
    const project = create({ a: "1", b: "2" });
    project.git("update-index", "--assume-unchanged", "a");
    project.git("update-index", "--skip-worktree", "b");
    project.write({ a: "mine", b: "mine too" });
    expect(await seen(project, () => project.write({ a: "3", b: "4" }))).toEqual([
      "modified a",
      "modified b",
    ]);
  });

  test("line-ending and content filters alter no byte", async () => {
    const project = create({ ".gitattributes": "*.txt text=auto\n*.up filter=upper\n*.id ident\n" });
    project.git("config", "core.autocrlf", "true");
    project.git("config", "filter.upper.clean", "tr a-z A-Z");
    project.write({ "crlf.txt": "a\r\nb\n", "lf.txt": "a\n", "x.up": "lower\n", "x.id": "$Id$\n" });
    project.commit();
    const work = () =>
      project.write({ "crlf.txt": "a\nb\n", "lf.txt": "a\r\n", "x.up": "LOWER\n", "x.id": "" });
    expect(await seen(project, work)).toHaveLength(4);
  });

  test("every source of ignore rules counts, and tracked files count whatever the rules say", async () => {
    const project = create({ "dist/kept.js": "1", "node_modules/vendored.js": "2", "pkg/a": "" });
    project.write({
      ".gitignore": "dist/\r\n.harness-kit\n*.log\n",
      "pkg/.gitignore": "\ufeff/top\nany\n!keep.log\nsub/x\n",
      "cache/.gitignore": "*\n",
      ".git/info/exclude": "mine\n",
      "../home/.config/git/ignore": "global\n",
    });
    const workspace = await openWorkspace(project);
    const before = await workspace.snapshot();
    const watched = [".harness-kit/config.yaml", "any", "dist/kept.js", "node_modules/vendored.js"];
    watched.push("pkg/deep/sub/x", "pkg/deep/top", "pkg/keep.log");
    const unwatched = [
      "dist/new.js",
      "a.log",
      "pkg/top",
      "pkg/deep/any",
      "pkg/sub/x",
      "cache/x",
      "mine",
      "global",
    ];
    unwatched.push("node_modules/new.js", "pkg/.venv/x", "pkg/__pycache__/x");
    project.write(Object.fromEntries([...watched, ...unwatched].map((path) => [path, "changed"])));
    const changes = await workspace.changes(before, await workspace.rescan(before));
    expect(changes.map(({ path }) => path)).toEqual(watched);
  });

  test("editing ignore files hides nothing and exposes nothing, in a later process too", async () => {
    const project = create({ ".gitignore": ".env\nforced\n", ".env": "KEY=1", forced: "1" });
    project.git("add", "--force", "forced");
    const before = await (await openWorkspace(project)).snapshot();
    project.git("rm", "--cached", "forced");
    project.write({ ".gitignore": "a\nforced\n", ".git/info/exclude": "b\n", "c/.gitignore": "*\n" });
    project.write({ a: "", b: "", "c/d": "", forced: "2" });
    const later = await openWorkspace(project);
    const changes = await later.changes(before, await later.rescan(before));
    expect(changes.map(({ path }) => path)).toEqual([
      ".gitignore",
      "a",
      "b",
      "c/.gitignore",
      "c/d",
      "forced",
    ]);
    expect((await later.paths(await later.snapshot())).filter((path) => !(path in filler))).toEqual([
      ".env",
      ".gitignore",
    ]);
  });

  test("submodules, and nested repositories with no commit", async () => {
    const library = createProject({ "lib.js": "1", ".gitignore": "out\n" });
    const project = create({ ".gitignore": "*.js\n" });
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor/lib");
    project.commit();
    project.git("init", "nested");
    project.write({ "nested/a": "1", "vendor/lib/out": "" });
    const changes = await seen(project, () => {
      project.git("init", "fresh");
      project.write({ "vendor/lib/lib.js": "2", "vendor/lib/new.js": "", "nested/a": "2", "fresh/a": "" });
    });
    expect(changes).toEqual([
      "added fresh/a",
      "modified nested/a",
      "modified vendor/lib/lib.js",
      "added vendor/lib/new.js",
    ]);
  });

  test("a subfolder goes by the rules above it, and sees nothing beside it", async () => {
    const inside = Object.entries(filler).map(([path, text]) => [`a [b]/${path}`, text]);
    const project = createProject({ ...Object.fromEntries(inside), ".gitignore": "*.log\n", "a [b]/x": "1" });
    const workspace = await openWorkspace(project, join(project.root, "a [b]"));
    const before = await workspace.snapshot();
    project.write({ "a [b]/x": "2", "a [b]/y.log": "", "a [b]/node_modules/z": "", beside: "" });
    expect(await workspace.changes(before, await workspace.rescan(before))).toEqual([
      { path: "x", kind: "modified" },
    ]);
  });

  test("a folder that its repository ignores is watched like any other", async () => {
    const project = create({ ".gitignore": "tmp\n", "tmp/a": "1" });
    const changes = await seen(project, () => project.write({ "tmp/a": "2" }), join(project.root, "tmp"));
    expect(changes).toEqual(["modified a"]);
  });

  test("a linked worktree in the middle of a merge, whose index is never written", async () => {
    const project = create({ a: "base\n" });
    project.git("worktree", "add", "linked");
    project.write({ a: "ours\n", "linked/a": "theirs\n" });
    for (const folder of [".", "linked"]) project.git("-C", folder, "commit", "-am", "diverge");
    expect((await project.exec("git", ["-C", "linked", "merge", "main"])).exitCode).toBe(1);
    const index = () => lstatSync(join(project.root, ".git/worktrees/linked/index")).ctimeMs;
    const written = index();
    const changes = await seen(
      project,
      () => project.write({ "linked/a": "" }),
      join(project.root, "linked"),
    );
    expect(changes).toEqual(["modified a"]);
    expect(index()).toBe(written);
  });

  test("a state folder inside the workspace is not watched", async () => {
    const project = create({ a: "1" });
    project.env.HARNESS_HOME = join(project.root, "state");
    const workspace = await openWorkspace(project);
    const before = await workspace.snapshot();
    project.commit();
    expect(await workspace.snapshot()).toBe(before);
  });

  test("an ignored file that is in the way is saved, not lost", async () => {
    const project = create({ ".gitignore": "*.log\n", a: "1" });
    const workspace = await openWorkspace(project);
    const before = await workspace.snapshot();
    rmSync(join(project.root, "a"));
    mkdirSync(join(project.root, "a"));
    project.write({ "a/notes.log": "precious" });
    const moved = [];
    await workspace.checkout(await workspace.rescan(before), before, (...told) => moved.push(told));
    expect([moved.map(([path]) => path), project.read("a")]).toEqual([["a"], "1"]);
    expect(readFileSync(join(moved[0][1], "a/notes.log"), "utf8")).toBe("precious");
  });

  test("a pipe where a file was does not stop a restore halfway", async () => {
    const project = create({ a: "1", b: "2", c: "3" });
    const workspace = await openWorkspace(project);
    const before = await workspace.snapshot();
    const damage = "rm a b; mkfifo a; mkdir b; mkfifo b/pipe; echo changed > c";
    execFileSync("sh", ["-c", damage], { cwd: project.root });
    await workspace.checkout(await workspace.rescan(before), before);
    expect(["a", "b", "c"].map(project.read)).toEqual(["1", "2", "3"]);
  });

  test("a kept run outlives the user's history, and is freed when it is forgotten", async () => {
    const project = create({ a: "original\n", b: "other\n" });
    const workspace = await openWorkspace(project);
    const before = await workspace.snapshot();
    project.write({ a: "changed\n" });
    const after = await workspace.rescan(before);
    await workspace.keep("run", [before, after]);
    await workspace.sweep();

    project.git("rm", "--cached", "b");
    project.git("commit", "--amend", "-am", "rewritten");
    project.git("reflog", "expire", "--expire=now", "--all");
    project.git("gc", "--prune=now");
    const now = await workspace.snapshot();
    rmSync(join(project.root, "b"));
    await workspace.checkout(await workspace.rescan(now), before);
    expect([project.read("a"), project.read("b")]).toEqual(["original\n", "other\n"]);

    new Retention(workspace.store).forgetAllBut([]);
    await workspace.sweep();
    const count = execFileSync("git", ["--git-dir", workspace.store.folder, "count-objects"], {
      encoding: "utf8",
    });
    expect(count).toMatch(/^0 objects/);
    expect(await workspace.snapshot()).toBe(before);
  });

  test("committed files are borrowed and not copied", async () => {
    const project = create({ a: "1" });
    project.write({ b: "2" });
    const workspace = await openWorkspace(project);
    const { store } = workspace;
    await store.reader(["rev-list", "--objects", await workspace.snapshot()]);
    const kinds = await store.git([
      "cat-file",
      "--batch-all-objects",
      "--batch-check=%(objecttype) %(objectsize)",
    ]);
    expect(kinds.toString().match(/^blob [1-9].*/gm)).toEqual(["blob 1"]);
  });
});
