import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, scriptedWorker, workflowFile } from "../support/scripted.ts";

const files = { "a.txt": "one\ntwo\n" };
const one = fact("a.txt", 1, "one");
const say = (name, text, rest = {}) => ({ name, command: ["printf", "%s", text], ...rest });
const statuses = (run) => run.phases.map(({ key, status }) => `${key} ${status}`);

describe("in order", () => {
  it("stops at the first failure, with its output and exit code", async () => {
    const run = await runFlow(createProject(), [
      say("a", "hi"),
      {
        name: "each",
        forEach: '["true", "false", "true"]',
        continueOnFailure: true,
        phases: [{ name: "try", command: ["{{ item }}"] }],
      },
      { name: "b", command: "echo oops >&2; exit 5" },
      say("c", "no"),
    ]);
    expect(run).toMatchObject({ exitCode: 1, reason: "command" });
    expect(statuses(run)).toEqual([
      "a accepted",
      "each failed",
      "each#1/try accepted",
      "each#2/try failed",
      "b failed",
    ]);
    expect(run.phase("b")).toMatchObject({ output: "oops\n", exitCode: 5 });
  });

  it("prints the result on standard output and progress on standard error, with no escape codes", async () => {
    const project = createProject();
    const { stdout, stderr } = await project.agent([
      "run",
      workflowFile(project, [say("a", "\u0007\u001b[2Jred $(id); *")]),
    ]);
    expect(stdout).toBe("red $(id); *");
    expect(stderr).toContain("a accepted");
    expect(stderr).not.toContain("\u001b");
  });

  it("passes JSON output on as data, through env and stdin", async () => {
    const run = await runFlow(createProject(), [
      { name: "a", command: `echo noise >&2; echo '{"n": 2}'` },
      {
        name: "b",
        when: "a.data.n + 1 == 3",
        command: 'cat; echo " $N"',
        stdin: "{{ a.data }}",
        env: { N: "{{ a.data.n }}" },
      },
    ]);
    expect(run.phase("b").output).toBe('{"n":2} 2\n');
  });

  it("skips a phase, and the phases of a skipped group, with null data", async () => {
    const run = await runFlow(createProject(), [
      { name: "g", when: "false", phases: [say("a", '{"n": 1}')] },
      say("b", "x", { when: "a.data.n > 0" }),
      say("c", "{{ g.status }} {{ a.status }} {{ b.ok }}"),
    ]);
    expect(run.phase("c").output).toBe("skipped skipped false");
  });

  it("bounds a command and a group by their timeouts", async () => {
    const hang = (name) => ({ name, command: "sleep 600", continueOnFailure: true });
    const run = await runFlow(createProject(), [
      { name: "slow", command: "sleep 600", timeout: "200ms", continueOnFailure: true },
      { name: "g", timeout: "200ms", continueOnFailure: true, phases: [hang("inner"), say("never", "x")] },
      { name: "h", timeout: "200ms", phases: [hang("last")] },
    ]);
    expect(run.phases.map(({ key, reason }) => `${key} ${reason}`)).toEqual([
      "slow timeout",
      "g timeout",
      "g/inner timeout",
      "h timeout",
      "h/last timeout",
    ]);
  });

  it("marks a fact as stale once a later change has overtaken it", async () => {
    const project = createProject(files);
    scriptedWorker(project, { look: block([one, fact("a.txt", 2, "two")]) });
    const show = "{% for f in look.facts %}{% if f.stale %}stale{% else %}true{% endif %} {% endfor %}";
    const run = await runFlow(project, [
      { name: "look", prompt: "Look." },
      say("early", show),
      { name: "edit", command: "printf 'one\\n2\\n' > a.txt" },
      say("late", show),
    ]);
    expect([run.phase("early").output, run.phase("late").output]).toEqual(["true true ", "true stale "]);
  });
});

