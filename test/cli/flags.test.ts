// Flags, variables and limits of the commands that run things. The worker is scripted.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";

const files = { "a.txt": "one\n" };
const answer = block([fact("a.txt", 1, "one")]);

it("reads a prompt of - from standard input, shows it with --verbose, and warns against editing only in place", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": answer });
  const { stderr } = await project.agent(["dispatch", "-", "--write", "a.txt", "--verbose"], {
    input: "--piped prompt",
  });
  expect(worker.calls()[0].prompt).toContain("--piped prompt");
  expect(stderr).toContain("--piped prompt");
  expect(stderr).not.toContain("in place");
  expect((await project.agent(["dispatch", "Go.", "--write", "a.txt", "--in-place"])).stderr).toContain(
    "works in place",
  );
});

it("pays no worker for a dry run of dispatch, nor after a wrong flag or command", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": answer });
  expect(await project.agent(["dispatch", "Count the lines.", "--dry-run"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Count the lines."),
  });
  expect((await project.agent(["dispatch", "Go.", "--budget", "lots"])).exitCode).toBe(2);
  expect(await project.agent(["dispach", "Go."])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('did you mean "dispatch"'),
  });
  expect(worker.calls()).toEqual([]);
});

it("prints a way to take an isolated result that works beside uncommitted work", async () => {
  const project = createProject(files);
  project.write({ "a.txt": "mine\n" });
  const { stderr } = await runFlow(project, [{ name: "add", command: "echo run >> a.txt" }], {
    args: ["--isolate"],
  });
  const patch = await project.agent(/harness-agent (diff .*) \| git /.exec(stderr)[1].split(" "));
  await project.exec("git", ["apply"], { input: `${patch.stdout}\n` });
  expect(project.read("a.txt")).toBe("mine\nrun\n");
});

it("gives a check its env and its own timeout, and pays no worker for a check with no program", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, { "*": answer });
  const checks = [
    { run: 'test "$WORD" = one', env: { WORD: "one" } },
    { run: "sleep 600", timeout: "1s" },
  ];
  const run = await runFlow(
    project,
    [
      { name: "bare", prompt: "Go.", checks: [["{{ inputs.words }}"]], continueOnFailure: true },
      { name: "slow", prompt: "Go.", checks },
    ],
    { inputs: { words: { type: "list", default: [] } }, defaults: { retries: 0 } },
  );
  expect(run.phase("bare").message).toContain("names no program");
  expect(run.message).toMatch(/`sleep 600` .*stopped after 1s/);
  expect(worker.keys()).toEqual(["slow"]);
});

it("runs and prune keep to the workspace without --all, and prune spares a paused run without --unfinished", async () => {
  const project = createProject(files);
  const elsewhere = join(project.scratch, "elsewhere");
  mkdirSync(elsewhere);
  const { run } = await runFlow(project, [{ name: "wait", ask: "Go?" }], {
    args: ["--workspace", elsewhere],
  });
  const json = async (...args) => JSON.parse((await project.agent([...args, "--json"])).stdout);
  const prune = async (...flags) => (await json("prune", "--older-than", "0", ...flags)).removed;

  expect([await json("runs"), await json("runs", "--all")]).toMatchObject([[], [{ run }]]);
  expect([await prune("--unfinished"), await prune("--all")]).toEqual([[], []]);
  expect(await prune("--all", "--unfinished")).toEqual([run]);
});

it("keeps its state under XDG_STATE_HOME or the home folder, and refuses an id that could be two runs", async () => {
  const project = createProject(files);
  scriptedWorker(project, { "*": "Hello." });
  const env = { HARNESS_HOME: "", XDG_STATE_HOME: join(project.scratch, "xdg") };
  for (const id of ["talk-1", "talk-2"]) await runJson(project, ["-p", "Hi", "--session", id], { env });
  expect(existsSync(join(env.XDG_STATE_HOME, "harness-kit/runs/talk-1/journal.jsonl"))).toBe(true);
  expect(await project.agent(["undo", "talk"], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/talk-1.*talk-2/),
  });
  const { journal } = await runJson(project, ["-p", "Hi", "--session", "talk"], {
    env: { HARNESS_HOME: "" },
  });
  expect(journal).toBe(join(project.env.HOME, ".local/state/harness-kit/runs/talk/journal.jsonl"));
});

it("resume without an id passes over a later conversation", async () => {
  const project = createProject(files);
  scriptedWorker(project, { "*": "Hello." });
  const { run } = await runFlow(project, [{ name: "wait", ask: "Go?" }]);
  await project.agent(["-p", "Hi"]);
  expect(await runJson(project, ["resume"])).toMatchObject({
    run,
    phases: [{ key: "wait", status: "paused", reason: "question" }],
  });
});

it("W2: a workflow that starts itself stops three deep", async () => {
  const project = createProject(files);
  const log = join(project.scratch, "log");
  const again = `echo run >> ${log}; node ${join(packageRoot, "bin/harness-agent.js")} run ${join(project.scratch, "flow.yaml")} --workspace "$(mktemp -d)"`;
  const run = await runFlow(project, [{ name: "again", command: again }]);
  expect(run.phase("again").output).toContain("nested 3 deep");
  expect(readFileSync(log, "utf8")).toBe("run\n".repeat(3));
});
