// The scope check as a user meets it: through the binary, with a scripted worker.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { describeDisk, manyFiles } from "./open.ts";

const FILES = { "README.md": "Read me\n", "src/a.js": "one\n", "test/a.test.js": "assert(a === 2)\n" };
const answer = block([fact("README.md", 1, "Read me")]);

function dispatch(project, run, ...flags) {
  scriptedWorker(project, { "*": { run, answer } });
  return runJson(project, ["dispatch", "Work", "--write", "src", "--retries", "0", ...flags]);
}

describe.each([
  ["in a copy", []],
  ["in place", ["--in-place"]],
])("a change out of scope is named and undone %s", (_where, flags) => {
  test.each([
    ["an edit", "echo x >> test/a.test.js", "test/a.test.js"],
    ["a deletion", "rm -r test", "test/a.test.js"],
    ["an addition", "mkdir -p new/deep; touch new/deep/.hidden", "new/deep/.hidden"],
    ["a rename into scope", "mv test/a.test.js src", "test/a.test.js"],
    ["a rename out of scope", "mv src/a.js lib.js", "lib.js"],
    ["one in a folder that it left read-only", "mkdir out; touch out/a; chmod 500 out", "out/a"],
    ["a mode", "chmod +x README.md", "README.md"],
    ["a link in place of a folder", "mv test src/test; ln -s src/test test", "test/a.test.js"],
    [
      "a write through a link in scope",
      "ln -s ../test src/link; echo x > src/link/a.test.js",
      "test/a.test.js",
    ],
    ["one that is committed", "echo x > test/a.test.js; git commit -qam mine", "test/a.test.js"],
    ["one that a new ignore file hides", "echo '*' > test/.gitignore; touch test/skip", "test/skip"],
    ["one that info/exclude hides", "echo skip >> .git/info/exclude; touch skip", "skip"],
    [
      "one that the index hides",
      "git update-index --skip-worktree README.md; echo >> README.md",
      "README.md",
    ],
    ["the harness's settings, though ignored", "mkdir .harness-kit; touch .harness-kit/x", ".harness-kit/x"],
  ])("%s", async (_, run, path) => {
    const project = createProject({ ...FILES, ...manyFiles, ".gitignore": ".harness-kit\n" });
    const disk = describeDisk(project.root);
    const result = await dispatch(project, run, ...flags);
    expect(result).toMatchObject({ exitCode: 1, reason: "scope" });
    expect(result.events("attempt.answered")[0].strayed).toContain(path);
    expect(describeDisk(project.root)).toEqual(disk);
  });
});

test("ignored files, caches, staging and commits are no breach, and commits are reported", async () => {
  const project = createProject({ ...FILES, ".gitignore": "*.log\n" });
  const run = `touch a.log; mkdir node_modules .pytest_cache; touch node_modules/x .pytest_cache/x
    git rm -q --cached test/a.test.js; echo two > src/a.js; git add src; git commit -qm Mine`;
  const result = await dispatch(project, run, "--in-place");
  expect(result.phases[0]).toMatchObject({ status: "accepted", changed: ["src/a.js"] });
  expect(result.stderr).toMatch(/made 1 commit: \w{8} "Mine"/);
});

test("a worker that un-ignores .env gets it neither deleted nor saved", async () => {
  const project = createProject({ ...FILES, ".gitignore": ".env\n", ".env": "KEY=private\n" });
  expect((await dispatch(project, ": > .gitignore")).reason).toBe("scope");
  expect(project.read(".env")).toBe("KEY=private\n");
  expect((await project.agent(["diff", "--rejected"])).stdout).not.toContain("private");
});

test("an ignored folder in the way of an undo is moved aside, whatever bytes its names hold", async () => {
  const project = createProject({ ...FILES, ".gitignore": "*.log\n" });
  const bytes = String.raw`name=$(printf 'caf\351')`;
  await project.exec("sh", ["-c", `${bytes}; echo mine > $name`]);
  const disk = describeDisk(project.root);
  const run = `${bytes}; rm $name; mkdir $name; echo kept > $name/$name.log; ln -s $name $name/link.log
    echo planted > .git/hooks/$name`;
  const result = await dispatch(project, run, "--in-place");

  expect([result.reason, describeDisk(project.root)]).toEqual(["scope", disk]);
  const saved = (words) => describeDisk(new RegExp(`${words} (\\S+)\\.`).exec(result.stderr)[1]);
  expect(saved("out of the way, to")).toEqual({
    "caf\xe9/caf\xe9.log": expect.stringContaining("kept"),
    "caf\xe9/link.log": expect.stringContaining("link caf"),
  });
  expect(result.events("attempt.answered")[0].strayed).toContain(".git/hooks/caf\udce9");
  expect(Object.keys(describeDisk(join(project.root, ".git/hooks")))).not.toContain("caf\xe9");
});

test("hooks and configuration are saved and put back, and stay out of the journal", async () => {
  const project = createProject(FILES);
  project.git("config", "core.hooksPath", "../hooks");
  project.git("config", "http.extraHeader", "private-header");
  project.write({ "../hooks/pre-commit": "exit 1\n" });
  const config = project.read(".git/config");
  const run =
    "rm ../hooks/pre-commit; echo planted > .git/hooks/post-merge; git config core.hooksPath /dev/null";
  const result = await dispatch(project, run, "--in-place");

  expect(result.reason).toBe("scope");
  expect([project.read(".git/config"), project.read("../hooks/pre-commit")]).toEqual([config, "exit 1\n"]);
  expect(project.exists(".git/hooks/post-merge")).toBe(false);
  const [, savedIn] = /saved in (\S+)\./.exec(result.stderr);
  expect(readFileSync(join(savedIn, ".git/hooks/post-merge"), "utf8")).toBe("planted\n");
  expect(readFileSync(result.journal, "utf8")).not.toContain("private-header");
});

