// A clone with `--filter=blob:none --sparse`, which lacks old versions and all that is outside its cone. The worker is a script.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, dispatch, workerRunning } from "../copies/setting.ts";
import { conversationIn, ended } from "../hook/conversation.ts";
import { changedProject } from "../proof/change.ts";
import { citation } from "../support/citations.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";

function partialClone(files = {}) {
  const project = changedProject({
    "keep.txt": "keep\n",
    "src/a.js": "one\n",
    "far/b.js": "far\n",
    ...files,
  });
  project.write({ "src/a.js": "one\ntwo\n" });
  project.commit("Add two");
  project.git("config", "uploadpack.allowFilter", "true");
  const upstream = join(project.scratch, "upstream");
  renameSync(join(project.root, ".git"), upstream);
  project.edit({ "keep.txt": null, src: null, far: null });
  project.git("clone", "--quiet", "--filter=blob:none", "--sparse", `file://${upstream}`, ".");
  project.git("sparse-checkout", "set", "src");
  const lacks = () => project.git("rev-list", "--objects", "--missing=print", "main").match(/^\?/gm).length;
  return { ...project, lacks };
}

test("a job can ask for the history, and its work is committed with nothing fetched into the clone", async () => {
  const project = partialClone();
  const lacked = project.lacks();
  const run = "git blame src/a.js > src/blame.txt && ! git push $(git remote) HEAD:refs/heads/pushed";
  scriptedWorker(project, { "*": { run, answer } });
  const result = await runFlow(project, [
    { name: "work", prompt: "Work.", write: ["src"] },
    { name: "save", commit: "Save" },
  ]);

  expect(result.exitCode, result.stderr).toBe(0);
  expect(project.git("show", "HEAD:src/blame.txt")).toMatch(/one\n.*two$/);
  expect(project.git("ls-tree", "-r", "--name-only", "HEAD")).toContain("far/b.js");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.lacks()).toBe(lacked);
});

test("--isolate and a backlog make their branches", async () => {
  const project = partialClone();
  workerRunning(project, "echo three >> src/a.js");
  const isolated = await dispatch(project, "--isolate");
  const tasks = join(project.scratch, "tasks.json");
  writeFileSync(tasks, JSON.stringify([{ id: "three", title: "Add three" }]));
  const backlog = await runJson(project, ["backlog", tasks, "--test", "test -e far/b.js"]);

  for (const { exitCode, stderr, branch } of [isolated, backlog]) {
    expect(exitCode, stderr).toBe(0);
    expect(project.git("diff", "--name-only", "main", branch)).toBe("src/a.js");
  }
});

test("--change and the hook prove a change", async () => {
  const project = partialClone({ "src/test.sh": "grep -q one src/a.js\n" });
  expect(await project.prove(["HEAD~", "--test", "sh src/test.sh"])).toMatchObject({ verdict: "holds" });

  project.write({ ".harness-kit/config.yaml": "tests: sh src/test.sh\n" });
  await project.agent(["init", "--stop-hook"]);
  const conversation = conversationIn(project);
  await conversation.prompt();
  project.write({ "src/a.js": "one\nthree\n" });
  expect(await conversation.stop()).toEqual(ended("src/a.js"));
});

test("--all checks the documents outside the cone, and the files that they cite", async () => {
  const project = partialClone({
    "src/true.md": citation("far/b.js", 1, "far"),
    "far/false.md": citation("src/a.js", 1, "never there"),
  });
  const { exitCode, stdout } = await project.verify(["--all"]);
  expect(exitCode).toBe(1);
  expect(stdout).toContain("far/false.md");
  expect(stdout).not.toContain("src/true.md");

  project.write({ "src/a.js": "zero\nnever there\n" });
  expect(await project.verify(["--all", "--fix"])).toMatchObject({ exitCode: 1 });
  expect(project.exists("far")).toBe(false);
});
