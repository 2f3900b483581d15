import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { runFlow, runJson } from "../support/scripted.ts";
import { manyFiles } from "./open.ts";

const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
const codes = (result) => result.events("notice").flatMap(({ code }) => code ?? []);

/** Starts an isolated run that pauses between two commands. Gives the function that resumes it. */
async function pausedRun(project, first, second = "true") {
  const phases = [
    { name: "first", command: first },
    { name: "wait", ask: "Go on?" },
    { name: "second", command: second },
  ];
  const { run, status } = await runFlow(project, phases, { args: ["--isolate"] });
  expect(status).toBe("paused");
  return () => runJson(project, ["resume", run, "--answer", "yes"]);
}

test("L5: merging the branch keeps a commit that the user made during the run", async () => {
  const project = createProject({ a: lines(1, 6), b: "old\n" });
  const start = project.git("rev-parse", "HEAD");
  const resume = await pausedRun(project, "printf 'run\\n2\\n3\\n4\\n5\\n6\\n' > a");
  project.write({ a: lines(1, "mine"), b: "mine\n", c: "mine\n" });
  project.commit();

  const { branch, leftOut } = await resume();
  expect([project.git("rev-parse", `${branch}^`), leftOut]).toEqual([start, undefined]);
  project.git("merge", "--no-edit", branch);
  expect(["a", "b", "c"].map(project.read)).toEqual([lines("run", "mine"), "mine\n", "mine\n"]);
});

test("L7: the branch holds only the uncommitted work that git would commit, or that the run changed", async () => {
  const project = createProject({ skipped: "old\n", assumed: "old\n", tracked: "old\n", deleted: "old\n" });
  project.git("update-index", "--skip-worktree", "skipped");
  project.git("update-index", "--assume-unchanged", "assumed");
  project.write({ skipped: "password\n", assumed: "password\n", "credentials.json": "password\n" });
  project.write({ tracked: "mine\n", staged: "mine\n", notes: "mine\n" });
  project.git("add", "staged");
  project.git("rm", "deleted");
  const resume = await pausedRun(project, "echo run >> notes");
  // What counts is how the files were marked when the run began.
  project.git("update-index", "--no-skip-worktree", "skipped");

  const result = await resume();
  expect(result.leftOut).toEqual(["assumed", "credentials.json", "skipped"]);
  expect(codes(result)).toEqual(["LEFT_OUT"]);
  expect(project.git("log", "--patch", result.branch)).not.toContain("password");
  expect(project.git("diff", "--name-status", "--no-renames", "HEAD", `${result.branch}^`)).toBe(
    "D\tdeleted\nA\tnotes\nA\tstaged\nM\ttracked",
  );
  expect(project.git("show", `${result.branch}:notes`)).toBe("mine\nrun");
});

test("L16: a paused run outlives an amend and git gc, and its work goes on HEAD", async () => {
  const project = createProject({ ...manyFiles, a: lines(1, 6), b: "only in the old commit\n" });
  const start = project.git("rev-parse", "HEAD");
  const resume = await pausedRun(project, "printf 'run\\n2\\n3\\n4\\n5\\n6\\n' > a", "cp b seen");
  expect(project.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  project.write({ a: lines(1, "mine"), b: "amended\n" });
  project.git("commit", "--all", "--amend", "--message", "amended");
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "--prune=now");
  expect(() => project.git("cat-file", "-e", start)).toThrow(/cat-file/);

  const result = await resume();
  expect([result.status, codes(result)]).toEqual(["accepted", ["START_GONE"]]);
  project.git("merge", "--ff-only", result.branch);
  expect(["a", "b", "seen"].map(project.read)).toEqual([
    lines("run", "mine"),
    "amended\n",
    "only in the old commit\n",
  ]);
});
