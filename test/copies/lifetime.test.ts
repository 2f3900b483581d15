// Copies across stops, kills and many runs.
import { readdirSync, statfsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "../support/processes.ts";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";
import { describeDisk } from "../workspace/open.ts";
import { answer, BOTH_WAYS, dispatch, FIX, installedProject, lines, workerRunning } from "./setting.ts";

const copiesIn = (project) =>
  Object.keys(describeDisk(join(project.env.HARNESS_HOME, "copies"))).filter((path) =>
    path.endsWith("/keep.txt"),
  );

/** Stops a job whose worker has written `src/half.js`, and is still at work. */
async function stopMidTurn(project, signal, ...flags) {
  const worker = scriptedWorker(project, {
    "*": { run: "echo half | tee src/half.js src/half.log .env", waitFor: "never", answer },
  });
  const running = project.agent(["dispatch", "Work.", "--write", "src", ...flags]);
  await worker.called();
  running.kill(signal);
  await running;
  worker.rescript({ "*": { run: "grep -q real .env && cp src/half.log src/whole.js", answer } });
  return { worker, run: readdirSync(join(project.env.HARNESS_HOME, "runs"))[0] };
}

describe.for(BOTH_WAYS)("%s", ([, tags]) => {
  test.for(["SIGINT", "SIGKILL"])(
    "after %s the user's files are as they were, and a resume has the work, at the same path",
    { tags },
    async (signal) => {
      const project = installedProject();
      const before = describeDisk(project.root);
      const { worker } = await stopMidTurn(project, signal);
      expect(describeDisk(project.root)).toEqual(before);

      expect((await runJson(project, ["resume"])).phases).toMatchObject([
        { status: "accepted", changed: ["src/half.js", "src/whole.js"] },
      ]);
      expect([project.read("src/half.log"), project.read(".env")]).toEqual(["half\n", "MODE=real\n"]);
      const [first, second] = worker.calls();
      expect([second.cwd, isRunning(first.pid)]).toEqual([first.cwd, false]);
    },
  );
});

test("L14: a new run beside a killed run's worker harms neither", async () => {
  const project = installedProject();
  const { worker, run } = await stopMidTurn(project, "SIGKILL");
  await project.agent(["prune"]);
  worker.rescript({ "*": { run: `test ! -e src/half.js && ${FIX}`, answer } });
  expect((await dispatch(project)).phases).toMatchObject([{ status: "accepted", changed: ["src/a.js"] }]);
  expect(isRunning(worker.calls()[0].pid)).toBe(false);

  worker.rescript({ "*": answer });
  expect((await runJson(project, ["resume", run])).phases).toMatchObject([
    { status: "accepted", changed: ["src/half.js"] },
  ]);
  expect([project.read("src/a.js"), project.read("src/half.js")]).toEqual([lines("fixed"), "half\n"]);
});

test("a killed turn of an isolated run keeps its work too", async () => {
  const project = installedProject();
  await stopMidTurn(project, "SIGKILL", "--isolate");
  const { branch } = await runJson(project, ["resume"]);
  expect(project.git("show", `${branch}:src/whole.js`)).toBe("half");
});

test("copies do not pile up, doctor shows their size, and prune frees them", async () => {
  const project = installedProject();
  workerRunning(project, "touch src/$(basename $(dirname $HK_PHASE))");
  await dispatch(project);
  await dispatch(project, "--isolate");
  expect(copiesIn(project)).toHaveLength(1);
  await runFlow(project, [
    {
      name: "all",
      forEach: "[1, 2, 3, 4, 5, 6]",
      parallel: true,
      phases: [{ name: "job", prompt: "Work.", write: ["src"] }],
    },
  ]);
  expect(copiesIn(project)).toHaveLength(4);

  const { checks } = JSON.parse((await project.agent(["doctor", "--json"])).stdout);
  expect(checks.find(({ name }) => name === "state").message).toMatch(/[1-9]\d* MB of copies/);
  await project.agent(["prune"]);
  expect(copiesIn(project)).toEqual([]);
});

test("a copy that a worker has ruined is made again", async () => {
  const project = installedProject();
  workerRunning(
    project,
    "rm -rf .git; echo nonsense > .git; mkdir node_modules/locked; touch node_modules/locked/a; chmod 0 node_modules/locked",
  );
  await dispatch(project);
  workerRunning(project, "git log --format=%s > src/log");
  await dispatch(project);
  expect(project.read("src/log")).toBe("commit\n");
});

test("a disk that is too full for a copy is named before a worker is paid, and keeps no half of one", async () => {
  const project = installedProject();
  const worker = workerRunning(project, FIX);
  // It takes no room here, and a copy of it would.
  const { bavail, bsize } = statfsSync(project.scratch);
  const huge = join(project.root, "node_modules/dep/huge");
  writeFileSync(huge, "");
  truncateSync(huge, bavail * bsize + 1e10);
  const preload = join(packageRoot, "test/support/programs/no-clones.js");
  const run = await runJson(project, ["dispatch", "Work."], { env: { NODE_OPTIONS: `--import=${preload}` } });

  expect(run).toMatchObject({
    exitCode: 1,
    reason: "command",
    message: expect.stringMatching(/no room.*HARNESS_HOME/),
  });
  expect([worker.calls(), copiesIn(project)]).toEqual([[], []]);
});
