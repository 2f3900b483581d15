// The page shows the work of each kind of worker. The programs are real, and every model is scripted.
import { describe, expect, test } from "vitest";
import { createFleet, rewrites, useTemporal } from "../remote/fleet.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { installRealWorkers, writes } from "../support/real-workers.ts";
import { runFlow } from "../support/scripted.ts";
import { button, expectText } from "./open.ts";
import { chooseChange, expectLines, fileCard, lineAbove, openRun } from "./review.ts";

const JOB = { name: "write", prompt: "Write it.", write: ["src/**"], humanConfirm: true };
const quoting = (line) => `Written.\n${block([fact("src/new.js", 1, line)])}`;

/** Sends the job back with a note on its line, and expects to see how the second attempt differs. */
async function expectNoteAnswered(page) {
  const file = fileCard(page, "src/new.js");
  await expectText(lineAbove(file, "quote matches")).toContain("first");
  await button(file, "Note on line 1").click();
  await page.getByLabel("Your note").fill("Say second.");
  await button(page, "Send back").click();
  await expectLines(file).toEqual(["+second"]);

  await button(page, "Phases").click();
  await chooseChange(page, "Attempt 2 (accepted), compared with the one before");
  await expectLines(file).toEqual(["-first", "+second"]);
  await button(page, "Approve").click();
  await expectText(page.locator("main > header .status").first()).toBe("accepted");
}

const NOTE = "src/new.js:1\n> first\nSay second.";

describe("a note on a line", { tags: ["chromium", "peers"], timeout: 400_000 }, () => {
  test.for(["claude", "codex"])("reaches the real %s", async (executor) => {
    const project = createProject({ "src/old.js": "old\n" });
    const model = (await installRealWorkers(project))[executor];
    model.script(writes("src/new.js", "first\n"), quoting("first"));
    model.script(writes("src/new.js", "second\n"), quoting("second"));
    await expectNoteAnswered(await openRun(project, await runFlow(project, [{ ...JOB, executor }])));
    expect(model.prompts().at(-1)).toContain(NOTE);
  });

  test("reaches the built-in agent", async () => {
    const project = createProject({ "src/old.js": "old\n" });
    const model = await startModelServer();
    Object.assign(project.env, model.env());
    model.script(call("write", { path: "src/new.js", content: "first\n" }), quoting("first"));
    model.script(call("write", { path: "src/new.js", content: "second\n" }), quoting("second"));
    await expectNoteAnswered(await openRun(project, await runFlow(project, [{ ...JOB, executor: "agent" }])));
    expect(JSON.stringify(model.requests.at(-1))).toContain(JSON.stringify(NOTE).slice(1, -1));
  });

  describe("on another machine", { tags: ["temporal"] }, () => {
    const server = useTemporal();

    test("reaches a remote worker, whose rejected attempt can be read too", async () => {
      const { project, flags, addWorker } = createFleet(server);
      const worker = await addWorker({
        write: ["first", "second"].map((line) => rewrites("src/new.js", line)),
        draft: [rewrites("src/a.js", "wrong", { answer: "No block." }), rewrites("src/a.js", "right")],
      });
      const draft = { ...JOB, name: "draft", humanConfirm: false };
      const page = await openRun(project, await runFlow(project, [draft, JOB], { args: flags }));
      await expectNoteAnswered(page);
      expect(worker.calls().at(-1).prompt).toContain(NOTE);

      await button(page, "draft, accepted").click();
      await chooseChange(page, "Attempt 1 (rejected)");
      await expectLines(fileCard(page, "src/a.js")).toEqual(["-a", "+wrong"]);
    });
  });
});
