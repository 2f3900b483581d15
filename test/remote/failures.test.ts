// Workers and runs that die, hang or are stopped, on the real Temporal server. Only the agents are scripted.
import { describe, expect, test } from "vitest";
import { isRunning } from "../support/processes.ts";
import { block, fact } from "../support/project.ts";
import { runFlow, runJson, workflowFile } from "../support/scripted.ts";
import { clientOf, createFleet, eventually, journalOf, rewrites, useTemporal } from "./fleet.ts";

const DISPATCH = ["dispatch", "Go.", "--write", "src/**", "--json"];

describe("remote jobs that are disturbed", { tags: ["peers", "temporal"], timeout: 240_000 }, () => {
  const server = useTemporal();

  test("a killed worker's job goes on from its last answer on another, and its successor stops what it left", async () => {
    const { project, flags, addWorker, start, refs } = createFleet(server);
    const first = await addWorker({});
    first.rescript({
      dispatch: [{ write: { "src/a.js": "first turn\n" }, answer: "No block." }, { waitFor: first.go }],
    });
    const run = start([...DISPATCH, ...flags]);
    await run.says("attempt 2");
    await first.called(2);
    const second = await addWorker({ dispatch: block([fact("src/a.js", 1, "first turn")]) });
    first.child.kill("SIGKILL");
    const summary = JSON.parse((await run.child).stdout);

    expect(summary.status, run.printed).toBe("accepted");
    expect(project.read("src/a.js")).toBe("first turn\n");
    expect(second.calls()).toMatchObject([{ attempt: 2, prompt: expect.stringContaining("NO_BLOCK") }]);
    const turns = journalOf(project).filter(({ type }) => /^(attempt\.|job.taken)/.test(type));
    expect(turns.map(({ type }) => type.split(".")[1]).join(" ")).toBe(
      "taken started answered judged started stopped taken started answered judged",
    );
    expect(refs()).toEqual([]);
    const receipt = JSON.parse((await project.agent(["report", "--format", "json"])).stdout);
    expect(receipt.phases[0].attempts.map(({ result }) => result)).toEqual([
      "rejected",
      "unfinished",
      "accepted",
    ]);

    const { pid } = first.calls()[1];
    expect(isRunning(pid)).toBe(true);
    await start(["worker", ...flags], {}, first.machine).says("is listening");
    expect(isRunning(pid)).toBe(false);
  });

  test.for(["during", "after"])(
    "a hung worker's result that comes %s its successor's work is discarded",
    async (when) => {
      const { project, flags, addWorker, start, refs } = createFleet(server);
      const late = await addWorker({});
      late.rescript({ dispatch: rewrites("src/a.js", "late", { waitFor: late.go }) });
      const run = start([...DISPATCH, ...flags]);
      await late.called();
      late.child.kill("SIGSTOP");
      late.release();
      const second = await addWorker({});
      second.rescript({ dispatch: rewrites("src/a.js", "in time", { waitFor: second.go }) });
      await second.called();

      const wake = async () => {
        late.child.kill("SIGCONT");
        await eventually(() => expect(late.printed).toMatch(/: (accepted|interrupted|given up)/));
      };
      if (when === "during") await wake();
      second.release();
      expect((await run.child).exitCode, run.printed).toBe(0);
      if (when === "after") await wake();
      expect(project.read("src/a.js")).toBe("in time\n");
      expect(refs()).toEqual([]);
    },
  );

  test("SIGTERM drains a worker: it finishes its job and takes no other", async () => {
    const { project, flags, addWorker, start } = createFleet(server);
    const first = await addWorker({});
    first.rescript({ "*": rewrites("src/a.js", "one", { waitFor: first.go }) });
    const phases = ["one", "two"].map((name) => ({ name, prompt: "Go.", write: ["src/**"] }));
    const run = start(["run", workflowFile(project, phases), ...flags]);
    await first.called();
    first.child.kill("SIGTERM");
    await first.says("Draining");
    first.release();
    expect((await first.child).exitCode, first.printed).toBe(0);
    await run.says("one accepted");

    const second = await addWorker({ "*": rewrites("src/b.js", "two") });
    expect((await run.child).exitCode).toBe(0);
    expect([first.keys(), second.keys()]).toEqual([["one"], ["two"]]);
  });

  test("Ctrl-C cancels running and queued jobs, and their work so far can be resumed here", async () => {
    const { project, local, flags, addWorker, start, refs } = createFleet(server);
    const worker = await addWorker({});
    worker.rescript({ "*": { write: { "src/half.js": "half\n", "stray.txt": "" }, waitFor: worker.go } });
    const jobs = [{ name: "job", prompt: "Go.", write: ["src/**"] }];
    const run = start([
      "run",
      workflowFile(project, [{ name: "each", forEach: "[1, 2]", parallel: 2, phases: jobs }]),
      ...flags,
    ]);
    await worker.called();
    const { activity } = await clientOf(server);
    const states = () =>
      Promise.all(
        journalOf(project)
          .filter(({ type }) => type === "job.sent")
          .map(async ({ id }) => (await activity.getHandle(id).describe()).status),
      );
    await eventually(async () => expect(await states()).toEqual(["RUNNING", "RUNNING"]));
    // Else the worker could take the queued job between the two cancellations.
    worker.child.kill("SIGTERM");
    await worker.says("Draining");
    run.child.kill("SIGINT");

    expect((await run.child).exitCode, run.printed).toBe(130);
    // The running one ends with a result: its work so far.
    expect(new Set(await states())).toEqual(new Set(["COMPLETED", "CANCELED"]));
    expect(isRunning(worker.calls()[0].pid)).toBe(false);
    expect(refs()).toEqual([]);
    expect(project.git("status", "--short")).toBe("");

    local.rescript({ "*": block([fact("src/a.js", 1, "a")]) });
    const resumed = await runJson(project, ["resume", "--no-temporal"]);
    expect(resumed.status, resumed.stderr).toBe("accepted");
    expect(project.git("status", "--short")).toBe("?? src/half.js");
    expect([worker.calls().length, local.calls().length]).toEqual([1, 2]);
  });

  test("a run that is killed and resumed picks up a job that is running and one that has ended", async () => {
    const { project, flags, addWorker, start, refs } = createFleet(server);
    const workers = await Promise.all([addWorker({}), addWorker({})]);
    for (const worker of workers) {
      const turn = (name) => ["No block.", rewrites(`src/${name}.js`, "new", { waitFor: worker.go })];
      worker.rescript({ a: turn("a"), b: turn("b") });
    }
    const jobs = ["a", "b"].map((name) => ({ name, prompt: "Go.", write: ["src/**"] }));
    const run = start([
      "run",
      workflowFile(project, [{ name: "both", parallel: true, phases: jobs }]),
      ...flags,
    ]);
    const started = () => journalOf(project).filter(({ type }) => type === "attempt.started");
    await eventually(() => expect(started()).toHaveLength(4));
    run.child.kill("SIGKILL");
    await run.child;
    workers[0].release();
    await workers[0].says(": accepted");

    const resumed = start(["resume"]);
    await resumed.says(" accepted (");
    workers[1].release();
    expect((await resumed.child).exitCode, resumed.printed).toBe(0);
    expect([project.read("src/a.js"), project.read("src/b.js")]).toEqual(["new\n", "new\n"]);
    expect(workers.map((worker) => worker.calls().length)).toEqual([2, 2]);
    expect(started()).toHaveLength(4);
    expect(refs()).toEqual([]);
  });

  test("a killed run can take its job back from the workers, with the answers that it has paid for", async () => {
    const { project, local, flags, addWorker, start } = createFleet(server);
    const worker = await addWorker({});
    worker.rescript({
      dispatch: [{ write: { "src/a.js": "paid for\n" }, answer: "No block." }, { waitFor: worker.go }],
    });
    const run = start([...DISPATCH, ...flags]);
    await run.says("attempt 2");
    run.child.kill("SIGKILL");
    await run.child;
    project.write({ "mine.txt": "mine\n" });

    local.rescript({ dispatch: block([fact("src/a.js", 1, "paid for")]) });
    const resumed = await runJson(project, ["resume", "--no-temporal"]);
    expect(resumed.phase("dispatch"), resumed.stderr).toMatchObject({
      status: "accepted",
      attempts: 2,
      changed: ["src/a.js"],
    });
    expect(project.read("mine.txt")).toBe("mine\n");
  });

  test("with no worker the run says so and waits, and a group's timeout ends the wait", async () => {
    const { project, flags, taskQueue, addWorker, start, refs } = createFleet(server);
    const run = start([...DISPATCH, ...flags]);
    await run.says(`${taskQueue} (namespace default)`);
    expect(run.printed).toMatch(new RegExp(`No worker .* ${taskQueue} `));

    const group = { name: "group", timeout: "2s", phases: [{ name: "job", prompt: "Go." }] };
    expect(await runFlow(project, [group], { args: flags })).toMatchObject({
      status: "failed",
      reason: "timeout",
    });

    const worker = await addWorker({ dispatch: rewrites("src/a.js", "at last") });
    expect((await run.child).exitCode, run.printed).toBe(0);
    expect(worker.keys()).toEqual(["dispatch"]);
    expect(refs()).toEqual([]);
  });

  test("a job that no worker can prepare fails with the worker's reason", async () => {
    const { project, flags, addWorker, refs } = createFleet(server);
    await addWorker({}, { config: { fork: { setup: "echo no compiler here; exit 3" } } });
    const run = await runJson(project, ["dispatch", "Go.", ...flags]);
    expect(run).toMatchObject({ status: "failed", reason: "worker" });
    expect(run.stderr).toMatch(/remote worker.*exited with 3\.\s+no compiler here/);
    expect(refs()).toEqual([]);
  });
});
