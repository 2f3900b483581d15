// `land` in any parallel group, and a workflow for each task, with a scripted worker.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectFaults } from "../support/faults.ts";
import { runFlow, runJson, workflowFile } from "../support/scripted.ts";
import { blocked, done, night, until, untilLanded } from "./night.ts";

test("a group with land brings each item to the user's files as it is ready, under the checks of those before it", async () => {
  const { project, worker } = night({});
  worker.rescript({
    "each#1/port": done({ "notes.txt": "first\n", "first.txt": "" }),
    "each#2/port": [
      done({ "notes.txt": "second\n" }, { run: until("test -e first.txt") }),
      done({ "notes.txt": "first\nsecond\n", "not-first": "" }),
      done({ "not-first": null }),
    ],
    "each#3/port": [blocked("How?"), done({ "third.txt": "" })],
    "each#4/port": done({}),
  });
  project.write({ "draft.txt": "mine\n" });
  const items = [
    { name: "first" },
    { name: "second" },
    { name: "third", after: ["second"] },
    { name: "idle" },
  ];
  const paused = await runFlow(project, [
    {
      name: "each",
      forEach: items.map((item) => ({ after: [], ...item })),
      parallel: 2,
      land: { id: "{{ item.name }}", after: "{{ item.after }}" },
      phases: [
        {
          name: "port",
          prompt: "Port it.",
          write: ["**"],
          checks: [{ run: ["test", "!", "-e", "not-{{ item.name }}"] }],
        },
      ],
    },
    { name: "sum", command: ["echo", "{{ each.results | map: 'port' | map: 'status' | join: ' ' }}"] },
  ]);

  expect(paused.tasks.map(({ status }) => status)).toEqual(["landed", "landed", "question", "unchanged"]);
  expect(paused.events("item.returned").map(({ faults }) => faults[0].reason)).toEqual([
    "conflict",
    "checks",
  ]);
  expect(project.read("notes.txt")).toBe("first\nsecond\n");

  const run = await runJson(project, ["resume", "--task", "third", "--answer", "So."]);
  expect([run.exitCode, run.phase("sum").output.trim()]).toEqual([0, "accepted accepted accepted accepted"]);
  await project.agent(["undo"]);
  expect(project.git("status", "--short")).toBe("?? draft.txt");
});

test("land is checked before the run, and its ids before any item", async () => {
  await expectFaults(
    `phases:
  - { name: a, land: true, phases: [{ name: b, command: "true" }] }
  - { name: c, forEach: [1], parallel: 2, land: { id: "{{ iten }}" }, phases: [{ name: d, command: "true" }] }
`,
    [
      ["land: true", "parallel"],
      ["iten", "iten"],
    ],
  );
  const { project } = night({});
  const group = {
    name: "each",
    forEach: [1, 2],
    parallel: 2,
    land: { after: "{{ item }}" },
    phases: [{ name: "a", command: "true" }],
  };
  expect(await runFlow(project, [group])).toMatchObject({
    status: "failed",
    reason: "output",
    message: expect.stringContaining("land.after"),
  });
});

test("with --workflow, a conflict goes back to the job that may mend it, and the later phases see only the task's own change", async () => {
  const { project, worker, start, landedOn } = night({ a: {}, b: {} }, { files: { "plans/list.txt": "" } });
  const flow = workflowFile(
    project,
    [
      {
        name: "work",
        phases: [
          { name: "spec", prompt: "{{ inputs.word }}: {{ inputs.task }}", write: ["plans/**"] },
          { name: "code", prompt: "Code.", write: ["*.txt"] },
        ],
      },
      { name: "review", prompt: "Changed: {{ work.changed | join: ' ' }}." },
    ],
    { inputs: { task: {}, word: {} } },
  );
  const own = (id) => done({ [`${id}.txt`]: "" });
  worker.rescript({
    "tasks#1/workflow/work/spec": done({ "plans/list.txt": "a\n" }),
    "tasks#1/workflow/work/code": own("a"),
    "tasks#2/workflow/work/spec": [
      done({ "plans/list.txt": "b\n" }, { run: untilLanded("a") }),
      done({ "plans/list.txt": "a\nb\n" }),
    ],
    "tasks#2/workflow/work/code": own("b"),
    review: done({}),
  });
  const run = await start("--workflow", flow, "-i", "word={{ text }}", "--branch", "night");

  expect([run.exitCode, landedOn("night")]).toEqual([0, ["a", "b"]]);
  const calls = worker.calls().filter(({ key }) => key.startsWith("tasks#2/"));
  expect(calls.map(({ key, attempt }) => `${key.split("/").at(-1)} ${attempt}`)).toEqual([
    "spec 1",
    "code 1",
    "review 1",
    "spec 2",
    "code 1",
    "review 1",
  ]);
  expect(calls[0].prompt).toContain("{{ text }}: Do b");
  expect(calls.at(-1).prompt).toContain("Changed: b.txt plans/list.txt.");
  // The workflow runs no tests, so the landing is what proves it.
  expect(run.tasks.map(({ proof }) => proof.verdict)).toEqual(["holds", "holds"]);
});

test("a task's own workflow that touches the tests unproved waits for a look at its landing", async () => {
  const { project, worker, source, start, resume } = night({}, { files: { "test/a.test.js": "one\n" } });
  const workflow = workflowFile(project, [{ name: "edit", prompt: "{{ inputs.task }}", write: ["**"] }], {
    inputs: { task: {} },
  });
  writeFileSync(
    source,
    JSON.stringify([
      { id: "a", title: "A", workflow },
      { id: "b", title: "B" },
    ]),
  );
  worker.rescript({
    edit: [done({ "test/a.test.js": "two\n" }), done({ "test/a.test.js": "three\n" })],
    task: done({ "b.txt": "" }),
  });

  const run = await start();
  expect(run.tasks).toMatchObject([
    { status: "look", proof: { findings: [{ code: "UNCHECKED" }] } },
    { status: "landed" },
  ]);
  expect((await resume("--reject", "Say three.")).statuses.a).toBe("look");
  expect(worker.calls().at(-1).prompt).toContain("Say three.");
  expect((await resume("--approve")).exitCode).toBe(0);
  expect(project.git("show", `${run.branch}:test/a.test.js`)).toBe("three");
});
