import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";

const long = ["node", "-p", "JSON.stringify(['a'.repeat(5e6), 'end'])"];
const each = { name: "each", forEach: "list.data", phases: [{ name: "item-ran", command: "touch ran" }] };

describe("L11: a value is whole or refused", () => {
  it.each([
    ["too much", long, "4 MiB"],
    ["a warning before the JSON", `echo deprecated; echo '["a"]'`, "deprecated"],
    ["plain lines", "echo a.txt; echo b.txt", "a.txt"],
    ["nothing", "true", "nothing"],
  ])("fails a forEach over a command that printed %s", async (_what, command, cause) => {
    const run = await runFlow(createProject(), [{ name: "list", command }, each]);
    expect(run).toMatchObject({ exitCode: 1, reason: "output", message: expect.stringContaining(cause) });
  });

  it("refuses long output as stdin, on a resume too, and gives its tail", async () => {
    const project = createProject();
    await runFlow(project, [
      { name: "list", command: long },
      { name: "end", command: "cat > tail.txt", stdin: "{{ list.tail }}" },
      { name: "copy", command: "cat > copy.txt", stdin: "{{ list.output }}" },
    ]);
    expect((await runJson(project, ["resume"])).phase("copy").reason).toBe("output");
    expect(project.exists("copy.txt")).toBe(false);
    expect(project.read("tail.txt")).toMatch(/^a+","end"\]\n$/);
  });

  it("runs no item for a failed command, and lets a plain one be tested and printed whole", async () => {
    const project = createProject();
    const run = await runFlow(project, [
      { name: "list", command: "echo oops; false", continueOnFailure: true },
      each,
      { name: "plain", command: "echo hello" },
      { name: "print", when: "!has(plain.data)", command: "cat > plain.json", stdin: "{{ plain }}" },
    ]);
    expect([run.status, project.exists("ran")]).toEqual(["accepted", false]);
    expect(JSON.parse(project.read("plain.json"))).toMatchObject({ output: "hello\n", data: null });
  });
});

describe("L12: a loop on a program that does not exist", () => {
  it.each([
    [{ until: "test.ok" }, "no-such-program --all"],
    [
      { while: "previous == null || previous.test.exitCode != 0", exhausted: "continue" },
      ["no-such-program"],
    ],
  ])(
    "stops after one scripted turn under %j, and resumes once it is installed",
    async (condition, command) => {
      const project = createProject({ "keep.txt": "keep\n" });
      const worker = scriptedWorker(project, { work: block([fact("keep.txt", 1, "keep")]) });
      const phases = [
        { name: "work", prompt: "Work." },
        { name: "test", command, continueOnFailure: true },
      ];
      const run = await runFlow(project, [{ name: "rounds", repeat: { max: 5, ...condition }, phases }]);
      expect(run).toMatchObject({ exitCode: 1, reason: "command" });

      writeFileSync(join(project.bin, "no-such-program"), "#!/bin/sh\n", { mode: 0o755 });
      expect((await runJson(project, ["resume"])).status).toBe("accepted");
      expect(worker.keys()).toEqual(["rounds#1/work"]);
    },
  );

  it("goes on when its condition does not read that command", async () => {
    const phases = [{ name: "optional", command: "no-such-program", continueOnFailure: true }];
    const run = await runFlow(createProject(), [
      { name: "rounds", repeat: { max: 3, until: "round == 2" }, phases },
    ]);
    expect(run.status).toBe("accepted");
  });
});
