import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isRunning } from "../support/processes.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const files = { "keep.txt": "keep\n", "src/a.txt": "1\n2\n3\n4\n5\n6\n7\n" };
const answer = block([fact("keep.txt", 1, "keep")]);
const job = (name, keys = {}) => ({ name, prompt: `Do ${name}.`, write: ["src/**"], ...keys });
const statusOfLatest = async (project) =>
  JSON.parse((await project.agent(["runs", "--json"])).stdout)[0].status;

describe("after a failure", () => {
  it("puts the work back beside the user's edits, with fresh retries, and repeats nothing that settled", async () => {
    const project = createProject(files);
    const worker = scriptedWorker(project, {
      first: answer,
      second: [{ run: "sed -i s/1/one/ src/a.txt", answer: "" }, "", "", answer],
    });
    expect((await runFlow(project, [job("first"), job("second", { retries: 1 })])).reason).toBe("facts");
    expect(project.read("src/a.txt")).toBe(files["src/a.txt"]);

    project.write({ "src/a.txt": "1\n2\n3\n4\n5\n6\nmine\n", "notes.txt": "mine\n" });
    const run = await runJson(project, ["resume"]);
    expect(run.phase("second")).toMatchObject({ status: "accepted", attempts: 4, changed: ["src/a.txt"] });
    expect(worker.keys()).toEqual(["first", "second", "second", "second", "second"]);
    expect([project.read("src/a.txt"), project.read("notes.txt")]).toEqual([
      "one\n2\n3\n4\n5\n6\nmine\n",
      "mine\n",
    ]);
  });

  it("goes on when the work that it puts back has removed one of the job's context files", async () => {
    const project = createProject(files);
    scriptedWorker(project, { job: [{ write: { "src/a.txt": null } }, answer] });
    await runFlow(project, [job("job", { retries: 0, contextFiles: ["src/a.txt"] })]);
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
  });

  it("counts what a command wrote the first time among its changes, and commits it", async () => {
    const project = createProject(files);
    await runFlow(project, [
      { name: "generate", command: "echo made > made.txt; test -e ready" },
      { name: "save", commit: "Generate" },
      { name: "back", restore: "{{ generate.before }}" },
    ]);
    project.write({ ready: "" });
    expect((await runJson(project, ["resume"])).phase("generate").changed).toEqual(["made.txt"]);
    expect(project.git("show", "--name-only", "--format=")).toBe("made.txt");
    expect([project.exists("made.txt"), project.exists("ready")]).toEqual([false, true]);
  });

  it("drops the earlier --model when --executor names another, and keeps the user's edits through each rejection", async () => {
    const project = createProject(files);
    const worker = scriptedWorker(project, { job: { exit: 1 } }, { names: ["one", "two"] });
    await runFlow(project, [job("job")], { args: ["--executor", "one", "--model", "small"] });
    project.write({ "src/a.txt": "mine\n" });
    await project.agent(["resume", "--executor", "one"]);
    expect(project.read("src/a.txt")).toBe("mine\n");
    await project.agent(["resume", "--executor", "two"]);
    expect(worker.calls().map(({ model }) => model)).toEqual(["small", "small", undefined]);
  });

  it("uses the workflow that the run began with, and keeps failures that were passed over", async () => {
    const project = createProject(files);
    const log = join(project.scratch, "log");
    const phases = [
      { name: "soft", command: `echo soft >> ${log}; exit 1`, continueOnFailure: true },
      { name: "hard", command: `test -e ready && cat ${log}` },
    ];
    expect((await runFlow(project, phases)).exitCode).toBe(1);
    rmSync(workflowFile(project, []));
    project.write({ ready: "" });
    expect((await runJson(project, ["resume"])).phase("hard").output).toBe("soft\n");
  });
});

