import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createProject } from "../../support/project.ts";

const FLOW = `
inputs: { task: {}, test: { type: command, default: touch ran } }
executors: { mine: { command: [touch, ran] } }
phases:
  - name: look
    executor: codex
    prompt: "Find out why: {{ inputs.task }}"
    contextFiles: [src/cart.js]
    output: { cause: string, files: [string] }
  - name: rounds
    repeat: { max: 4, until: review.data.verdict == "ship" }
    phases:
      - name: patch
        executor: [claude, mine]
        prompt: "Round {{ round }}: {{ look.data.cause }}{% if previous %} Mend {{ previous.review.data.notes }}{% endif %}"
        write: [src/**]
        checks: ["{{ inputs.test }}"]
        retries: 1
      - name: review
        executor: mine
        prompt: "Review {{ rounds.diff }}"
        output: { verdict: ship | rework, notes: string }
        retries: 0
  - name: port
    forEach: look.data.files
    parallel: 2
    write: [src/**]
    phases: [{ name: convert, prompt: "Convert {{ item }}", write: ["{{ item }}"] }]
  - { name: smoke, command: touch ran, continueOnFailure: true }
  - { name: rescue, when: "!smoke.ok", script: step.mjs, with: { log: "{{ smoke.output }}" } }
  - { name: never, when: "!look.ok", prompt: Unreachable }
  - { name: why, ask: "Keep round {{ rounds.round }}?", humanConfirm: true }
  - { name: back, restore: "{{ rounds.before }}" }
  - { name: save, commit: "Fix {{ inputs.task }}" }
`;

const setUp = (files = {}) =>
  createProject({
    "flow.yaml": FLOW,
    "src/cart.js": "export const total = 1;\n",
    "step.mjs": 'import { writeFileSync } from "node:fs"; writeFileSync("ran", "");',
    ...files,
  });

async function planOf(project, ...args) {
  const { exitCode, stdout } = await project.agent([
    "run",
    "flow.yaml",
    "totals",
    "--dry-run",
    "--json",
    ...args,
  ]);
  const plan = JSON.parse(stdout);
  return { ...plan, exitCode, at: (key) => plan.phases.find((phase) => phase.key === key) };
}

const stubbed = (stubs, files) => planOf(setUp({ "stubs.yaml": stubs, ...files }), "--stubs", "stubs.yaml");

test("a dry run needs no worker, starts nothing, and writes nothing anywhere", async () => {
  const project = setUp();
  const { exitCode, stdout } = await project.agent(["run", "flow.yaml", "totals", "--dry-run"]);
  expect(exitCode).toBe(0);
  expect(project.git("status", "--porcelain", "--ignored")).toBe("");
  expect(existsSync(project.env.HARNESS_HOME)).toBe(false);
  expect([...readdirSync(project.env.HOME), ...readdirSync(project.env.TMPDIR)]).toEqual([]);

  expect(stdout).toMatch(/arguments +codex exec /);
  expect(stdout).toContain("Find out why: totals");
  expect(stdout).toMatch(/1\s+export const total = 1;/);
  expect(stdout).toContain("Round 2: ‹look.data.cause› Mend ‹review.data.notes›");
  expect(stdout).not.toContain("Round 3");
  expect(stdout).toContain("Review ‹rounds.diff›");
  expect(stdout).toMatch(/must pass +touch ran/);
  expect(stdout).toMatch(/only if +‹!smoke.ok›/);
  expect(stdout).toContain("Keep round ‹rounds.round›?");
  expect(stdout.split("\n").at(-1)).toBe(
    "At most 15 worker calls, plus 3 for each item of port, plus 4 if executors fall back.",
  );
});

test("what only a run can decide is marked, and what is certain is decided", async () => {
  const plan = await planOf(setUp());
  expect(plan.at("rounds").undecided).toEqual({ until: 'review.data.verdict == "ship"' });
  expect(plan.at("rounds#4/review").status).toBe("planned");
  expect(plan.at("port#1/convert").step.scope).toMatchObject({ write: ["‹item›"], bounds: [["src/**"]] });
  expect(plan.at("port#1/convert").step.executors.map(({ name }) => name)).toEqual([
    "claude",
    "codex",
    "agent",
  ]);
  expect(plan.at("rescue")).toMatchObject({ status: "planned", step: { input: { log: "‹smoke.output›" } } });
  expect(plan.at("never").status).toBe("skipped");
});

test("the brief of a dry run is the one that the worker gets", async () => {
  const project = setUp({
    "flow.yaml": `
inputs: { task: {} }
executors: { mine: { command: [sh, -c, cat > $HOME/brief] } }
phases:
  - { name: job, executor: mine, prompt: "{{ inputs.task }}", contextFiles: src/*.js, checks: [true], retries: 0 }
`,
  });
  const plan = await planOf(project);
  await project.agent(["run", "flow.yaml", "totals"]);
  expect(plan.at("job").step.brief).toBe(project.read("../home/brief"));
});

