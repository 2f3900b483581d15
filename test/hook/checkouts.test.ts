// Turns that switch branches, pull, merge and commit.
import { describe, expect, test } from "vitest";
import { ADDS, cartTests, GREEN, skipping, TAX, TEST } from "../proof/shop.ts";
import { createProject } from "../support/project.ts";
import { conversationIn, ended, sentBack } from "./conversation.ts";

/** The branch `other` is a commit ahead of `main`, and lacks a test. Both are older than any turn. */
async function turnBesideOtherBranch() {
  const project = createProject({ ...GREEN, ".harness-kit/config.yaml": `tests: ${TEST}\n` });
  project.env.GIT_COMMITTER_DATE = "2020-01-01T00:00:00Z";
  project.git("commit", "--quiet", "--amend", "--no-edit");
  project.git("switch", "--quiet", "--create", "other");
  project.git("rm", "--quiet", "test/tax.test.js");
  project.write({ "src/tax.js": `// Theirs.\n${TAX}` });
  project.commit();
  project.git("switch", "--quiet", "main");
  delete project.env.GIT_COMMITTER_DATE;
  const agent = conversationIn(project);
  await agent.prompt();
  return { project, agent };
}

test.for([["switch"], ["merge", "--no-ff", "--no-edit"]])(
  "what git %s brings is named, and is neither sent back nor undone",
  async (command) => {
    const { project, agent } = await turnBesideOtherBranch();
    project.git(...command, "other");
    expect(await agent.stop()).toEqual(ended("test/tax.test.js", "not proved"));
    expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
    expect(project.git("status", "--porcelain")).toBe("");
  },
);

describe("after a pull", { tags: ["bwrap"] }, () => {
  test("the turn's own commits are proved and undone, though it merges them from a branch", async () => {
    const { project, agent } = await turnBesideOtherBranch();
    project.git("merge", "other");
    project.git("switch", "--quiet", "--create", "own");
    project.write({
      "test/cart.test.js": skipping(cartTests(ADDS), "adds prices"),
      "src/tax.js": `// Theirs.\n${TAX}\n\n// Own.\n`,
    });
    project.commit();
    project.git("switch", "--quiet", "main");
    project.git("merge", "own");

    const reply = await agent.stop();
    expect(reply).toEqual(sentBack("adds prices"));
    expect(reply.reason).not.toContain("tax.test.js");
    await agent.stopAgain();
    expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
    expect(project.git("diff", "--name-only", "other")).toBe("");
  });
});

test.for(["pop", "drop"])(
  "after git stash %s, undo leaves the user's stashed work as the command did",
  async (command) => {
    const project = createProject({ "a.txt": "1\n2\n3\n4\n5\n" });
    project.write({ "a.txt": "mine\n2\n3\n4\n5\n", "new.txt": "Mine.\n" });
    project.git("stash", "--include-untracked");
    const agent = conversationIn(project);
    await agent.prompt();
    await agent.stop();
    // This one finds nothing changed, and goes the quick way.
    await agent.prompt();
    project.git("stash", command);
    const left = { status: project.git("status", "--porcelain"), text: project.read("a.txt") };
    project.write({ "a.txt": left.text.replace("5", "model") });
    await agent.stop();

    expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
    expect({ status: project.git("status", "--porcelain"), text: project.read("a.txt") }).toEqual(left);
  },
);
