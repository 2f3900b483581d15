import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;
const files = { "keep.txt": "keep\n", "a.txt": lines(1, 7) };
const edit = { name: "edit", command: "sed -i s/^1/run/ a.txt; echo new > new.txt" };

it("undo keeps the user's edits from before, during and after the run, and can itself be taken back", async () => {
  const project = createProject(files);
  project.write({ "before.txt": "mine\n" });
  await runFlow(project, [edit, { name: "wait", ask: "Go?" }, { name: "more", command: "rm keep.txt" }]);
  project.write({ "during.txt": "mine\n" });
  await runJson(project, ["resume", "--answer", "yes"]);
  expect(
    (await project.agent(["diff"])).stdout.match(/^diff.*/gm).map((line) => line.split("b/")[1]),
  ).toEqual(["a.txt", "keep.txt", "new.txt"]);
  expect((await project.agent(["diff", "more"])).stdout).not.toContain("a.txt");
  project.write({ "a.txt": lines("run", "mine") });

  const { exitCode, stderr } = await project.agent(["undo"]);
  expect([exitCode, project.read("a.txt")]).toEqual([0, lines(1, "mine")]);
  expect(project.git("status", "--porcelain")).toBe(" M a.txt\n?? before.txt\n?? during.txt");
  expect([(await project.agent(["undo"])).exitCode, (await project.agent(["resume"])).exitCode]).toEqual([
    2, 2,
  ]);

  const patch = await project.agent(/harness-agent (diff .*) \|/.exec(stderr)[1].split(" "), {
    stripFinalNewline: false,
  });
  await project.exec("git", ["apply"], { input: patch.stdout });
  expect([project.read("a.txt"), project.exists("keep.txt")]).toEqual([lines("run", "mine"), false]);
});

it("undo refuses, and changes nothing, when a later edit conflicts", async () => {
  const project = createProject(files);
  await runFlow(project, [edit]);
  project.write({ "a.txt": lines("mine", 7) });
  expect(await project.agent(["undo"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("a.txt"),
  });
  expect([project.read("a.txt"), project.exists("new.txt")]).toEqual([lines("mine", 7), true]);
});

it("undo takes out the half-done work of a run that was killed in place", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": { write: { "a.txt": "half" }, waitFor: "never" } });
  const running = project.agent(["dispatch", "Go.", "--write", "a.txt", "--in-place"]);
  await worker.called();
  running.kill("SIGKILL");
  await running;
  expect(await runJson(project, ["undo"])).toMatchObject({
    exitCode: 0,
    status: "undone",
    changed: ["a.txt"],
  });
  expect(project.git("status", "--porcelain")).toBe("");
});

it("an undo that was killed is finished by the next", async () => {
  const project = createProject(files);
  const run = await runFlow(project, [edit]);
  const env = {
    NODE_OPTIONS: `--import ${join(packageRoot, "test/support/programs/journal-fault.js")}`,
    JOURNAL_FAULT: `kill:${run.events().length + 1}`,
  };
  expect((await project.agent(["undo"], { env })).signal).toBe("SIGKILL");
  expect((await project.agent(["undo"])).exitCode).toBe(0);
  expect(project.git("status", "--porcelain")).toBe("");
});

it("a conversation that goes on after an undo can be undone again", async () => {
  const project = createProject(files);
  const answer = block([fact("keep.txt", 1, "keep")]);
  scriptedWorker(project, {
    "turn#1": { write: { one: "" }, answer },
    "turn#2": { write: { two: "" }, answer },
  });
  for (const file of ["one", "two"]) {
    await project.agent(["-p", "Go.", "--session", "talk"]);
    expect(project.git("status", "--porcelain")).toBe(`?? ${file}`);
    await project.agent(["undo"]);
  }
  expect(project.git("status", "--porcelain")).toBe("");
});

it("a phase whose name begins a run's id is still a phase, and an empty id is no run", async () => {
  const project = createProject(files);
  scriptedWorker(project, { "*": "Hello." });
  await project.agent(["-p", "Hi", "--session", "editing"]);
  await runFlow(project, [edit]);
  expect((await project.agent(["diff", "edit"])).stdout).toContain("+run");
  expect([(await project.agent(["undo", ""])).exitCode, project.exists("new.txt")]).toEqual([2, true]);
});

