// `undo` of a conversation under the hook takes back its own changes, and nobody else's.
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { conversationIn } from "./conversation.ts";

test.for([false, true])(
  "it keeps edits made beside a server that the model left (next prompt: %s)",
  async (goesOn) => {
    const project = createProject({ "a.txt": "1\n2\n3\n4\n5\n" });
    const agent = conversationIn(project);
    await agent.prompt();
    project.write({ "a.txt": "model\n2\n3\n4\n5\n" });
    await agent.stop({ background_tasks: [{ id: "server", type: "shell" }] });
    project.write({ "a.txt": "model\n2\n3\n4\nmine\n", "mine.txt": "" });
    if (goesOn) await agent.prompt();

    expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
    expect([project.read("a.txt"), project.exists("mine.txt")]).toEqual(["1\n2\n3\n4\nmine\n", true]);
  },
);

test("it keeps and names what was written after an escape", async () => {
  const project = createProject({ "../transcript.jsonl": "" });
  await conversationIn(project, { transcript_path: join(project.scratch, "transcript.jsonl") }).prompt();
  project.write({ "model.txt": "", "../transcript.jsonl": "escaped\n", "mine.txt": "" });
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(project.root, "mine.txt"), later, later);

  expect((await project.agent(["undo"])).stderr).toContain("mine.txt");
  expect(project.git("status", "--porcelain")).toBe("?? mine.txt");
});

test("it keeps what another conversation did after an escape", async () => {
  const project = createProject();
  await conversationIn(project).prompt();
  project.write({ "first.txt": "" });
  const [{ run }] = JSON.parse((await project.agent(["runs", "--json"])).stdout);
  const other = conversationIn(project, { session: "two" });
  await other.prompt();
  project.write({ "second.txt": "" });
  await other.stop();

  expect(await project.agent(["undo", run])).toMatchObject({ exitCode: 0 });
  expect(project.git("status", "--porcelain")).toBe("?? second.txt");
});