it("replays a loop that was cut short no further than it went", async () => {
  const project = createProject(files);
  const hang = (name) => [{ name, command: "sleep 600", continueOnFailure: true }];
  const cut = { timeout: "300ms", continueOnFailure: true };
  const command = [
    "echo",
    "{{ rounds.results.size }} {{ rounds.round }} {{ a.status }} {{ each.results.size }} {{ never.results.size }}",
  ];
  const paused = await runFlow(project, [
    { name: "rounds", repeat: { max: 5 }, ...cut, phases: hang("a") },
    { name: "each", forEach: "[1, 2, 3]", ...cut, phases: hang("b") },
    {
      name: "outer",
      write: ["src/**"],
      phases: [{ name: "never", repeat: { max: 4 }, write: ["{{ 'keep.txt' }}"], ...cut, phases: hang("c") }],
    },
    { name: "live", command, humanConfirm: true },
    { name: "replayed", command },
  ]);
  const run = await runJson(project, ["resume", "--approve"]);
  expect([paused.phase("live").output, run.phase("replayed").output]).toEqual(
    Array(2).fill("1 1 failed 1 0\n"),
  );
});

describe("beside a writing run", () => {
  /** Starts one that has changed `src/a.txt`, and ends when `finish` is called. */
  async function setUp(script) {
    const project = createProject(files);
    const [go, done] = [join(project.scratch, "go"), join(project.scratch, "done")];
    const dispatch = { waitFor: go, answer };
    const worker = scriptedWorker(project, { dispatch, ...script(done) });
    const writer = async () => {
      const calls = worker.calls().length;
      const running = project.agent(["dispatch", "Go.", "--write", "src/**"]);
      await worker.called(calls + 1);
      return async () => {
        await worker.called(calls + 2);
        project.write({ "src/a.txt": "theirs\n" });
        writeFileSync(go, "");
        expect((await running).exitCode).toBe(0);
        writeFileSync(done, "");
      };
    };
    return { project, worker, writer };
  }
  const look = (name, keys = {}) => ({ name, prompt: "Look.", retries: 0, ...keys });

  it("a read-only group keeps what that run finished, and then holds its own workers to account", async () => {
    const { project, writer } = await setUp((done) => ({
      a: { waitFor: done, answer },
      b: answer,
      c: { write: { "stray.txt": "" }, answer },
    }));
    const finish = await writer();
    const reading = runFlow(project, [
      { name: "g", parallel: 1, phases: ["a", "b", "c"].map((name) => look(name)) },
    ]);
    await finish();
    const run = await reading;
    expect(run.phases.map(({ reason }) => reason ?? null)).toEqual(["scope", null, null, "scope"]);
    expect(project.git("status", "--porcelain")).toBe(" M src/a.txt");
  });

  it("a read-only job with an MCP server undoes nothing of it", async () => {
    const { project, writer } = await setUp((done) => ({ a: { waitFor: done, answer } }));
    project.write({ ".harness-kit/config.yaml": "mcp: { tools: { command: [cat] } }\n" });
    const finish = await writer();
    const reading = runFlow(project, [look("a", { mcp: ["tools"] })]);
    await finish();
    expect([(await reading).status, project.read("src/a.txt")]).toEqual(["accepted", "theirs\n"]);
  });

  it("a read-only job that is resumed and rejected again undoes nothing of it", async () => {
    const { project, writer } = await setUp((done) => ({ a: ["No block.", { waitFor: done }] }));
    const { run } = await runFlow(project, [look("a")]);
    const finish = await writer();
    const reading = runJson(project, ["resume", run]);
    await finish();
    expect([(await reading).reason, project.read("src/a.txt")]).toEqual(["facts", "theirs\n"]);
  });
});