describe("repeat", () => {
  it("R9: gives a failing test's output to the fix, and succeeds in its last round", async () => {
    const project = createProject(files);
    const worker = scriptedWorker(project, {
      fix: { write: { "a.txt": "one\nfixed\n" }, answer: block([one]) },
    });
    const run = await runFlow(project, [
      {
        name: "rounds",
        repeat: { max: 2, until: "test.ok" },
        phases: [
          {
            name: "test",
            command: "grep fixed a.txt || { echo expected fixed >&2; exit 1; }",
            continueOnFailure: true,
          },
          { name: "fix", when: "!test.ok", prompt: "Round {{ round }}: {{ test.output }}", write: ["a.txt"] },
        ],
      },
      say("after", "{{ test.status }} {{ rounds.results.size }} {{ rounds.changed }}"),
    ]);
    expect(statuses(run).slice(1, 5)).toEqual([
      "rounds#1/test failed",
      "rounds#1/fix accepted",
      "rounds#2/test accepted",
      "rounds#2/fix skipped",
    ]);
    expect(worker.calls()[0].prompt).toContain("Round 1: expected fixed");
    expect(run.phase("after").output).toBe('accepted 2 ["a.txt"]');
  });

  it.each([
    [{ max: 2, until: "false" }, "exhausted", 2],
    [{ max: 2, until: "false", exhausted: "continue" }, null, 2],
    [{ max: 2, while: "true" }, "exhausted", 2],
    [{ max: 2, while: "round <= 2" }, null, 2],
    [{ max: 2, while: "false" }, null, 0],
    [{ max: 3 }, null, 3],
  ])("%j ends with %s after %d rounds", async (repeat, reason, rounds) => {
    const run = await runFlow(createProject(), [{ name: "g", repeat, phases: [say("a", "x")] }]);
    expect([run.reason, run.phases.length - 1]).toEqual([reason, rounds]);
  });

  it("reaches the previous round, the change so far, and an outer loop", async () => {
    const run = await runFlow(createProject(files), [
      {
        name: "outer",
        repeat: { max: 3 },
        phases: [
          { name: "add", command: 'echo "r$R" | tee -a a.txt', env: { R: "{{ round }}" } },
          {
            name: "each",
            forEach: '["x", "y"]',
            phases: [
              say(
                "show",
                "{{ outer.round }}{{ item }} of {{ outer.results.size }}{% if outer.previous %} after {{ outer.previous.add.output }}{% endif %}",
              ),
            ],
          },
          say("diff", "{{ outer.diff }}"),
        ],
      },
    ]);
    expect([run.phase("outer#1/each#2/show").output, run.phase("outer#3/each#1/show").output]).toEqual([
      "1y of 1",
      "3x of 3 after r2\n",
    ]);
    expect(run.phase("outer#2/diff").output).toContain("+r1\n+r2\n");
  });
});

describe("scope from a group", () => {
  const each = (items) => [
    {
      name: "each",
      forEach: JSON.stringify(items),
      write: ["app/**"],
      phases: [{ name: "job", prompt: "Go.", write: ["{{ item }}"], retries: 0 }],
    },
  ];

  it("takes a computed path for a file, not a glob", async () => {
    const project = createProject({ ...files, "app/[id]/page.tsx": "a\n", "app/i/page.tsx": "b\n" });
    const worker = scriptedWorker(project, {
      job: { write: { "app/[id]/page.tsx": "new\n" }, answer: block([one]) },
    });
    expect((await runFlow(project, each(["app/[id]/page.tsx"]))).status).toBe("accepted");
    worker.rescript({ job: { write: { "app/i/page.tsx": "new\n" }, answer: block([one]) } });
    expect((await runFlow(project, each(["app/[id]/page.tsx"]))).reason).toBe("scope");
  });

  it("bounds each job in it, however wide the job's own write", async () => {
    const project = createProject(files);
    scriptedWorker(project, { job: { write: { "app/new.txt": "", "b.txt": "" }, answer: block([one]) } });
    const job = { name: "job", prompt: "Go.", write: ["**"], retries: 0 };
    const run = await runFlow(project, [{ name: "g", write: ["app/**"], phases: [job] }]);
    expect(run.events("attempt.judged")).toMatchObject([
      { faults: [{ reason: "scope", code: "OUT_OF_SCOPE" }] },
    ]);
    expect(run.message).toMatch(/: b\.txt\.$/);
  });

  it.each(["a.txt", "**", "app/../a.txt"])(
    "refuses the computed write %s before a worker is paid",
    async (path) => {
      const project = createProject(files);
      const worker = scriptedWorker(project, { job: block([one]) });
      expect((await runFlow(project, each([path]))).reason).toBe("scope");
      expect(worker.calls()).toEqual([]);
    },
  );

  it("never lets a job edit the workflow that is running", async () => {
    const flow = "workflow: own\nphases: [{ name: job, prompt: Go., write: ['**'], retries: 0 }]\n";
    const project = createProject({ ...files, "own.yaml": flow });
    scriptedWorker(project, { job: { write: { "own.yaml": "changed" }, answer: block([one]) } });
    expect((await project.agent(["run", "own.yaml"])).stderr).toContain("(scope)");
    expect(project.read("own.yaml")).toBe(flow);
  });
});

it("refuses a workflow that commits, before anything runs, where there is no git", async () => {
  const project = createProject({}, { git: false });
  const phases = [
    { name: "make", command: "touch made" },
    { name: "g", phases: [{ name: "save", commit: "Save" }] },
  ];
  expect(await project.agent(["run", workflowFile(project, phases)])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("no git repository"),
  });
  expect(project.exists("made")).toBe(false);
});

