// The test itself stands in for a faulty worker, which says that everything passed.
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow } from "../support/scripted.ts";
import { clientOf, createFleet, eventually, useTemporal } from "./fleet.ts";

describe("a worker's word is checked again", { tags: ["peers", "temporal"] }, () => {
  const server = useTemporal();

  async function acceptBlindly(
    { bare, taskQueue, refs },
    { write, facts, data = {}, checks = [], absent = [], also = [] },
  ) {
    await eventually(() => expect(refs()).toHaveLength(1));
    const [request] = refs();
    const clone = createProject();
    clone.git("fetch", "--quiet", bare, request);
    clone.git("checkout", "--quiet", "FETCH_HEAD");
    const before = clone.git("write-tree");
    clone.write(write);
    clone.git("add", "--all");
    const tree = clone.git("write-tree");
    const claims = [...facts, ...absent].map((each) => ({ fact: each, status: "PASS" }));
    const events = [
      {
        type: "job.started",
        before,
        baseline: before,
        tree: before,
        scope: { write: ["**"], bounds: [], protect: [] },
        checks,
      },
      { type: "attempt.started", attempt: 1, executor: "faulty", canWrite: true, prompt: "" },
      { type: "attempt.answered", attempt: 1, answer: block(facts), denied: [], strayed: [], tree },
      { type: "attempt.judged", attempt: 1, claims, faults: [], baseline: before, tree },
      ...also,
    ];
    const result = {
      status: "accepted",
      output: "",
      data,
      facts,
      changed: [],
      attempts: 1,
      before,
      after: tree,
    };
    const commit = clone.git(
      "commit-tree",
      tree,
      "-p",
      "HEAD",
      "-m",
      "parcel",
      "-m",
      JSON.stringify({ events, result }),
    );
    const ref = request.replace(/request$/, "1");
    clone.git("push", "--quiet", bare, `${commit}:${ref}`);

    // This worker sends no heartbeat, so it takes the job only once it has the answer.
    const { connection, activity } = await clientOf(server);
    const poll = { namespace: "default", taskQueue: { name: taskQueue } };
    const task = await connection.withDeadline(Date.now() + 70_000, () =>
      connection.workflowService.pollActivityTaskQueue(poll),
    );
    await activity.complete(task.taskToken, { report: { ref, commit }, events: [] });
    return task;
  }

  const job = { name: "job", prompt: "Go.", write: ["src/**"], output: { "where?": "fact" } };
  const honest = { write: { "src/a.js": "new\n" }, facts: [fact("src/a.js", 1, "new")] };

  test.for([
    ["a false quote", "facts", { facts: [fact("src/a.js", 1, "other")] }, { TEXT_DIFFERS: 1 }],
    ["a false absence", "facts", { absent: [{ text: "new", in: ["src"] }] }, { PRESENT: 1 }],
    ["no quote", "facts", { facts: [] }],
    [
      "a false quote in the output alone",
      "facts",
      { data: { where: fact("src/a.js", 1, "other") } },
      { TEXT_DIFFERS: 1 },
    ],
    ["a change out of scope", "scope", { write: { ...honest.write, "outside.txt": "x\n" } }],
  ])("%s is rejected", async ([, reason, fault, falseClaims = {}]) => {
    const fleet = createFleet(server);
    const { project, flags } = fleet;
    const [run] = await Promise.all([
      runFlow(project, [job], { args: flags }),
      acceptBlindly(fleet, { ...honest, ...fault }),
    ]);

    expect(run, run.stderr).toMatchObject({ status: "failed", reason });
    expect(run.events("attempt.judged")).toMatchObject([{ faults: [{ reason }] }]);
    expect(project.git("status", "--short")).toBe("");
    expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+new");
    const { by } = JSON.parse((await project.agent(["stats", "--json"])).stdout);
    expect(by.executor.map((row) => [row.accepted, row.falseClaims])).toEqual([[0, falseClaims]]);
  });

  test.for([
    { type: "pause.answered", decision: "approve", text: "", by: "person" },
    { type: "memory.noted", name: "../config", markdown: "" },
  ])("a report with what a worker may not say fails the job: %j", async (event) => {
    const fleet = createFleet(server);
    const [run] = await Promise.all([
      runFlow(fleet.project, [{ ...job, humanConfirm: true }], { args: fleet.flags }),
      acceptBlindly(fleet, { ...honest, also: [event] }),
    ]);

    expect(run).toMatchObject({ status: "failed", message: expect.stringContaining("report is malformed") });
    expect(run.events(event.type)).toEqual([]);
  });

  test("true work is merged, and the checks that then run here are the workflow's alone", async () => {
    const fleet = createFleet(server);
    const { project, flags } = fleet;
    const checks = [{ run: "exit 1", env: {}, expect: "pass" }];
    const group = { name: "each", forEach: "[1]", parallel: 2, phases: [{ ...job, checks: ["true"] }] };
    const [run, task] = await Promise.all([
      runFlow(project, [group], { args: flags }),
      acceptBlindly(fleet, { ...honest, checks }),
    ]);

    expect(run.status, run.stderr).toBe("accepted");
    expect(run.events("check.started").map(({ command }) => command)).toEqual(["true"]);
    expect(project.read("src/a.js")).toBe("new\n");
    // The silence after which the manual says that a job moves.
    expect(Number(task.heartbeatTimeout.seconds)).toBe(10);
  });
});