test("a job's keys are its own, else the file's defaults, else the cautious ones", async () => {
  const flow = `
inputs: { task: {} }
defaults: { executor: claude, retries: 5, maxTurns: 7, evidence: { facts: 3 } }
phases:
  - { name: bare, prompt: Go }
  - { name: own, prompt: Go, retries: 0, allow: [npm run], checks: [make test], evidence: { cite: src/* } }
`;
  const plan = await planOf(setUp({ "flow.yaml": flow }));
  expect(plan.at("bare").step).toMatchObject({
    retries: 5,
    maxTurns: 7,
    scope: { write: [] },
    allow: [],
    network: false,
    verify: "strict",
    stallMs: 10 * 60_000,
    timeoutMs: 2 * 60 * 60_000,
  });
  const { step } = plan.at("own");
  expect(step).toMatchObject({ retries: 0, evidence: { facts: 3, cite: ["src/*"] } });
  expect(step.executors[0].arguments.join(" ")).toMatch(/Bash\(npm run.*Bash\(make test/);
});

test("stubs choose the rounds, the items and the branches", async () => {
  const plan = await stubbed(`
look: { data: { files: [src/a.js, src/cart.js] } }
review:
  - data: { verdict: rework, notes: Too slow }
  - data: { verdict: ship }
smoke: { ok: true }
`);
  expect(plan.phases.filter(({ status }) => status === "planned").map(({ key }) => key)).toEqual(
    `look rounds rounds#1/patch rounds#1/review rounds#2/patch rounds#2/review
     port port#1/convert port#2/convert smoke why back save`.split(/\s+/),
  );
  expect(plan.at("rounds#2/patch").step.brief).toContain("Round 2: ‹look.data.cause› Mend Too slow");
  expect(plan.at("port#2/convert").step.scope.write).toEqual(["src/cart.js"]);
  expect(plan.at("why").step.question).toBe("Keep round 2?");
  expect(plan).toMatchObject({ exitCode: 0, workerCalls: { most: 15, each: [], fallbacks: 2 } });
});

test.each([
  ["a loop that never ends", "review: { data: { verdict: rework } }", "exhausted", "rounds#4/review"],
  ["a job that fails", "look: { ok: false }", "worker", "look"],
  [
    "a path outside the group's scope",
    "look: { data: { files: [.github/ci.yml] } }",
    "scope",
    "port#1/convert",
  ],
])("stubs that lead to %s end the dry run as they would a run", async (_, stubs, reason, last) => {
  const plan = await stubbed(stubs);
  expect(plan).toMatchObject({ exitCode: 1, status: "failed", reason });
  expect(plan.phases.at(-1).key).toBe(last);
});

test("a used workflow is walked with unknown inputs, and can be stubbed whole or in part", async () => {
  const files = {
    "flow.yaml": `
inputs: { task: {} }
phases:
  - { name: size, command: wc -l }
  - { name: sub, use: ./inner.yaml, with: { rounds: "{{ size.data }}" } }
  - { name: show, ask: "{{ sub.output }} {{ sub.phases.step.output }}" }
`,
    "inner.yaml": `
inputs: { rounds: { type: number } }
phases: [{ name: again, repeat: { max: "{{ inputs.rounds }}" }, phases: [{ name: step, prompt: Go }] }]
`,
  };
  const open = await planOf(setUp(files));
  expect(open.workerCalls).toMatchObject({ most: 0, each: [{ group: "sub/again", per: "round", most: 3 }] });

  const plan = await stubbed(
    "size: { output: '2' }\nsub: { output: whole }\nsub/step: { output: part }",
    files,
  );
  expect(plan.workerCalls).toMatchObject({ most: 6, each: [] });
  expect(plan.at("show").step.question).toBe("whole part");
});

test("faults in the stubs are all reported, with positions", async () => {
  const project = setUp({
    "stubs.yaml":
      "lok: {}\nrounds: {}\nreview:\n  - { data: { verdict: shp, note: x } }\n  - { okay: true }\n",
  });
  const { exitCode, stderr } = await project.agent([
    "run",
    "flow.yaml",
    "x",
    "--dry-run",
    "--stubs",
    "stubs.yaml",
  ]);
  expect(stderr).toContain('stubs.yaml:1:1: unknown phase "lok"; did you mean "look"?');
  expect(stderr).toContain("stubs.yaml:2:1: rounds is a group");
  expect(stderr).toContain('stubs.yaml:4:24: review.data.verdict is never "shp"; did you mean "ship"?');
  expect(stderr).toContain('stubs.yaml:4:29: review.data has no field "note"; did you mean "notes"?');
  expect(stderr).toContain('stubs.yaml:5:7: unknown key "okay"');
  expect(exitCode).toBe(2);
});

test("--stubs without --dry-run is refused rather than run for real", async () => {
  const project = setUp({ "stubs.yaml": "" });
  const { exitCode, stderr } = await project.agent(["run", "flow.yaml", "x", "--stubs", "stubs.yaml"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--dry-run")]);
  expect(existsSync(project.env.HARNESS_HOME)).toBe(false);
});

test("loops too long to walk end the dry run, and it says so", async () => {
  const loop = (name, inner) => `{ name: ${name}, repeat: { max: 10000 }, phases: [${inner}] }`;
  const project = setUp({ "flow.yaml": `phases: [${loop("a", loop("b", "{ name: c, command: make }"))}]` });
  const { stdout } = await project.agent(["run", "flow.yaml", "--dry-run"]);
  expect(stdout.split("\n").at(-1)).toContain("stops after 20000 phases");
});