it("use runs another workflow with its own names and typed inputs", async () => {
  const project = createProject();
  workflowFile(project, [say("a", "{{ inputs.list | size }}"), say("b", '{"ok": true}')], {
    workflow: "inner",
    inputs: { list: { type: "list" } },
  });
  const run = await runFlow(project, [
    say("a", '["x", "y"]'),
    { name: "sub", use: "./inner.yaml", with: { list: "{{ a.data }}" } },
    say("end", "{{ sub.phases.a.output }} {{ sub.data.ok }} {{ a.output }}"),
  ]);
  expect(run.phase("sub/a").status).toBe("accepted");
  expect(run.phase("end").output).toBe('2 true ["x", "y"]');
});

describe("script", () => {
  async function runScript(source) {
    const project = createProject();
    writeFileSync(join(project.scratch, "s.mjs"), source);
    return {
      project,
      run: await runFlow(project, [
        { name: "s", script: "s.mjs", args: ["--a b"], with: { n: 1 }, env: { V: "v" } },
      ]),
    };
  }

  it("gets its arguments, input and environment, and may print", async () => {
    const { project, run } = await runScript(
      'export default async (args, { cwd, env, input }) => (console.log("x"), { success: true, output: cwd, data: [args, input, env.V] });',
    );
    expect(run.phase("s")).toMatchObject({ output: project.root, data: [["--a b"], { n: 1 }, "v"] });
  });

  it.each([
    ['export default () => ({ success: false, output: "why" });', "command", "why"],
    ['export default () => { throw new Error("boom"); };', "command", "boom"],
    ["export default () => process.exit(0);", "output", ""],
    ['export default () => ({ success: "yes" });', "output", ""],
    ["export const other = 1;", "command", "default export"],
  ])("fails on `%s`", async (source, reason, output) => {
    const { run } = await runScript(source);
    expect(run.phase("s")).toMatchObject({
      status: "failed",
      reason,
      output: expect.stringContaining(output),
    });
  });

  it.each([true, false])(
    "has its failure printed once, with continueOnFailure: %s",
    async (continueOnFailure) => {
      const project = createProject({
        "s.mjs": 'export default () => ({ success: false, output: "No.\\nThe cause." });',
      });
      const phases = [
        { name: "s", script: `${project.root}/s.mjs`, continueOnFailure },
        { name: "next", command: "true" },
      ];
      const { stdout, stderr } = await project.agent(["run", workflowFile(project, phases)]);
      expect([stdout, stderr].map((text) => text.includes("The cause."))).toEqual([
        !continueOnFailure,
        continueOnFailure,
      ]);
    },
  );
});

describe("serve", () => {
  /** The test keeps the port, so that nothing else can take it, and answers 503 until the socket does. */
  async function setUp() {
    const project = createProject(files);
    const socketPath = join(project.scratch, "socket");
    const front = createServer((_, response) =>
      get({ socketPath, agent: false }, (reply) => reply.pipe(response)).on("error", () =>
        response.writeHead(503).end(),
      ),
    ).listen(0, "127.0.0.1");
    onTestFinished(() => void front.close());
    await once(front, "listening");
    const url = `http://127.0.0.1:${front.address().port}/`;
    return { project, socketPath, url, worker: scriptedWorker(project, { job: block([one]) }) };
  }

  it("is up for the job and its checks, is not blamed on the worker, and is stopped afterwards", async () => {
    const { project, socketPath, url, worker } = await setUp();
    const server = `fs.writeFileSync("server.log", ""); setTimeout(() => http.createServer((_, r) => r.end()).listen("${socketPath}"), 300)`;
    const run = await runFlow(project, [
      {
        name: "job",
        prompt: "Go.",
        serve: { command: ["node", "-e", server], url },
        checks: [["node", "-e", `fetch("${url}").then(({ ok }) => assert(ok))`]],
      },
    ]);
    expect(run.phase("job")).toMatchObject({ status: "accepted", attempts: 1 });
    expect(worker.calls()[0].prompt).toContain(url);
    expect((await fetch(url)).status).toBe(503);
  });

  it("is refused when something else answers at its address", async () => {
    const { project, socketPath, url } = await setUp();
    const other = createServer((_, response) => response.end()).listen(socketPath);
    onTestFinished(() => void other.close());
    const run = await runFlow(project, [
      { name: "job", prompt: "Go.", serve: { command: "sleep 600", url } },
    ]);
    expect(run).toMatchObject({ reason: "command", message: expect.stringContaining("already answers") });
  });

  it("fails with the server's output, before a worker is paid, when it dies", async () => {
    const { project, url, worker } = await setUp();
    const run = await runFlow(project, [
      { name: "job", prompt: "Go.", serve: { command: "echo no port; exit 3", url } },
    ]);
    expect(run).toMatchObject({
      reason: "command",
      message: expect.stringMatching(/exited with 3[^]*no port$/),
    });
    expect(worker.calls()).toEqual([]);
  });
});
