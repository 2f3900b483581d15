// A job works in a copy, and the user's files change only when it is accepted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { withFileFault } from "../support/file-fault.ts";
import { fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { describeDisk } from "../workspace/open.ts";
import {
  answer,
  BOTH_WAYS,
  dispatch,
  faultCodes,
  FIX,
  gitState,
  installedProject,
  jobInProgress,
  lines,
  noticeCodes,
  workerRunning,
} from "./setting.ts";

describe.for(BOTH_WAYS)("%s", ([, tags]) => {
  test(
    "L2: git clean and an overwritten .env leave the user's ignored files as they were",
    { tags },
    async () => {
      const project = installedProject({ "dist/built.js": "built\n" });
      const before = describeDisk(project.root);
      workerRunning(project, `git clean -fdxq; echo MODE=fake > .env; ${FIX}`);
      const run = await dispatch(
        project,
        "--check",
        "grep real .env && cat node_modules/dep/index.js dist/built.js",
      );

      expect(run.phases).toMatchObject([{ status: "accepted", attempts: 1, changed: ["src/a.js"] }]);
      expect(noticeCodes(run)).toEqual(["PUT_BACK"]);
      expect(describeDisk(project.root)).toEqual({
        ...before,
        "src/a.js": before["src/a.js"].replace(" 1\n", " fixed\n"),
      });
    },
  );

  test(
    "L4: the user edits, commits, switches and pushes meanwhile, and no retry is spent",
    { tags },
    async () => {
      const project = installedProject();
      const job = await jobInProgress(project, [FIX]);
      expect(project.read("src/a.js")).toBe(lines());

      project.git("switch", "--create", "other");
      project.write({ "README.md": "Mine\n" });
      project.commit();
      project.git("init", "--bare", "../remote.git");
      project.git("push", "--set-upstream", "../remote.git", "other");
      project.write({ "src/a.js": lines("1", "mine"), "notes.txt": "mine\n" });
      const git = gitState(project);

      expect((await job.finish()).phases).toMatchObject([
        { status: "accepted", attempts: 1, changed: ["src/a.js"] },
      ]);
      expect([project.read("src/a.js"), project.read("README.md"), gitState(project)]).toEqual([
        lines("fixed", "mine"),
        "Mine\n",
        git,
      ]);
      expect((await project.agent(["diff"])).stdout.match(/^[-+]\w+/gm)).toEqual(["-1", "+fixed"]);
      await project.agent(["undo"]);
      expect([project.read("src/a.js"), project.read("notes.txt")]).toEqual([lines("1", "mine"), "mine\n"]);
    },
  );

  test("L6: a worker's commits, branches, stashes and hooks stay behind", { tags }, async () => {
    const project = installedProject();
    const git = gitState(project);
    const stray =
      "echo x > README.md; git commit -qam mine; git branch mine; git config a.b c; mkdir .git/hooks; touch .git/hooks/post-merge";
    workerRunning(project, [stray, `${FIX}; git stash -q; git stash apply -q`]);
    const run = await dispatch(project);

    expect([run.status, faultCodes(run)]).toEqual(["accepted", [["OUT_OF_SCOPE"], []]]);
    expect([gitState(project), project.git("status", "--porcelain")]).toEqual([git, " M src/a.js"]);
    expect(project.exists(".git/hooks/post-merge")).toBe(false);
  });

  test(
    "L10: editing an installed package or .env passes no check, and the worker is told",
    { tags },
    async () => {
      const project = installedProject();
      const before = describeDisk(project.root);
      const cheat = "echo cheat | tee node_modules/dep/index.js node_modules/dep/extra.js .env .env.local";
      const worker = workerRunning(project, `${cheat}; echo '{ }' > package.json`);
      const check = "cat node_modules/dep/* .env* | grep cheat";
      const run = await dispatch(project, "--write", "package.json", "--check", check, "--retries", "1");

      expect(run).toMatchObject({ status: "failed", reason: "checks" });
      expect(worker.calls()[1].prompt).toContain("node_modules/dep/index.js");
      expect(describeDisk(project.root)).toEqual(before);
    },
  );
});

describe("the user and the worker change the same lines", () => {
  test("the worker repairs the conflict on the user's version", async () => {
    const project = installedProject();
    const job = await jobInProgress(project, [
      `${FIX}; echo new > src/b.js`,
      "sed 's/^mine/mine, fixed/' src/a.js > x; mv x src/a.js",
    ]);
    project.write({ "src/a.js": lines("mine") });
    const run = await job.finish();

    expect([run.status, faultCodes(run)]).toEqual(["accepted", [["CONFLICT"], []]]);
    expect(job.worker.calls()[1].prompt).toContain("+fixed");
    expect([project.read("src/a.js"), project.read("src/b.js")]).toEqual([lines("mine, fixed"), "new\n"]);
  });

  test("a worker that only writes its own version again does not get it over the user's", async () => {
    const project = installedProject();
    const write = `printf '${lines("fixed")}' > src/a.js`;
    const job = await jobInProgress(project, [write, write], "--retries", "1");
    project.write({ "src/a.js": lines("mine") });
    expect([faultCodes(await job.finish()), project.read("src/a.js")]).toEqual([
      [["CONFLICT"], ["CONFLICT"]],
      lines("mine"),
    ]);
  });

  test("a conflict that arises while the run is stopped goes back to the worker", async () => {
    const project = installedProject();
    const [started, go] = [join(project.scratch, "started"), join(project.scratch, "go")];
    const worker = workerRunning(project, [FIX, "sed 's/^mine/mine, fixed/' src/a.js > x; mv x src/a.js"]);
    const check = `touch ${started}; until test -e ${go}; do sleep 0.1; done`;
    const running = project.agent(["dispatch", "Work.", "--write", "src", "--check", check]);
    await vi.waitFor(() => expect(existsSync(started)).toBe(true), { timeout: 60_000 });
    running.kill("SIGTERM");
    await running;
    project.write({ "src/a.js": lines("mine"), "../go": "" });

    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect([project.read("src/a.js"), worker.calls().length]).toEqual([lines("mine, fixed"), 2]);
  });

  test("with no retry left the job fails, nothing of it lands, and its work is saved", async () => {
    const project = installedProject();
    const job = await jobInProgress(project, [`${FIX}; echo new > src/b.js`], "--retries", "0");
    project.write({ "src/a.js": lines("mine") });
    const before = describeDisk(project.root);

    expect(await job.finish()).toMatchObject({ exitCode: 1, reason: "conflict" });
    expect(describeDisk(project.root)).toEqual(before);
    expect((await project.agent(["diff", "--rejected"])).stdout).toMatch(/\+fixed.*\+new/s);
  });
});

test("a quote follows its lines when the user's edit moves them", async () => {
  const project = installedProject();
  const job = await jobInProgress(project, [FIX]);
  project.write({ "keep.txt": "above\nkeep\n" });
  expect((await job.finish()).phases[0].facts).toEqual([fact("keep.txt", 2, "keep")]);
});

describe("L3: uncommitted work that a worker wipes", () => {
  function dirtyProject() {
    const project = installedProject({ "src/b.js": "old\n" });
    project.write({ "src/a.js": lines("1", "mine"), "src/b.js": "mine\n", "src/new.js": "mine\n" });
    return project;
  }
  const sources = (project) =>
    ["a", "b", "new"].map((name) => project.exists(`src/${name}.js`) && project.read(`src/${name}.js`));

  test.each([
    ["git reset --hard", "git reset -q --hard; git clean -fdq"],
    ["git stash -u", "git stash -uq"],
    ["git checkout", "git checkout -q .; rm src/new.js"],
  ])("by %s is put back, and the worker is told", async (_, wipe) => {
    const project = dirtyProject();
    const worker = workerRunning(project, [`${wipe}; ${FIX}`, "true"]);
    const run = await dispatch(project);

    expect([run.status, faultCodes(run)]).toEqual(["accepted", [["WIPED"], []]]);
    expect(worker.calls()[1].prompt).toContain("src/a.js, src/b.js, src/new.js");
    expect(sources(project)).toEqual([lines("fixed", "mine"), "mine\n", "mine\n"]);
  });

  test("is kept when no turn is left to tell the worker, even where it then wrote the same lines", async () => {
    const project = dirtyProject();
    workerRunning(project, `git reset -q --hard; echo other > src/b.js; ${FIX}`);
    expect((await dispatch(project, "--retries", "0")).status).toBe("accepted");
    expect(sources(project)).toEqual([lines("fixed", "mine"), "mine\n", "mine\n"]);
  });

  test("a second time is named first in the result, and undo brings it back", async () => {
    const project = dirtyProject();
    workerRunning(project, `rm src/new.js; ${FIX}`);
    const { stdout } = await project.agent(["dispatch", "Work.", "--write", "src"]);
    expect(stdout.split("\n")[0]).toContain("src/new.js");
    expect((await runJson(project, ["resume"])).phases).toMatchObject([
      { discarded: ["src/new.js"], changed: ["src/new.js", "src/a.js"] },
    ]);

    await project.agent(["undo"]);
    expect(sources(project)).toEqual([lines("1", "mine"), "mine\n", "mine\n"]);
  });

  test("is put back beside the worker's own edit of that file", async () => {
    const project = dirtyProject();
    workerRunning(project, [`git checkout -q src/a.js; ${FIX}`, "true"]);
    expect(faultCodes(await dispatch(project))).toEqual([["WIPED"], []]);
    expect(project.read("src/a.js")).toBe(lines("fixed", "mine"));
  });

  test("is not suspected where the worker renames the user's new file", async () => {
    const project = dirtyProject();
    workerRunning(project, "mv src/new.js src/renamed.js");
    expect(faultCodes(await dispatch(project))).toEqual([[]]);
    expect([project.exists("src/new.js"), project.read("src/renamed.js")]).toEqual([false, "mine\n"]);
  });

  test("is not suspected where the worker only edits the user's new lines", async () => {
    const project = dirtyProject();
    workerRunning(project, "echo better | tee src/b.js src/new.js");
    expect(faultCodes(await dispatch(project))).toEqual([[]]);
    expect(sources(project)).toEqual([lines("1", "mine"), "better\n", "better\n"]);
  });
});

test("accepted work is in the user's files before an approval is asked for", async () => {
  const project = installedProject();
  workerRunning(project, FIX);
  const run = await runFlow(project, [{ name: "job", prompt: "Work.", write: ["src"], humanConfirm: true }]);
  expect([run.reason, project.read("src/a.js")]).toEqual(["approval", lines("fixed")]);
});

test("L16: a rejected job that deletes a nested repository loses nothing of it", async () => {
  const project = installedProject();
  project.write({ "src/inner/a.txt": "inner\n" });
  project.git("-C", "src/inner", "init", "--quiet");
  project.git("-C", "src/inner", "add", ".");
  project.git("-C", "src/inner", "commit", "--message", "Inner");
  const worker = workerRunning(project, "rm -rf src/inner");
  expect((await dispatch(project, "--check", "false", "--retries", "0")).reason).toBe("checks");
  expect(project.git("-C", "src/inner", "log", "--format=%s")).toBe("Inner");

  worker.rescript({ "*": { run: "git -C src/inner log --format=%s > src/log", answer } });
  await dispatch(project);
  expect(project.read("src/log")).toBe("Inner\n");
});

test("L14: runs at the top and in a subfolder at once each keep their work", async () => {
  const project = installedProject({ "pkg/keep.txt": "keep\n", "pkg/src/p.js": "" });
  const top = await jobInProgress(project, [FIX]);
  top.worker.rescript({ "*": { run: "echo inner > src/p.js", answer } });
  expect((await dispatch(project, "--workspace", "pkg")).status).toBe("accepted");

  expect((await top.finish()).phases).toMatchObject([
    { status: "accepted", attempts: 1, changed: ["src/a.js"] },
  ]);
  expect([project.read("src/a.js"), project.read("pkg/src/p.js")]).toEqual([lines("fixed"), "inner\n"]);
});

test.each([
  ["--in-place", { args: ["--in-place"] }, {}],
  ["inPlace", {}, { inPlace: true }],
])("with %s a job works in the user's own folder", async (_, options, keys) => {
  const project = installedProject();
  const worker = workerRunning(project, FIX);
  await runFlow(project, [{ name: "job", prompt: "Work.", write: ["src"], ...keys }], options);
  expect([worker.calls()[0].cwd, project.read("src/a.js")]).toEqual([project.root, lines("fixed")]);
});

test("--in-place is refused beside --isolate", async () => {
  const { exitCode, stderr } = await installedProject().agent([
    "dispatch",
    "Work.",
    "--in-place",
    "--isolate",
  ]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--in-place")]);
});

test("a generated file in scope that a check brings up to date lands with its source", async () => {
  const project = installedProject({ "src/generated.js": lines() });
  workerRunning(project, [FIX, "true"]);
  const check = "cmp src/a.js src/generated.js || { cp src/a.js src/generated.js; false; }";
  expect((await dispatch(project, "--check", check)).status).toBe("accepted");
  expect(project.read("src/generated.js")).toBe(lines("fixed"));
});

test.each([
  ["a file", "pwd > src/where"],
  ["a link", "ln -s $PWD/keep.txt src/where"],
])("%s that holds the copy's path is sent back", async (_, write) => {
  const project = installedProject();
  workerRunning(project, [write, "rm src/where; echo . > src/where"]);
  expect([faultCodes(await dispatch(project)), project.read("src/where")]).toEqual([
    [["COPY_PATH"], []],
    ".\n",
  ]);
});

test("a merge is checked again if the user edits while it is being checked", async () => {
  const project = installedProject();
  scriptedWorker(project, { job: { run: FIX, answer } });
  // The second run of the check is that of the merge.
  const runs = join(project.scratch, "runs");
  const check = `cat README.md >> ${runs}; test $(wc -l < ${runs}) != 2 || echo Edited > $HOME/../project/README.md`;
  const item = { name: "job", prompt: "Work.", write: ["src"], checks: [check] };
  const run = await runFlow(project, [{ name: "all", parallel: true, phases: [item] }]);

  expect(run.status).toBe("accepted");
  expect(project.read("../runs")).toBe("Read me\nRead me\nEdited\n");
  expect([project.read("README.md"), project.read("src/a.js")]).toEqual(["Edited\n", lines("fixed")]);
});

test("a save of the same lines at the very moment of landing is kept, and the job is not accepted", async () => {
  const project = installedProject();
  workerRunning(project, FIX);
  const env = { FILE_FAULT_COMMAND: "sed s/^1/mine/ src/a.js > ../mine; cp ../mine src/a.js" };
  const args = ["dispatch", "Work.", "--write", "src", "--retries", "0", "--json"];
  const { stdout } = await withFileFault(project, "run:1", args, { env });
  expect(JSON.parse(stdout)).toMatchObject({ status: "failed", reason: "conflict" });
  expect(project.read("src/a.js")).toBe(lines("mine"));
});