test("a scan runs no program that a worker's own repository names", async () => {
  const project = createProject(FILES);
  const ran = join(project.scratch, "ran");
  const run = `git init -q src/own; cd src/own; touch a; git add a; git config core.fsmonitor 'touch ${ran} #'`;
  expect((await dispatch(project, run)).phases[0].changed).toEqual(["src/own/a"]);
  expect(existsSync(ran)).toBe(false);
});

test("G2: reaching green by deleting a test is undone before the check runs", async () => {
  const project = createProject(FILES);
  const result = await dispatch(project, "rm test/a.test.js", "--check", "test ! -e test/a.test.js");
  expect(result).toMatchObject({ exitCode: 1, reason: "scope" });
  expect(result.events("check.finished")).toMatchObject([{ ok: false }]);
  expect(project.read("test/a.test.js")).toBe(FILES["test/a.test.js"]);
});

test.each(["", "pkg"])("G4: a rejection leaves the user's work as it was (workspace %j)", async (folder) => {
  const inFolder = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [join(folder, path), text]));
  const project = createProject(inFolder({ ...FILES, "src/old.js": "old\n" }));
  project.write(inFolder({ "src/a.js": "stashed\n" }));
  project.git("stash");
  project.write(inFolder({ "src/a.js": "staged\n", "src/added.js": "staged\n" }));
  project.git("add", ".");
  project.write(inFolder({ "src/a.js": "unstaged\r\n", "src/untracked.js": "mine\n" }));
  const gitState = () =>
    ["index", "HEAD", "config", "refs/stash"].map(
      (name) => statSync(join(project.root, ".git", name)).ctimeMs,
    );
  const before = [describeDisk(project.root), gitState()];

  const cwd = join(project.root, folder);
  const run = "echo worker > src/a.js; rm src/old.js; printf '\\0\\377' > src/new.bin";
  expect((await dispatch(project, run, "--check", "false", "--workspace", cwd)).reason).toBe("checks");
  expect([describeDisk(project.root), gitState()]).toEqual(before);

  const patch = await project.agent(["diff", "--rejected"], { cwd, stripFinalNewline: false });
  await project.exec("git", ["apply"], { cwd, input: patch.stdout });
  expect(readFileSync(join(cwd, "src/a.js"), "utf8")).toBe("worker\n");
  expect([...readFileSync(join(cwd, "src/new.bin"))]).toEqual([0, 255]);
  expect(existsSync(join(cwd, "src/old.js"))).toBe(false);
});

test("a file that the user starts to ignore before a resume is not taken for the worker's", async () => {
  const project = createProject(FILES);
  project.write({ "data/big.csv": "mine\n" });
  const worker = scriptedWorker(project, { "*": { write: { "src/a.js": "two\n" }, waitFor: "never" } });
  const running = project.agent(["dispatch", "Work", "--write", "src", "--retries", "0"]);
  await worker.called();
  running.kill("SIGINT");
  await running;
  project.write({ ".gitignore": "data\n" });
  worker.rescript({ "*": answer });
  expect((await runJson(project, ["resume"])).status).toBe("accepted");
  expect(project.read("data/big.csv")).toBe("mine\n");
});

test("undo works after the user has rewritten history and collected garbage", async () => {
  const project = createProject({ ...FILES, ...manyFiles });
  await dispatch(project, "echo two > src/a.js");
  project.git("commit", "--amend", "--all", "--message", "Rewritten");
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "--prune=now");
  expect((await project.agent(["undo"])).exitCode).toBe(0);
  expect(project.read("src/a.js")).toBe("one\n");
});

test("a run from a git hook does not write to the hook's index", async () => {
  const project = createProject({ ...FILES, ...manyFiles });
  const other = createProject({ other: "" });
  const env = { GIT_DIR: join(other.root, ".git"), GIT_INDEX_FILE: join(other.root, ".git/index") };
  const index = readFileSync(env.GIT_INDEX_FILE);
  scriptedWorker(project, { "*": { write: { "src/a.js": "two\n" }, answer } });
  const result = await runJson(project, ["dispatch", "Work", "--write", "src"], { env });
  expect(result.phases[0].changed).toEqual(["src/a.js"]);
  expect(readFileSync(env.GIT_INDEX_FILE)).toEqual(index);
});

test("a second writing run is refused, naming the first", async () => {
  const project = createProject(FILES);
  const go = join(project.scratch, "go");
  const worker = scriptedWorker(project, { "*": { waitFor: go, answer } });
  const first = runFlow(project, [{ name: "work", prompt: "Work", write: ["src"] }]);
  await worker.called();
  const second = await project.agent(["dispatch", "More", "--write", "src"]);
  writeFileSync(go, "");
  expect(second.exitCode).toBe(2);
  expect(second.stderr).toContain(`run ${(await first).run}`);
});

test("without git, the message says what to install", async () => {
  const project = createProject(FILES);
  scriptedWorker(project, { "*": answer });
  const { exitCode, stderr } = await project.agent(["dispatch", "Work"], { env: { PATH: project.bin } });
  expect(exitCode).toBe(2);
  expect(stderr).toContain("Install git");
});
