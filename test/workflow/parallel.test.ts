import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const files = { "keep.txt": "keep\n", "list.txt": "1\n2\n3\n4\n5\n6\n7\n" };
const answer = block([fact("keep.txt", 1, "keep")]);
const each = (items, keys = {}, parallel = 2) => [
  {
    name: "each",
    forEach: JSON.stringify(items),
    parallel,
    phases: [{ name: "job", prompt: "{{ item }}", write: ["**"], retries: 0, ...keys }],
  },
];

it("runs items at once in reused copies, and merges edits to one file", async () => {
  const project = createProject(files);
  const meet = (name) => join(project.scratch, name);
  const worker = scriptedWorker(project, {
    "each#1/job": { run: `sed -i s/1/one/ list.txt; touch ${meet("a")}`, waitFor: meet("b"), answer },
    "each#2/job": { run: `sed -i s/7/seven/ list.txt; touch ${meet("b")}`, waitFor: meet("a"), answer },
    "each#3/job": { run: "cp list.txt seen.txt", answer },
  });
  const run = await runFlow(project, [
    ...each(["a", "b", "c"]),
    { name: "end", command: ["echo", "{{ each.results | map: 'item' }} {{ each.changed }}"] },
  ]);

  expect(project.read("list.txt")).toBe("one\n2\n3\n4\n5\n6\nseven\n");
  expect(project.read("seen.txt")).toBe(files["list.txt"]);
  expect(run.phase("end").output).toBe('["a","b","c"] ["list.txt","seen.txt"]\n');
  const folders = new Set(worker.calls().map(({ cwd }) => cwd));
  expect([folders.size, folders.has(project.root)]).toEqual([2, false]);
});

it("lands the others when an item fails, and resume runs only that one", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, {
    "each#1/job": [{ write: { "a.txt": "a\n" }, answer: "No block." }, answer],
    "each#2/job": { write: { "b.txt": "b\n" }, answer },
  });
  expect(await runFlow(project, each(["a", "b"], {}, 1))).toMatchObject({ reason: "facts" });
  expect(project.git("status", "--porcelain")).toBe("?? b.txt");

  expect((await runJson(project, ["resume"])).status).toBe("accepted");
  expect(worker.keys()).toEqual(["each#1/job", "each#2/job", "each#1/job"]);
  expect(project.git("status", "--porcelain")).toBe("?? a.txt\n?? b.txt");
});

it("fails the later of two conflicting items, and resume runs it on the merged tree", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, {
    "each#1/job": { run: "echo a >> list.txt", answer },
    "each#2/job": { run: "echo b >> list.txt", answer },
  });
  const run = await runFlow(project, each(["a", "b"]));
  expect([run.reason, run.phase("each#1/job").status, run.phase("each#2/job").reason]).toEqual([
    "conflict",
    "accepted",
    "conflict",
  ]);
  expect(project.read("list.txt")).toBe(`${files["list.txt"]}a\n`);
  expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+b");

  expect((await runJson(project, ["resume"])).status).toBe("accepted");
  expect(project.read("list.txt")).toBe(`${files["list.txt"]}a\nb\n`);
  expect(worker.keys().slice(2)).toEqual(["each#2/job"]);
});

it("runs each distinct check once more on the merged tree, and changes nothing when that fails", async () => {
  const project = createProject(files);
  scriptedWorker(project, {
    "each#1/job": { write: { a: "" }, answer },
    "each#2/job": { write: { b: "" }, answer },
  });
  const run = await runFlow(project, each(["a", "b"], { checks: ["! { test -e a && test -e b; }"] }));
  expect(run.reason).toBe("checks");
  expect(run.events("check.finished").map(({ ok }) => ok)).toEqual([true, true, false]);
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await project.agent(["diff", "--rejected"])).stdout).toMatch(/b\/a[^]*b\/b/);
});

it("drops a check that had to fail once its item has gone on, and reads a conflicting item as failed", async () => {
  const project = createProject(files);
  scriptedWorker(project, { "*": answer });
  const phases = [
    { name: "reproduce", prompt: "Go.", checks: [{ run: "test -e fixed", expect: "fail" }] },
    { name: "fix", command: 'echo "$ITEM" > fixed', env: { ITEM: "{{ item }}" } },
  ];
  const run = await runFlow(project, [
    { name: "each", forEach: '["a", "b"]', parallel: 1, continueOnFailure: true, phases },
    { name: "end", command: ["echo", "{% for result in each.results %}{{ result.fix.ok }} {% endfor %}"] },
  ]);
  expect([project.read("fixed"), run.phase("end").output]).toEqual(["a\n", "true false \n"]);
});

