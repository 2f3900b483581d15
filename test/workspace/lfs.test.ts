// A repository that keeps files in Git LFS. The worker is a script.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, dispatch, noticeCodes, workerRunning } from "../copies/setting.ts";
import { changedProject } from "../proof/change.ts";
import { runFlow, runJson, scriptedWorker } from "../support/scripted.ts";

/** As after a clone on a machine where LFS was set up for the user: git-lfs adds its hooks when it first runs. */
function lfsProject() {
  const project = changedProject({ "keep.txt": "keep\n" });
  project.git("lfs", "install", "--skip-repo");
  project.git("lfs", "track", "*.bin");
  for (const version of ["first", "second"]) {
    project.write({ "src/model.bin": `${version}\n` });
    project.commit(version);
  }
  rmSync(join(project.root, ".git/hooks"), { recursive: true });
  project.git("config", "--remove-section", "lfs");
  return project;
}

const POINTER = /^version https:\/\/git-lfs/;

describe("Git LFS", { tags: ["git-lfs"] }, () => {
  test("in a copy, git diffs and restores its files, and the work is committed as a pointer", async () => {
    const project = lfsProject();
    const run =
      "echo third > src/model.bin && git diff && git checkout HEAD~ -- src && cat src/model.bin > src/old.bin";
    scriptedWorker(project, { "*": { run, answer } });
    const result = await runFlow(project, [
      { name: "work", prompt: "Work.", write: ["src"], retries: 0 },
      { name: "save", commit: "Save" },
    ]);

    expect(result.exitCode, result.stderr).toBe(0);
    expect(noticeCodes(result)).toEqual([]);
    expect(project.read("src/old.bin")).toBe("first\n");
    expect(project.git("show", "HEAD:src/old.bin")).toMatch(POINTER);
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("in place, the hooks that git-lfs adds are no fault, and any other hook is", async () => {
    const project = lfsProject();
    const diffing = "echo third > src/model.bin && git diff";
    workerRunning(project, diffing);
    expect(await dispatch(project, "--in-place", "--retries", "0")).toMatchObject({ status: "accepted" });

    rmSync(join(project.root, ".git/hooks"), { recursive: true });
    workerRunning(project, `${diffing} && echo 'echo planted' >> .git/hooks/pre-push`);
    expect(await dispatch(project, "--in-place", "--retries", "0")).toMatchObject({ reason: "scope" });
    expect(readdirSync(join(project.root, ".git/hooks"))).not.toContain("pre-push");
  });

  test("--change and a backlog test the files, and not their pointers", async () => {
    const project = lfsProject();
    const suite = ["--test", "! grep -q git-lfs src/model.bin"];
    const proof = await project.prove(["HEAD~", ...suite]);
    expect(proof).toMatchObject({ verdict: "holds", codes: ["UNPROVED"] });

    workerRunning(project, "echo third > src/model.bin && git diff");
    const tasks = join(project.scratch, "tasks.json");
    writeFileSync(tasks, JSON.stringify([{ id: "third", title: "Train again" }]));
    const { exitCode, stderr, branch } = await runJson(project, ["backlog", tasks, ...suite]);
    expect(exitCode, stderr).toBe(0);
    expect(project.git("show", `${branch}:src/model.bin`)).toMatch(POINTER);
    expect(project.git("cat-file", "--filters", `${branch}:src/model.bin`)).toBe("third");
  });
});