describe("after a stop in place", () => {
  async function startHanging(turn) {
    const project = createProject(files);
    const worker = scriptedWorker(project, { job: { ...turn, waitFor: "never" } });
    const running = project.agent(["run", workflowFile(project, [job("job")]), "--in-place", "--json"]);
    await worker.called();
    return { project, worker, running, pid: worker.calls()[0].pid };
  }

  it("Ctrl-C stops the worker and leaves its work for resume", async () => {
    const { project, worker, running, pid } = await startHanging({
      write: { "src/half.txt": "half\n", "stray.txt": "" },
    });
    running.kill("SIGINT");
    const { exitCode, stdout } = await running;
    expect([exitCode, JSON.parse(stdout).status, isRunning(pid)]).toEqual([130, "interrupted", false]);
    expect(project.git("status", "--porcelain")).toBe("?? src/half.txt");

    project.write({ "notes.txt": "mine\n" });
    worker.rescript({ job: answer });
    expect((await runJson(project, ["resume"])).phase("job")).toMatchObject({
      status: "accepted",
      attempts: 1,
      changed: ["src/half.txt"],
    });
    expect(project.read("notes.txt")).toBe("mine\n");
  });

  it("R2: after kill -9, one of two resumes stops the survivor, keeps the baseline and goes on", async () => {
    const write = {
      "src/half.txt": "half\n",
      "keep.txt": "stray\n",
      ".harness-kit/config.yaml": "executor: [broken",
      ".git/hooks/pre-commit": "planted",
    };
    const { project, worker, running, pid } = await startHanging({ write });
    expect(await statusOfLatest(project)).toBe("running");
    running.kill("SIGKILL");
    await running;
    expect([await statusOfLatest(project), isRunning(pid)]).toEqual(["interrupted", true]);

    const go = join(project.scratch, "go");
    worker.rescript({ job: { waitFor: go, answer } });
    const resumes = [project.agent(["resume"]), project.agent(["resume"])];
    expect(await Promise.race(resumes)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/in use by process \d+/),
    });
    await worker.called(2);
    expect(isRunning(pid)).toBe(false);
    writeFileSync(go, "");

    const winner = (await Promise.all(resumes)).find(({ exitCode }) => exitCode === 0);
    expect(winner.stderr).toContain("saved and undone: .harness-kit/config.yaml, keep.txt");
    expect(project.exists(".git/hooks/pre-commit")).toBe(false);
    expect(project.git("status", "--porcelain")).toBe("?? src/half.txt");
  });

  it("a second writing run is refused by name, and a read-only one undoes nothing of the first", async () => {
    const { project, worker, running } = await startHanging({});
    const [{ run }] = JSON.parse((await project.agent(["runs", "--json"])).stdout);
    expect(await project.agent(["dispatch", "Go.", "--write", "**"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`run ${run}`),
    });

    // Its quote was true when it began, which is enough where somebody else is writing.
    worker.rescript({ "*": { write: { "keep.txt": "as if by the first run\n" }, answer } });
    expect((await runJson(project, ["dispatch", "Look.", "--in-place"])).status).toBe("accepted");
    expect(project.read("keep.txt")).toBe("as if by the first run\n");
    running.kill("SIGTERM");
    await running;
  });
});

it("R3: --from runs a phase and every later one again, with fresh values", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": `old ${answer}` });
  const phases = [
    job("a"),
    { name: "g", repeat: { max: 2 }, phases: [job("b")] },
    job("c", { prompt: "Given {{ b.output }}." }),
  ];
  await runFlow(project, phases);
  worker.rescript({ "*": `new ${answer}` });

  expect((await runJson(project, ["resume"])).status).toBe("accepted");
  expect(worker.calls()).toHaveLength(4);
  await runJson(project, ["resume", "--from", "g#2/b"]);
  expect(worker.keys().slice(4)).toEqual(["g#2/b", "c"]);
  expect(worker.calls().at(-1).prompt).toContain("Given new.");
  await runJson(project, ["resume", "--from", "b"]);
  expect(worker.keys().slice(6)).toEqual(["g#1/b", "g#2/b", "c"]);
  expect(await project.agent(["resume", "--from", "nothing"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("a, g, b, c"),
  });
});

