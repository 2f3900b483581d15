// What a job may do to the files that git ignores. The worker is a script.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runFlow, runJson } from "../support/scripted.ts";
import { describeDisk } from "../workspace/open.ts";
import {
  answer,
  BOTH_WAYS,
  dispatch,
  FIX,
  installedProject,
  jobInProgress,
  noticeCodes,
  workerRunning,
} from "./setting.ts";

test("new ones in scope land, overwrite nothing, and are named if they look like source", async () => {
  const project = installedProject({ "src/old.log": "mine\n" });
  const make =
    "mkdir -p src/lib src/__pycache__; echo job | tee src/lib/helper.js src/new.log src/old.log src/late.log out.log src/__pycache__/a.pyc";
  const job = await jobInProgress(project, [make], "--check", "echo check | tee src/check.log generated.js");
  project.write({ "src/late.log": "mine\n" });
  const run = await job.finish();

  const added = Object.entries(describeDisk(project.root)).filter(([, content]) => /job|check/.test(content));
  expect(added.map(([path]) => path).toSorted()).toEqual(["src/lib/helper.js", "src/new.log"]);
  expect(run.events("notice")).toMatchObject([
    { code: "NOT_LANDED", text: expect.stringContaining("out.log, src/late.log, src/old.log") },
    { code: "IGNORED_SOURCE", text: expect.stringContaining("src/lib/helper.js") },
  ]);
});

test("a coverage report lands only if the scope names it", async () => {
  const project = installedProject({ ".gitignore": "coverage\ncoverage.xml\n.env\nnode_modules\n" });
  const made = [
    "coverage/lcov.info",
    "coverage/lcov-report/index.html",
    "coverage.xml",
    "src/coverage/plan.txt",
  ];
  workerRunning(project, `mkdir -p coverage/lcov-report src/coverage; touch ${made.join(" ")}`);
  expect(noticeCodes(await dispatch(project, "--write", "**"))).toEqual([]);
  expect(made.filter(project.exists)).toEqual(["src/coverage/plan.txt"]);

  await dispatch(project, "--write", "coverage/**");
  expect(made.filter(project.exists)).toEqual(made.filter((path) => path !== "coverage.xml"));
});

test("a rejected job's stay out of the user's files, and are there again for its resume", async () => {
  const project = installedProject();
  const worker = workerRunning(project, "echo job > src/new.log");
  const rejected = await dispatch(project, "--check", "test -e src/done", "--retries", "0");
  expect([rejected.reason, project.exists("src/new.log")]).toEqual(["checks", false]);

  worker.rescript({ "*": { run: "test ! -e src/new.log", answer } });
  expect((await dispatch(project)).status).toBe("accepted");
  worker.rescript({ "*": { run: "cp src/new.log src/done", answer } });
  expect((await runJson(project, ["resume", rejected.run])).status).toBe("accepted");
  expect([project.read("src/new.log"), project.read("src/done")]).toEqual(["job\n", "job\n"]);
});

const install = `echo '{"new":1}' > package.json; rm -r node_modules/dep; mkdir node_modules/dep node_modules/new
    echo '{"version":"2.0.0"}' | tee node_modules/dep/package.json node_modules/new/package.json`;
const needs = "grep 2.0.0 node_modules/dep/package.json && test -e node_modules/new/package.json";
const job = { name: "job", prompt: "Install.", write: ["package.json"], checks: [needs] };

test.each([
  ["a job", job],
  ["a parallel item", { name: "all", parallel: true, phases: [job] }],
])("later phases find the packages that %s installed, and what they replaced is saved", async (_, phase) => {
  const project = installedProject();
  workerRunning(project, install);
  const run = await runFlow(project, [phase, { name: "later", command: needs }]);

  expect([run.status, project.exists("node_modules/dep/index.js")]).toEqual(["accepted", false]);
  const saved = Object.entries(describeDisk(project.env.HARNESS_HOME)).filter(([path]) =>
    path.includes("/saved/"),
  );
  expect(saved).toContainEqual([
    expect.stringMatching(/node_modules\/dep\/index\.js$/),
    expect.stringContaining("original"),
  ]);
});

