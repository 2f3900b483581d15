// A backlog on the real Temporal server. Only the agent is scripted.
import { describe, expect, test } from "vitest";
import { createFleet, eventually, journalOf, useTemporal } from "../remote/fleet.ts";
import { runJson } from "../support/scripted.ts";
import { blocked, done, QUICK } from "./night.ts";

describe("a backlog on remote workers", { tags: ["peers", "temporal"] }, () => {
  const server = useTemporal();

  test("this machine proves each tree that it lands, and a conflict and an answer go back to the worker", async () => {
    const { project, local, flags, addWorker, refs } = createFleet(server, {
      files: { "README.md": "# Shop\n" },
    });
    const worker = await addWorker({}, { args: [...flags, "--concurrency", "2"] });
    worker.rescript({
      "tasks#1/task": done({ "list.txt": "a\n" }),
      "tasks#2/task": [
        done({ "list.txt": "b\n" }, { waitFor: worker.go }),
        done({}, { run: "echo b >> list.txt" }),
      ],
      "tasks#3/task": [blocked("Which?"), done({}, { run: "echo c >> list.txt" })],
    });
    const running = runJson(project, ["backlog", "-", "--test", QUICK, ...flags], {
      input: '["a", "b", "c"]',
    });
    await eventually(() => expect(journalOf(project).map(({ type }) => type)).toContain("items.merged"));
    worker.release();
    expect((await running).tasks.map(({ status }) => status)).toEqual(["landed", "landed", "question"]);

    const run = await runJson(project, ["resume", "--answer", "That one."]);
    expect([run.exitCode, project.git("show", `${run.branch}:list.txt`)]).toEqual([0, "a\nb\nc"]);
    const provedHere = run.events("proof.finished").filter(({ key }) => key.endsWith("/@land"));
    expect(provedHere.map(({ to }) => to)).toEqual(run.events("items.merged").map(({ to }) => to));
    expect([local.calls(), refs()]).toEqual([[], []]);
  });
});
