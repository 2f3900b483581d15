// Parallel items, commits and --isolate through the binary, with a scripted worker.
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { describeDisk, manyFiles } from "./open.ts";

const FILES = { "README.md": "Read me\n", "src/a.js": "one\n", "src/b.js": "one\n" };
const answer = block([fact("README.md", 1, "Read me")]);
const job = (name) => ({ name, prompt: "Work", write: ["src"] });
const together = (...names) => ({ name: "all", parallel: true, phases: names.map(job) });
/** The copies that are kept, as the numbers of their folders. */
const copiesKept = ({ env }) =>
  readdirSync(join(env.HARNESS_HOME, "copies"), { recursive: true }).flatMap(
    (path) => /^\w+\/(\d+)\/files$/.exec(path)?.[1] ?? [],
  );

test("R5: eight copies have .env, a submodule and their setup before any worker starts", async () => {
  const library = createProject({ "lib.js": "library\n" });
  const project = createProject({ ...FILES, ...manyFiles, ".gitignore": ".env\n", ".env": "KEY=private\n" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
  project.commit();
  const ready = join(project.scratch, "ready");
  const names = Array.from({ length: 8 }, (_, at) => `job${at}`);
  const run = `set -e; test $(wc -l < ${ready}) = 8; test -z "$(git status --porcelain -uno)"
    grep -q KEY .env; cat lib/lib.js built > src/$(basename $HK_PHASE)`;
  const fork = { copy: [".env"], setup: `echo set up > built; echo >> ${ready}` };
  scriptedWorker(project, { "*": { run, answer } }, { config: { fork } });

  const result = await runFlow(project, [together(...names), { name: "save", commit: "Add eight files" }]);
  expect(result.status).toBe("accepted");
  expect(project.git("show", "--name-only", "--format=").split("\n")).toEqual(
    names.map((name) => `src/${name}`),
  );
  expect(project.read("src/job7")).toBe("library\nset up\n");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(project.git("worktree", "list")).not.toContain("\n");
  expect(copiesKept(project)).toHaveLength(4);
});

test("a setup that fails is shown, and no worker is paid", async () => {
  const project = createProject(FILES);
  const fork = { setup: "echo no lock file; exit 3" };
  const worker = scriptedWorker(project, { "*": answer }, { config: { fork } });
  const result = await runFlow(project, [together("a", "b")]);
  expect(result.exitCode).toBe(1);
  expect(result.stderr).toMatch(/fork\.setup .* exited with 3\.\s+no lock file/);
  expect(worker.calls()).toEqual([]);
});

test("R6: with no sandbox, what an item writes to the checkout is not merged over", async () => {
  const project = createProject({ ...FILES, "src/a.js": "1\n2\n3\n4\n" });
  const run = `sed -i s/1/stray/ ${project.root}/src/a.js; sed -i s/1/item/ src/a.js`;
  scriptedWorker(project, { a: { run, answer }, b: answer });
  const result = await runFlow(project, [together("a", "b")]);
  expect(result).toMatchObject({ exitCode: 1, reason: "conflict" });
  expect(result.stderr).toContain("src/a.js");
  expect(project.read("src/a.js")).toBe("stray\n2\n3\n4\n");
});

test("R7: removing a copy spares what its links point to, and copes with read-only folders", async () => {
  const project = createProject({ ...FILES, ".gitignore": "cache\n", "../shared/data": "precious" });
  const shared = join(project.scratch, "shared");
  const setup = `ln -s ${shared} node_modules; mkdir cache; ln -s ${shared} cache/link; chmod 500 cache`;
  scriptedWorker(
    project,
    { "*": { run: `ln -s ${shared} src/link`, answer } },
    { config: { fork: { setup } } },
  );
  expect((await runFlow(project, [together("a", "b")])).status).toBe("accepted");
  await project.agent(["prune", "--older-than", "0"]);
  expect(readFileSync(join(shared, "data"), "utf8")).toBe("precious");
  expect(copiesKept(project)).toEqual([]);
});

test("the copies of a killed run are used again by its resume", async () => {
  const project = createProject(FILES);
  const worker = scriptedWorker(project, { "*": { waitFor: "never", answer } });
  const running = project.agent(["run", workflowFile(project, [together("a", "b")])]);
  await worker.called(2);
  running.kill("SIGKILL");
  await running;
  const before = copiesKept(project);
  expect(before).toHaveLength(2);
  worker.rescript({ "*": { write: { "src/a.js": "two\n" }, answer } });
  expect((await project.agent(["resume"])).exitCode).toBe(0);
  expect([project.read("src/a.js"), copiesKept(project)]).toEqual(["two\n", before]);
});

test("a commit holds the run's changes alone, and goes through the user's hooks", async () => {
  const project = createProject(FILES);
  project.write({ "src/b.js": "staged\n", ".git/hooks/commit-msg": '#!/bin/sh\necho Hooked >> "$1"\n' });
  chmodSync(join(project.root, ".git/hooks/commit-msg"), 0o755);
  project.git("add", "src/b.js");
  project.write({ "src/b.js": "unstaged\n", notes: "untracked\n" });
  scriptedWorker(project, { "*": { write: { "src/a.js": null, "src/[id].js": "new\n" }, answer } });
  const failing = { name: "try", command: "touch junk; false", continueOnFailure: true };
  await runFlow(project, [job("work"), failing, { name: "save", commit: "Use $(id)\n\n" }]);
  expect(project.git("show", "--name-status", "--format=%B")).toMatch(
    /^Use \$\(id\)\s+Harness-Run: \w+\s+Hooked\s+A\tsrc\/\[id]\.js\nD\tsrc\/a\.js$/,
  );
  expect(project.git("status", "--porcelain")).toBe("MM src/b.js\n?? junk\n?? notes");
});

test("a commit is refused where the user has uncommitted work in the same file", async () => {
  const project = createProject(FILES);
  project.write({ "src/a.js": "mine\n" });
  scriptedWorker(project, { "*": { run: "echo worker >> src/a.js", answer } });
  const result = await runFlow(project, [job("work"), { name: "save", commit: "Fix" }]);
  expect(result.phase("save").status).toBe("failed");
  expect(result.stderr).toContain("src/a.js");
  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");
});

test("--isolate leaves a branch, with the user's work in a commit of its own, and changes nothing else", async () => {
  const project = createProject({ ...FILES, ".gitignore": "*.log\n" });
  project.write({ "src/b.js": "mine\n", "a.log": "ignored\n", ".env": "KEY=private\n" });
  const state = () => [describeDisk(project.root), readFileSync(join(project.root, ".git/index"))];
  const before = state();
  const script = {
    first: { run: "cat .env; echo two > src/a.js", answer },
    second: { write: { "src/c.js": "" }, answer },
  };
  scriptedWorker(project, script, { config: { fork: { copy: [".env"] } } });
  const phases = [job("first"), { name: "save", commit: "Fix a" }, job("second")];
  const result = await runFlow(project, phases, { args: ["--isolate"] });

  expect(state()).toEqual(before);
  const log = project.git("log", "--reverse", "--name-only", "--format=%s", `HEAD..harness/${result.run}`);
  expect(log.split(/\n+/)).toEqual([
    "Uncommitted work at the start of the run",
    "src/b.js",
    "Fix a",
    "src/a.js",
    expect.any(String),
    "src/c.js",
  ]);
});