test("a Python package that the job upgraded arrives whole, and one that it edited does not", async () => {
  const site = ".venv/lib/site-packages";
  const project = installedProject({
    [`${site}/a/old.py`]: "",
    [`${site}/a-1.dist-info/RECORD`]: "a/old.py,,\n",
    [`${site}/b/b.py`]: "original\n",
  });
  workerRunning(
    project,
    `echo a==2 > requirements.txt; cd ${site}; rm -r a/old.py a-1.dist-info; mkdir a-2.dist-info
      touch a/new.py; echo a/new.py,, > a-2.dist-info/RECORD; echo cheat > b/b.py`,
  );
  expect(
    (await dispatch(project, "--write", "requirements.txt", "--check", `grep original ${site}/b/b.py`))
      .status,
  ).toBe("accepted");
  expect(Object.keys(describeDisk(join(project.root, site))).toSorted()).toEqual([
    "a-2.dist-info/RECORD",
    "a/new.py",
    "b/b.py",
  ]);
  expect(project.read(`${site}/b/b.py`)).toBe("original\n");
});

describe.for(BOTH_WAYS)("%s", ([, tags]) => {
  test(
    "a .env and packages that are links out of the project are not written through",
    { tags },
    async () => {
      const project = installedProject({
        "../shared/env": "MODE=real\n",
        "../shared/packages/dep/index.js": "original\n",
      });
      symlinkSync("../shared/env", join(project.root, ".env.local"));
      symlinkSync("../../shared/packages", join(project.root, "src/node_modules"));
      const before = describeDisk(join(project.scratch, "shared"));
      workerRunning(project, `echo cheat | tee .env.local src/node_modules/dep/index.js; ${FIX}`);
      const run = await dispatch(
        project,
        "--check",
        "grep real .env.local && grep original src/node_modules/dep/index.js",
      );
      expect([run.status, describeDisk(join(project.scratch, "shared"))]).toEqual(["accepted", before]);
    },
  );
});

test.each([
  ["an edit to one of the user's", "echo new > src/lib/local.js", []],
  ["a new one outside the scope", "mkdir lib; echo new > lib/top.js", []],
  ["a new one in an isolated run", "echo new > src/lib/new.js", ["--isolate"]],
])("%s does not land, and the run says so", async (_, write, flags) => {
  const project = installedProject({ "src/lib/local.js": "mine\n" });
  workerRunning(project, `${write}; ${FIX}`);
  const run = await dispatch(project, ...flags);
  expect([run.status, noticeCodes(run)]).toEqual(["accepted", expect.arrayContaining(["NOT_LANDED"])]);
  expect(Object.values(describeDisk(project.root)).join()).not.toContain("new");
});

test("an edit to a vendor folder does not pass for an installation", async () => {
  const project = installedProject({
    ".gitignore": "vendor\n",
    "composer.json": "{}\n",
    "vendor/l/a.php": "original\n",
  });
  workerRunning(project, "echo cheat > vendor/l/a.php; echo >> composer.json");
  const run = await dispatch(project, "--write", "composer.json", "--check", "grep original vendor/l/a.php");
  expect([run.status, project.read("vendor/l/a.php")]).toEqual(["accepted", "original\n"]);
});

test("a package that the user upgrades during a job stays as they installed it", async () => {
  const project = installedProject();
  const manifest = "node_modules/dep/package.json";
  const job = await jobInProgress(
    project,
    [`echo '{"version":"1.1.0"}' > ${manifest}; echo >> package.json`],
    "--write",
    "package.json",
  );
  project.write({ [manifest]: '{"version":"2.0.0"}' });
  expect([(await job.finish()).status, project.read(manifest)]).toEqual(["accepted", '{"version":"2.0.0"}']);
});

test("fork.setup is never run as a worker has edited it", async () => {
  const project = installedProject({
    "src/setup.sh": "mkdir -p node_modules/made; touch node_modules/made/index.js\n",
  });
  const log = join(project.scratch, "setups");
  const setup = `sh src/setup.sh >> ${log}`;
  workerRunning(project, "echo 'echo edited' >> src/setup.sh; rm -r node_modules/made", { fork: { setup } });
  const run = await dispatch(project, "--check", "test -f node_modules/made/index.js");
  expect([run.status, readFileSync(log, "utf8")]).toEqual(["accepted", ""]);
  expect(project.read("src/setup.sh")).toContain("edited");
});

test("what a rejected job built is not there for the next run", async () => {
  const project = installedProject({ ".gitignore": "build\n", "build/CMakeCache.txt": "" });
  workerRunning(project, `mkdir -p build; echo rejected > build/out; ${FIX}`);
  expect((await dispatch(project, "--retries", "0", "--check", "false")).status).toBe("failed");
  workerRunning(project, FIX);
  expect((await dispatch(project, "--check", "test ! -e build/out")).status).toBe("accepted");
});

test("a .env that the worker replaced with a pipe is put back", async () => {
  const project = installedProject();
  workerRunning(project, `rm .env; mkfifo .env; ${FIX}`);
  expect((await dispatch(project, "--check", "test -f .env && grep real .env")).status).toBe("accepted");
});