it("holds an item that is resumed to the checks of those that landed before it", async () => {
  const project = createProject(files);
  scriptedWorker(project, { a: { write: { a: "" }, answer }, b: [{ write: { b: "" } }, answer] });
  const job = (name, checks) => ({ name, prompt: "Go.", write: [name], retries: 0, checks });
  await runFlow(project, [
    { name: "both", parallel: true, phases: [job("a", ["test ! -e b"]), job("b", [])] },
  ]);

  const run = await runJson(project, ["resume"]);
  expect([run.reason, project.git("status", "--porcelain")]).toEqual(["checks", "?? a"]);
  expect(run.stderr).toContain(`resume ${run.run} --from both`);
});

it("gives a check on the merged tree the secret that it had, and none that a text merely names", async () => {
  const project = createProject(files);
  scriptedWorker(project, { a: { write: { a: "" }, answer }, b: [{ write: { b: "" } }, answer] });
  const seen = join(project.scratch, "seen");
  const check = { run: `echo "$GIVEN" >> ${seen}`, env: { GIVEN: "{{ inputs.given }}" } };
  const job = (name, checks) => ({ name, prompt: "Go.", write: [name], retries: 0, checks });
  const phases = [{ name: "both", parallel: true, phases: [job("a", [check]), job("b", [])] }];
  const flow = workflowFile(project, phases, { inputs: { given: {} } });
  const env = { DEPLOY_TOKEN: "token-12345" };
  const given = "token-12345 [masked DEPLOY_TOKEN] [masked  OTHER] [masked OTHER]";

  await runJson(project, ["run", flow, "-i", `given=${given}`], { env });
  const run = await runJson(project, ["resume"], { env });
  expect(run.status).toBe("accepted");
  expect(readFileSync(seen, "utf8")).toBe(`${given}\n`.repeat(3));
  expect(readFileSync(run.journal, "utf8")).not.toContain("token-12345");
});

it("runs a group's read-only jobs side by side, in as many copies as run at once", async () => {
  const project = createProject(files);
  const meet = (name) => join(project.scratch, name);
  const worker = scriptedWorker(project, {
    a: { run: `touch ${meet("a")}`, waitFor: meet("b"), answer: `A ${answer}` },
    b: { run: `touch ${meet("b")}`, waitFor: meet("a"), answer: `B ${answer}` },
    c: answer,
  });
  const run = await runFlow(project, [
    {
      name: "council",
      parallel: 2,
      phases: [
        { name: "a", prompt: "Look." },
        { name: "b", prompt: "Look." },
        { name: "c", prompt: "Look." },
      ],
    },
    { name: "end", command: ["echo", "{{ a.output }}{{ b.output }}"] },
  ]);
  expect(run.phase("end").output).toBe("AB\n");
  expect(new Set([project.root, ...worker.calls().map(({ cwd }) => cwd)]).size).toBe(3);
  const third = run.events("phase.started").find(({ key }) => key === "council/c");
  expect(third.seq).toBeGreaterThan(run.events("phase.settled")[0].seq);
});

it("keeps an item's work across a pause, while the other items go on", async () => {
  const project = createProject(files);
  const worker = scriptedWorker(project, {
    "each#1/job": { write: { a: "a" }, answer },
    "each#2/job": { write: { b: "b" }, answer },
  });
  expect((await runFlow(project, each(["a", "b"], { humanConfirm: true }, 1))).exitCode).toBe(3);
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await runJson(project, ["resume", "--approve"])).exitCode).toBe(3);
  expect((await runJson(project, ["resume", "--approve"])).exitCode).toBe(0);
  expect([project.read("a"), project.read("b"), worker.calls().length]).toEqual(["a", "b", 2]);
});

it(
  "R6: an isolated run's worker cannot write to the checkout by absolute path",
  { tags: ["bwrap"] },
  async () => {
    const project = createProject(files);
    scriptedWorker(project, { "*": { run: `touch ${project.root}/escaped.txt; touch b.txt`, answer } });
    const run = await runJson(project, ["dispatch", "Go.", "--write", "**", "--isolate"]);
    expect(project.exists("escaped.txt")).toBe(false);
    expect(project.git("diff", "--name-only", "main", run.branch)).toBe("b.txt");
  },
);
