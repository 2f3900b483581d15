import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const files = { "a.txt": "one\n" };
const answer = block([fact("a.txt", 1, "one")]);
const ask = { name: "wait", ask: "Go?" };

it("numbers its lines, keeps large fields beside them, fits its schema and is its owner's alone", async () => {
  const project = createProject(files);
  scriptedWorker(project, { "*": ["No block.", `${"long ".repeat(10_000)}${answer}`] });
  await runFlow(project, [
    { name: "job", prompt: "Go.", checks: ["true"] },
    ask,
    { name: "size", command: "wc -c", stdin: "{{ job.output }}" },
  ]);
  const run = await runJson(project, ["resume", "--answer", "yes"]);
  expect(run.phase("size").output.trim()).toBe("49999");

  const events = run.events();
  expect(events.map(({ v, seq }) => [v, seq])).toEqual(events.map((_, index) => [1, index + 1]));
  expect(events.filter(({ ts }) => new Date(ts).toISOString() !== ts)).toEqual([]);
  expect(run.events("attempt.answered")[1].answer).toEqual({
    $blob: expect.stringMatching(/^[0-9a-f]{64}$/),
  });
  const published = z.fromJSONSchema(
    JSON.parse(readFileSync(join(packageRoot, "schemas/journal-event.json"), "utf8")),
  );
  expect(events.filter((event) => !published.safeParse(event).success)).toEqual([]);
  expect(published.safeParse({ ...events[0], tree: 1 }).success).toBe(false);
  expect(
    [run.journal, dirname(run.journal), project.env.HARNESS_HOME].map((path) => statSync(path).mode & 0o077),
  ).toEqual([0, 0, 0]);
});

it("holds no secret-looking variable's value, and no other variable at all", async () => {
  const project = createProject(files);
  const env = {
    DEPLOY_TOKEN: 'tok"en-12345',
    DATABASE_URL: "postgres://app:hunter2hunter2@db/app",
    UNRELATED: "never-printed",
  };
  const command = 'echo "$DEPLOY_TOKEN $DATABASE_URL"; yes "$DEPLOY_TOKEN" | head -c 50000';
  const run = await runJson(project, ["run", workflowFile(project, [{ name: "leak", command }])], { env });
  expect(run.phase("leak").output).toContain(
    "[masked DEPLOY_TOKEN] postgres://app:[masked DATABASE_URL]@db/app",
  );

  const stored = readdirSync(dirname(run.journal), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(
    stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join(),
  ).not.toMatch(/en-12345|hunter2|never-printed/);
});

it("still commits a path that has a secret-looking variable's value in its name", async () => {
  const project = createProject(files);
  const phases = [
    { name: "make", command: "echo new > billing-service.txt" },
    { name: "save", commit: "Make" },
  ];
  await project.agent(["run", workflowFile(project, phases)], {
    env: { SONAR_PROJECT_KEY: "billing-service" },
  });
  expect(project.git("show", "--name-only", "--format=")).toBe("billing-service.txt");
});

it("gives a resume the secret that an input held, from the environment", async () => {
  const project = createProject(files);
  const env = { DEPLOY_TOKEN: "token-12345", DB_PASSWORD: "postgres" };
  const use = {
    name: "use",
    command: 'test "$GIVEN" = "$DEPLOY_TOKEN" && echo postgres',
    env: { GIVEN: "{{ inputs.token }}" },
  };
  const flow = workflowFile(project, [ask, use], { inputs: { token: {} } });
  await runJson(project, ["run", flow, "-i", "token=token-12345"], { env });

  const resume = ["resume", "--answer", "yes"];
  expect(await project.agent(resume)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Set DEPLOY_TOKEN again"),
  });
  expect((await runJson(project, resume, { env })).phase("use").output).toBe("postgres\n");
});

describe("damage", () => {
  async function pausedRun() {
    const project = createProject(files);
    const { journal, run } = await runFlow(project, [{ name: "a", command: "true" }, ask]);
    const rewrite = (change) =>
      writeFileSync(journal, change(readFileSync(journal, "utf8").split("\n")).join("\n"));
    return {
      project,
      journal,
      run,
      rewrite,
      resume: () => project.agent(["resume", run, "--answer", "yes"]),
    };
  }

  it("a torn last line is dropped", async () => {
    const { journal, resume } = await pausedRun();
    appendFileSync(journal, '{"v":1,"seq":99,"ty');
    expect((await resume()).exitCode).toBe(0);
    expect(readFileSync(journal, "utf8")).not.toContain('"seq":99');
  });

  it.each([
    ["a broken line", (lines) => lines.with(2, "{oops"), "damaged at line 3: it is not JSON"],
    ["a missing line", (lines) => lines.toSpliced(1, 1), "damaged at line 2: expected seq 2, found 3"],
    [
      "a wrong field",
      (lines) => lines.with(2, lines[2].replace('"accepted"', '"fine"')),
      "damaged at line 3: status",
    ],
    ["a newer format", (lines) => lines.map((line) => line.replace('"v":1', '"v":2')), "format version 2"],
  ])("%s is named, and the journal is left as it is", async (_, change, message) => {
    const { journal, rewrite, resume } = await pausedRun();
    rewrite(change);
    const damaged = readFileSync(journal, "utf8");
    expect(await resume()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(readFileSync(journal, "utf8")).toBe(damaged);
  });
});

describe("when it cannot be written", () => {
  const jobs = [
    { name: "first", prompt: "Go." },
    { name: "second", prompt: "Go." },
  ];

  it.each([
    ["attempt.started", []],
    ["phase.settled", ["first"]],
  ])("a full disk at %s stops the run before the next worker, and it can be resumed", async (type, paid) => {
    const project = createProject(files);
    const worker = scriptedWorker(project, { "*": answer });
    const args = [
      "--import",
      join(packageRoot, "test/support/programs/journal-fault.js"),
      join(packageRoot, "bin/harness-agent.js"),
      "run",
      workflowFile(project, jobs),
    ];
    expect(await project.exec("node", args, { env: { JOURNAL_FAULT: `full:${type}` } })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/Cannot write the journal .* no space left/),
    });
    expect(worker.keys()).toEqual(paid);
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect(worker.keys()).toEqual(["first", "second"]);
  });

  it("a state folder that cannot be made stops it before anything runs", async () => {
    const project = createProject(files);
    const worker = scriptedWorker(project, { "*": answer });
    const result = await project.agent(["run", workflowFile(project, jobs)], {
      env: { HARNESS_HOME: join(project.root, "a.txt/state") },
    });
    expect(result).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("state folder"),
    });
    expect(worker.calls()).toEqual([]);
  });
});