it("--from also runs again what began later in a group beside the phase's own", async () => {
  const project = createProject(files);
  const began = join(project.scratch, "began");
  const worker = scriptedWorker(project, {
    early: { waitFor: began, answer },
    other: { run: `touch ${began}`, answer },
    late: answer,
  });
  const group = (name, ...names) => ({ name, phases: names.map((inner) => job(inner, { write: [] })) });
  await runFlow(project, [
    { name: "both", parallel: true, phases: [group("left", "early", "late"), group("right", "other")] },
  ]);
  const run = await runJson(project, ["resume", "--from", "other"]);
  expect([run.status, run.phase("both/left/late")?.status]).toEqual(["accepted", "accepted"]);
  expect(worker.keys().filter((key) => key.endsWith("late"))).toHaveLength(2);
});

describe("people", () => {
  it("an approval pauses with the diff and the facts; a comment sends the job back", async () => {
    const project = createProject(files);
    const worker = scriptedWorker(project, {
      job: [
        { write: { "src/new.txt": "draft\n" }, answer },
        { write: { "src/more.txt": "more\n" }, answer },
      ],
    });
    const paused = await runFlow(project, [
      job("job", { humanConfirm: true }),
      { name: "after", command: "true" },
    ]);
    expect(paused).toMatchObject({ exitCode: 3, status: "paused", reason: "approval" });
    expect(paused.stderr).toMatch(new RegExp(`\\+draft[^]*✓ keep.txt:1[^]*resume ${paused.run} --approve`));

    expect((await runJson(project, ["resume"])).reason).toBe("approval");
    expect((await project.agent(["resume", "--answer", "x"])).exitCode).toBe(2);
    expect(
      (await runJson(project, ["resume", paused.run.slice(0, 4), "--reject", "Say {{ more }}."])).reason,
    ).toBe("approval");
    expect(worker.calls()[1].prompt).toContain("Say {{ more }}.");

    const run = await runJson(project, ["resume", "--approve"]);
    expect([run.status, run.phase("job").changed, worker.calls().length]).toEqual([
      "accepted",
      ["src/more.txt", "src/new.txt"],
      2,
    ]);
  });

  it("rejecting anything but a job fails the run", async () => {
    const project = createProject(files);
    await runFlow(project, [
      { name: "plan", command: "echo plan", humanConfirm: true },
      { name: "act", command: "touch acted" },
    ]);
    expect(await runJson(project, ["resume", "--reject", "Too risky."])).toMatchObject({
      exitCode: 1,
      reason: "approval",
    });
    expect(project.exists("acted")).toBe(false);
  });

  it("--yes approves, and never answers a question", async () => {
    const project = createProject(files);
    const phases = [
      { name: "a", command: "true", humanConfirm: true },
      { name: "q", ask: "Which colour?" },
      { name: "b", command: ["echo", "{{ q.output }}"] },
    ];
    expect(await runFlow(project, phases, { args: ["--yes"] })).toMatchObject({
      exitCode: 3,
      reason: "question",
      message: "q asks: Which colour?",
    });
    expect((await project.agent(["resume", "--approve"])).exitCode).toBe(2);
    expect((await runJson(project, ["resume", "--answer", "Teal"])).phase("b").output).toBe("Teal\n");
  });

  it("a worker cannot answer an approval", async () => {
    const project = createProject(files);
    const paused = await runFlow(project, [{ name: "a", ask: "May I?" }]);
    const said = join(project.scratch, "said");
    const binary = join(import.meta.dirname, "../../bin/harness-agent.js");
    scriptedWorker(project, {
      "*": { run: `node ${binary} resume ${paused.run} --answer yes 2> ${said} || true`, answer },
    });
    await runJson(project, ["dispatch", "Go."]);
    expect(readFileSync(said, "utf8")).toContain("Only a person can answer");
    expect(paused.events("pause.answered")).toEqual([]);
  });
});