it("restore goes back to a snapshot of the run, and keeps what the user edited since", async () => {
  const project = createProject(files);
  await runFlow(project, [
    edit,
    { name: "wait", ask: "Go?" },
    { name: "back", restore: "{{ edit.before }}" },
  ]);
  project.write({ "a.txt": lines("run", "mine") });
  expect((await runJson(project, ["resume", "--answer", "yes"])).phase("back").changed).toEqual([
    "a.txt",
    "new.txt",
  ]);
  expect([project.read("a.txt"), project.exists("new.txt")]).toEqual([lines(1, "mine"), false]);

  const run = await runFlow(project, [
    { name: "a", command: "echo HEAD" },
    { name: "back", restore: "{{ a.output }}" },
  ]);
  expect(run.message).toContain("not a snapshot of this run");
});

it("prune deletes old runs, and leaves a paused one able to resume", async () => {
  const project = createProject(files);
  scriptedWorker(project, {
    "*": { write: { "b.txt": "b\n" }, answer: block([fact("keep.txt", 1, "keep")]) },
  });
  const done = await runFlow(project, [edit]);
  const paused = await runJson(project, [
    "run",
    workflowFile(project, [{ name: "job", prompt: "Go.", write: ["b.txt"], humanConfirm: true }]),
  ]);
  const prune = async (...flags) => JSON.parse((await project.agent(["prune", "--json", ...flags])).stdout);

  expect(await prune()).toEqual({ removed: [], kept: 2 });
  expect(await prune("--older-than", "0", "--dry-run")).toEqual({ removed: [done.run], kept: 1 });
  expect((await project.agent(["runs"])).stdout).toMatch(
    new RegExp(`${paused.run} .* paused \\(approval\\).*\n${done.run} .* accepted`),
  );
  await prune("--older-than", "0");
  expect(readdirSync(join(project.env.HARNESS_HOME, "runs"))).toEqual([paused.run]);

  expect((await runJson(project, ["resume", "--approve"])).status).toBe("accepted");
  expect((await project.agent(["undo"])).exitCode).toBe(0);
  expect([project.exists("b.txt"), project.exists("new.txt")]).toEqual([false, true]);
});

it("prune frees the snapshots of a workspace that is gone, but none that a kept run needs when it is back", async () => {
  const project = createProject(files);
  const answer = block([fact("keep.txt", 1, "keep")]);
  const worker = scriptedWorker(project, { "*": { waitFor: "never" } });
  await runFlow(project, [
    { name: "a", command: "echo finished > x" },
    { name: "b", command: "rm x" },
  ]);
  // This run will be killed, so only its journal names the snapshot with this text, and its copy stays.
  project.write({ "a.txt": "uncommitted\n" });
  const running = project.agent(["dispatch", "Go.", "--write", "a.txt", "--isolate"]);
  await worker.called();
  project.write({ "a.txt": "later\n" });

  const state = (folder) => {
    const parent = join(project.env.HARNESS_HOME, folder);
    return join(parent, readdirSync(parent)[0]);
  };
  const stored = () => project.git("-C", state("snapshots"), "cat-file", "--batch-all-objects", "--batch");
  const prune = (...flags) =>
    project.agent(["prune", "--all", "--older-than", "0", ...flags], { cwd: project.scratch });
  expect((await prune("--unfinished")).stdout).toMatch(/^Deleted 1 run .* keeping 1\.$/);
  running.kill("SIGKILL");
  await running;
  // Nothing was freed under the live run.
  expect(stored()).toContain("finished");
  const hasCopy = () => existsSync(join(state("copies"), "1/files"));
  expect(hasCopy()).toBe(true);

  const unmounted = join(project.scratch, "unmounted");
  renameSync(project.root, unmounted);
  expect((await prune()).stdout).toBe("Deleted 0 runs, keeping 1.");
  expect([project.exists("."), hasCopy()]).toEqual([false, true]);
  renameSync(unmounted, project.root);
  expect(stored()).not.toContain("finished");
  worker.rescript({ "*": { run: "echo more >> a.txt", answer } });
  const { branch, journal } = await runJson(project, ["resume"]);
  expect(project.git("show", `${branch}:a.txt`)).toBe("uncommitted\nmore");

  // No run is left to lead to this store.
  rmSync(dirname(journal), { recursive: true });
  renameSync(project.root, unmounted);
  await prune();
  renameSync(unmounted, project.root);
  expect([stored(), hasCopy()]).toEqual(["", false]);
});
