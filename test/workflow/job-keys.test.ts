// The worker is scripted: no model is involved.
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const FILES = { "a.txt": "one\n" };
const ANSWER = block([fact("a.txt", 1, "one")]);

test("folders names the workflow's, the run's and the state folder", async () => {
  const project = createProject(FILES);
  const command = ["echo", "{{ folders.workflow }}", "{{ folders.run }}", "{{ folders.state }}"];
  const run = await runFlow(project, [{ name: "where", command }]);
  expect(run.phase("where").output.trim().split(" ")).toEqual([
    project.scratch,
    dirname(run.journal),
    project.env.HARNESS_HOME,
  ]);
});

test("base takes a git revision, from a folder inside the repository too", async () => {
  const project = createProject({ "pkg/a.txt": "old\n" });
  project.write({ "pkg/a.txt": "new\n" });
  project.commit();
  scriptedWorker(project, { "*": block([fact("a.txt", 1, "old", { at: "before" })]) });
  const from = (base) =>
    runFlow(project, [{ name: "read", prompt: "Read.", base, retries: 0 }], { args: ["--workspace", "pkg"] });

  expect((await from("HEAD~1")).status).toBe("accepted");
  expect((await from("HEAD")).reason).toBe("facts");
  expect((await from("--all")).message).toMatch(/"--all" .*snapshot.*revision/);
});

test("evidence.absent is searched for by the harness, whatever the answer claims", async () => {
  const project = createProject({ ...FILES, "b.txt": "oldName()\n" });
  const worker = scriptedWorker(project, {
    "*": [ANSWER, { write: { "b.txt": "newName()\n" }, answer: ANSWER }],
  });
  const evidence = { absent: { text: "{{ inputs.old }}", in: "*.txt" } };
  const phases = [{ name: "rename", prompt: "Rename.", write: ["b.txt"], evidence }];

  const run = await runFlow(project, phases, { inputs: { old: { default: "oldName(" } } });
  expect(run.phase("rename")).toMatchObject({ status: "accepted", attempts: 2 });
  expect(worker.calls()[0].prompt).toContain("A search for `oldName(` in `*.txt` must find nothing.");
  expect(worker.calls()[1].prompt).toMatch(/present, at b\.txt:1/);

  const empty = await runFlow(project, phases, { inputs: { old: { default: null } } });
  expect(empty.message).toMatch(/could never fail/);
});

test("a computed write lies within its group's once the job's own exclusions are counted", async () => {
  const project = createProject(FILES);
  scriptedWorker(project, { "*": ANSWER });
  const writing = (write) =>
    runFlow(project, [
      { name: "group", write: ["**", "!docs/**"], phases: [{ name: "job", prompt: "Go.", write }] },
    ]);
  expect((await writing(['{{ "**" }}', "!docs/**"])).status).toBe("accepted");
  expect((await writing(['{{ "**" }}'])).reason).toBe("scope");
});

test("a check runs only when its condition holds", async () => {
  const project = createProject(FILES);
  scriptedWorker(project, { "*": ANSWER });
  const checked = (strict) =>
    runFlow(
      project,
      [{ name: "job", prompt: "Go.", retries: 0, checks: [{ run: "false", when: "inputs.strict" }] }],
      {
        inputs: { strict: { type: "boolean", default: strict } },
      },
    );
  expect((await checked(false)).status).toBe("accepted");
  expect((await checked(true)).reason).toBe("checks");
});

test("a job's timeout can be computed", async () => {
  const project = createProject(FILES);
  scriptedWorker(project, { "*": { waitFor: "never" } });
  const limited = (time) =>
    runFlow(project, [{ name: "job", prompt: "Go.", timeout: "{{ inputs.time }}" }], {
      inputs: { time: { default: time } },
    });
  expect((await limited("300ms")).reason).toBe("timeout");
  expect((await limited("soon")).message).toMatch(/timeout .*duration .* "soon"/);
});

test.each([
  [{ unlike: "claude" }, [], "codex"],
  [{ unlike: "codex" }, [], "claude"],
  [{ unlike: "scripted" }, [], "scripted"],
  [{ unlike: "claude", executor: "scripted" }, [], "scripted"],
  [{ unlike: "claude" }, ["--model", "mine"], "scripted"],
])("with %j and %j, %s is tried first", async (keys, args, first) => {
  const project = createProject(FILES);
  scriptedWorker(project, {});
  const run = await runFlow(project, [{ name: "job", prompt: "Go.", ...keys }], {
    args: ["--dry-run", ...args],
  });
  expect(run.phase("job").step.executors.map(({ name }) => name)).toEqual([...new Set([first, "scripted"])]);
});

test("a vendor that is not installed gives way to the next executor, which does not get its model", async () => {
  const project = createProject(FILES);
  const worker = scriptedWorker(project, { "*": ANSWER });
  const run = await runFlow(project, [
    { name: "unlike", prompt: "Go.", unlike: "claude" },
    { name: "listed", prompt: "Go.", executor: ["codex", "scripted"], model: "theirs" },
  ]);
  expect(run.phases).toMatchObject(Array(2).fill({ status: "accepted", executor: "scripted" }));
  expect(worker.calls().map(({ model }) => model)).toEqual([undefined, undefined]);
});

test("autoResume takes up an unfinished run with the same inputs, and no other", async () => {
  const project = createProject(FILES);
  const phases = [{ name: "wait", command: "true", humanConfirm: true }];
  const file = workflowFile(project, phases, { autoResume: true, inputs: { task: {} } });

  const [task, env] = ["token-12345 [masked OTHER]", { DEPLOY_TOKEN: "token-12345" }];
  const first = await runJson(project, ["run", file, task], { env });
  expect(await runJson(project, ["run", file, task, "--yes"], { env })).toMatchObject({
    run: first.run,
    status: "accepted",
  });
  const second = await runJson(project, ["run", file, task], { env });
  const third = await runJson(project, ["run", file, "two"]);
  expect(new Set([first.run, second.run, third.run]).size).toBe(3);
});
