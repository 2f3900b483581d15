// What a copy holds, with no set-up.
import { chmodSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { describeDisk } from "../workspace/open.ts";
import {
  answer,
  BOTH_WAYS,
  dispatch,
  faultCodes,
  FIX,
  installedProject,
  lines,
  workerRunning,
} from "./setting.ts";

/** What a shell command prints in a job's copy. */
async function printedInCopy(project, command, { args = [], env = {}, config = {} } = {}) {
  const output = join(project.scratch, "printed");
  workerRunning(project, `(set -e; ${command}) > ${output}`, config);
  expect((await runJson(project, ["dispatch", "Look.", ...args], { env })).status).toBe("accepted");
  return readFileSync(output, "utf8");
}

test("git answers as at home, for staged, unstaged and untracked work", async () => {
  const project = installedProject();
  project.git("tag", "v1");
  project.git("switch", "--create", "topic");
  project.write({ "src/a.js": lines("staged") });
  project.git("add", "src");
  project.write({ "src/a.js": lines("staged", "unstaged"), "new.txt": "" });
  const questions =
    "git diff-files --name-only; git status -sb --ignored; git diff; git diff --cached; git blame -s src/a.js; git describe --tags";
  const atHome = async () =>
    `${(await project.exec("sh", ["-c", `git status > /dev/null; ${questions}`])).stdout}\n`;
  expect(await printedInCopy(project, questions)).toBe(await atHome());

  project.commit();
  expect(await printedInCopy(project, questions)).toBe(await atHome());
});

test("a warm copy has the same path, copies only what differs, and keeps nothing of the last job", async () => {
  const project = installedProject({
    "node_modules/other/index.js": "1",
    "node_modules/gone/index.js": "",
    "dist/a.js": "1",
  });
  // A file that changed within the last moments is copied again, to be safe.
  await sleep(2100);
  const look =
    "pwd; ls -i node_modules/dep/index.js; stat -c %z node_modules/dep/index.js 2>/dev/null || true";
  const first = await printedInCopy(project, look, {
    args: ["--check", "echo 9 | tee dist/a.js dist/b.js left.log; git tag left"],
  });
  expect(first.split("\n")[0]).toMatch(new RegExp(`^${project.env.HARNESS_HOME}/.*/project$`));

  project.write({ "node_modules/other/index.js": "2", ".env": "MODE=new\n" });
  rmSync(join(project.root, "node_modules/gone"), { recursive: true });
  expect(await printedInCopy(project, `${look}; git tag; grep -q MODE=new .env || echo stale`)).toBe(first);
  // A copy that waits keeps no secrets.
  rmSync(join(project.root, ".env"));
  expect(describeDisk(first.split("\n")[0])).toEqual(describeDisk(project.root));
});

test("build output that is out of date at home is out of date in a warm copy", async () => {
  const project = installedProject({ "dist/a.js": lines() });
  await printedInCopy(project, "true");
  for (const files of [
    { "src/a.js": lines("tried") },
    { "dist/a.js": lines("tried") },
    { "src/a.js": lines() },
  ]) {
    await sleep(20);
    project.write(files);
  }
  expect(await printedInCopy(project, "find src/a.js -newer dist/a.js")).toBe("src/a.js\n");
});

test("links, scripts, an editable install and the environment lead to the copy's own code", async () => {
  const project = installedProject({ "../beside/x.txt": "beside\n" });
  project.write({
    ".venv/bin/tool": `#!/bin/sh\necho ${project.root}/src ${project.root}-other\n`,
    ".venv/lib/site-packages/app.pth": `${project.root}/src\n`,
  });
  chmodSync(join(project.root, ".venv/bin/tool"), 0o755);
  const links = { absolute: join(project.root, "src"), relative: "../src", outside: "../../beside" };
  for (const [name, target] of Object.entries(links)) {
    symlinkSync(target, join(project.root, "node_modules", name));
  }

  const env = { PATH: [join(project.root, ".venv/bin"), project.env.PATH].join(delimiter) };
  const command =
    "pwd; tool; cat .venv/lib/site-packages/app.pth; for name in absolute relative outside; do (cd -P node_modules/$name; pwd); done";
  const [copy, ...printed] = (await printedInCopy(project, command, { env })).trim().split("\n");
  const src = `${copy}/src`;
  expect(printed).toEqual([`${src} ${project.root}-other`, src, src, src, join(project.scratch, "beside")]);
});

test("a Python project finds the copy's code first, whichever environment it is run with", async () => {
  const project = installedProject({ "pyproject.toml": "", ".venv/pyvenv.cfg": "" });
  expect(await printedInCopy(project, "echo ${PYTHONPATH#$PWD}")).toBe("/src\n");
});

test("a path that a task or a check names leads to the copy, and one in the answer leads home", async () => {
  const project = installedProject();
  const flags = ["--write", "src", "--check", `grep fixed ${project.root}/src/a.js`];
  const program = [
    "sh",
    "-c",
    `cat > ${project.scratch}/prompt; ${FIX}; echo "See $PWD/src/a.js."; echo '${answer}'`,
  ];
  scriptedWorker(project, {}, { config: { executors: { scripted: { command: program } } } });
  const run = await runJson(project, ["dispatch", `at total (${project.root}/src/a.js:1)`, ...flags]);

  expect(run.phases).toMatchObject([{ status: "accepted", output: `See ${project.root}/src/a.js.` }]);
  expect(readFileSync(join(project.scratch, "prompt"), "utf8")).toContain(
    `(${run.events("job.copied")[0].folder}/src/a.js:1)`,
  );
});

test("a workspace in a subfolder has the rest of its repository, which the worker cannot profit from", async () => {
  const project = installedProject({ "app/keep.txt": "keep\n", "app/src/a.js": lines() });
  project.write({ "README.md": "Uncommitted\n" });
  workerRunning(
    project,
    `cat ../README.md ../node_modules/dep/index.js > src/seen; echo cheat > ../README.md`,
  );
  const run = await dispatch(project, "--workspace", "app", "--check", "grep Uncommitted ../README.md");
  expect([run.status, project.read("app/src/seen"), project.read("README.md")]).toEqual([
    "accepted",
    "Uncommitted\noriginal\n",
    "Uncommitted\n",
  ]);
});

test("a copy of a copy of a subfolder has the history and the submodules", async () => {
  const library = createProject({ "lib.js": "1" });
  const project = createProject({ "shared.json": "{}", "app/keep.txt": "keep\n", "app/a": "1" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "app/lib");
  project.commit("Add the library");
  project.write({ "app/a": "dirty" });
  workerRunning(
    project,
    "(git status --porcelain -uno; git log -1 --format=%s main; git -C lib ls-files) > seen",
  );
  const phases = [
    { name: "all", parallel: true, phases: [{ name: "job", prompt: "Work.", write: ["seen"] }] },
  ];
  const { branch } = await runFlow(project, phases, { args: ["--workspace", "app", "--isolate"] });
  expect(project.git("show", `${branch}:app/seen`)).toBe(" M app/a\nAdd the library\nlib.js");
});

test("ignored files keep names that are not UTF-8", async () => {
  const project = installedProject();
  const name = String.raw`dist/$(printf '\351/\352')`;
  await project.exec("sh", ["-c", `mkdir -p $(dirname ${name}); echo 1 > ${name}`]);
  expect(await printedInCopy(project, `cat ${name}`)).toBe("1\n");
});

test("a folder with no git is copied to outside itself, even when the state is inside", async () => {
  const project = createProject({ "keep.txt": "keep\n" }, { git: false });
  project.env.HARNESS_HOME = join(project.root, "state");
  expect(await printedInCopy(project, "pwd; ls")).toMatch(
    new RegExp(`^${project.env.TMPDIR}/.*\nkeep.txt\n$`),
  );
});

test("a copy of a sparse checkout leaves out the same files, and shows none as deleted", async () => {
  const project = createProject({ top: "", "app/keep.txt": "keep\n", "other/b": "" });
  project.git("sparse-checkout", "set", "app");
  const args = ["--workspace", "app"];
  expect(await printedInCopy(project, "ls ..; git status --porcelain", { args })).toBe("app\ntop\n");
});

test("build output past its limit, and a build that is tied to its path, are left out unless fork.copy names them", async () => {
  const project = installedProject({
    ".gitignore": "dist\nbuild\n",
    "dist/big": "",
    "build/CMakeCache.txt": "",
  });
  truncateSync(join(project.root, "dist/big"), 201e6);
  expect(await printedInCopy(project, "ls")).not.toMatch(/dist|build/);
  expect(await printedInCopy(project, "ls build", { config: { fork: { copy: ["build"] } } })).toBe(
    "CMakeCache.txt\n",
  );
});

test("fork.setup runs once in a run, and what it made is made again if a worker edits it", async () => {
  const project = installedProject();
  const log = join(project.scratch, "setups");
  const setup = `echo >> ${log}; echo installed > node_modules/dep/index.js; echo made > made.txt`;
  const script = {
    cheat: { run: "echo cheat > node_modules/dep/index.js", answer },
    "*": { run: "cat made.txt >> src/a.js", answer },
  };
  scriptedWorker(project, script, { config: { fork: { setup } } });
  const job = (name) => ({
    name,
    prompt: "Work.",
    write: ["src"],
    checks: ["grep installed node_modules/dep/index.js"],
  });
  const run = await runFlow(project, ["a", "b", "cheat"].map(job));

  expect([run.status, readFileSync(log, "utf8")]).toEqual(["accepted", "\n\n"]);
  expect([project.git("status", "--porcelain"), project.read("node_modules/dep/index.js")]).toEqual([
    " M src/a.js",
    "original\n",
  ]);
});

describe.for(BOTH_WAYS)("%s", ([, tags]) => {
  test(
    "a check that needs a folder beside the project stops the run, and the work goes on in place",
    { tags },
    async () => {
      const project = installedProject({ "../sibling/data": "" });
      const worker = workerRunning(project, FIX);
      const run = await dispatch(project, "--check", "test -e ../sibling/data");
      expect(run).toMatchObject({
        exitCode: 1,
        reason: "command",
        message: expect.stringContaining("--in-place"),
      });
      expect([faultCodes(run), project.read("src/a.js")]).toEqual([[], lines()]);

      expect((await runJson(project, ["resume", "--in-place"])).status).toBe("accepted");
      expect([worker.calls().length, project.read("src/a.js")]).toEqual([1, lines("fixed")]);
    },
  );
});

test("a check that fails anywhere is the worker's to mend, and is tried without its change only once", async () => {
  const project = installedProject();
  workerRunning(project, ["echo > src/b.js", "echo > src/c.js", FIX]);
  const run = await dispatch(project, "--check", "grep fixed src/a.js");
  expect(run.phases).toMatchObject([
    { status: "accepted", attempts: 3, changed: ["src/a.js", "src/b.js", "src/c.js"] },
  ]);
  expect(run.events("check.compared")).toMatchObject([{ blamesCopy: false }]);
  expect(run.stderr).toContain("without the worker's change");
});
