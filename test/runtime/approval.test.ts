import { describe, expect, it } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const work = {
  write: { "src/a.txt": "good\n", "src/new.txt": "new\n" },
  answer: block([fact("keep.txt", 1, "keep")]),
};
const job = { name: "job", prompt: "Work.", write: ["src/**"], checks: ["grep -qf wanted.txt src/a.txt"] };
const confirmed = { name: "all", phases: [{ ...job, humanConfirm: true }] };
const save = { name: "save", commit: "Save" };

function scriptedProject() {
  const project = createProject({ "keep.txt": "keep\n", "wanted.txt": "good\n", "src/a.txt": "old\n" });
  scriptedWorker(project, { job: work });
  return project;
}

async function paused(phases: object[] = [confirmed, save]) {
  const project = scriptedProject();
  expect((await runFlow(project, phases)).exitCode).toBe(3);
  return project;
}

const approve = (project) => runJson(project, ["resume", "--approve"]);
const committed = (project, branch) =>
  project.git("log", "--name-only", "--format=", "--min-parents=1", branch);

function expectRefusal(run, code) {
  expect(run).toMatchObject({ exitCode: 3, reason: "approval" });
  expect(run.events("pause.requested").at(-1).refusal.code).toBe(code);
}

describe("L13: an approval covers what was shown", () => {
  it("is refused after git stash, and counts once the work is back", async () => {
    const project = await paused();
    project.git("stash");
    expectRefusal(await approve(project), "WORK_MISSING");
    expectRefusal(await runJson(project, ["resume", "--yes"]), "WORK_MISSING");
    expect((await project.agent(["diff"])).stdout).toMatch(/\+good[^]*\+new/);

    project.git("stash", "pop");
    expect((await approve(project)).status).toBe("accepted");
    expect(committed(project, "main")).toBe("src/a.txt\nsrc/new.txt");
    const receipt = JSON.parse((await project.agent(["report", "--json"])).stdout);
    expect(receipt.phases.flatMap(({ approvals }) => approvals)).toHaveLength(1);
  });

  it("in a parallel review, is refused once the work is gone or fails its check", async () => {
    const project = scriptedProject();
    scriptedWorker(project, { job: work, "*": work.answer });
    const review = { name: "review", prompt: "Review.", humanConfirm: true };
    const reviews = { name: "reviews", parallel: true, phases: [review, { name: "other", prompt: "Look." }] };
    expect((await runFlow(project, [job, reviews, save])).exitCode).toBe(3);

    project.git("stash");
    expectRefusal(await approve(project), "WORK_MISSING");
    project.git("stash", "pop");
    project.write({ "wanted.txt": "better\n" });
    expectRefusal(await approve(project), "CHECK_FAILED");
    project.write({ "wanted.txt": "good\n" });
    expect((await approve(project)).status).toBe("accepted");
  });

  it("in a parallel item that writes, lands nothing that fails its check on the files as they are", async () => {
    const project = await paused([{ ...confirmed, parallel: true }, save]);
    project.write({ "wanted.txt": "better\n" });
    expect(await approve(project)).toMatchObject({ status: "failed", reason: "checks" });
    expect(project.read("src/a.txt")).toBe("old\n");
  });

  it("is refused on another branch, until it is given again there", async () => {
    const project = await paused();
    project.git("switch", "--quiet", "--create", "other");
    expectRefusal(await approve(project), "BRANCH_SWITCHED");
    expect(committed(project, "other")).toBe("");

    expect((await approve(project)).status).toBe("accepted");
    expect([committed(project, "main"), committed(project, "other")]).toEqual(["", "src/a.txt\nsrc/new.txt"]);
  });

  it("is refused for as long as an edit fails the job's check, and keeps other edits out of the run", async () => {
    const project = await paused();
    project.write({ "wanted.txt": "better\n", "notes.txt": "mine\n" });
    expectRefusal(await approve(project), "CHECK_FAILED");
    expectRefusal(await approve(project), "CHECK_FAILED");

    project.write({ "wanted.txt": "good\n" });
    expect((await approve(project)).phase("all").changed).toEqual(["src/a.txt", "src/new.txt"]);
    expect(committed(project, "main")).toBe("src/a.txt\nsrc/new.txt");
    expect(project.read("notes.txt")).toBe("mine\n");
  });

  it("neither commits nor shows as the run's an edit of the same line that passes", async () => {
    const project = await paused();
    project.write({ "src/a.txt": "good, and mine\n" });
    expect(await approve(project)).toMatchObject({ exitCode: 1, reason: "conflict" });
    const { stdout } = await project.agent(["diff"]);
    expect(stdout).toContain("-old\n+good\n");
    expect(stdout).not.toContain("mine");

    project.git("commit", "--quiet", "--message", "Mine", "src/a.txt");
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect(project.git("status", "--short")).toBe("");
  });

  it("asks again when a command passed on a file that has been edited since", async () => {
    const project = await paused([job, { name: "test", command: "true", humanConfirm: true }]);
    project.write({ "src/new.txt": "mine\n" });
    expectRefusal(await approve(project), "NOT_CHECKED");
    expect((await approve(project)).status).toBe("accepted");
  });

  it("looks at the files after a person in the same process has answered", async () => {
    const project = scriptedProject();
    const library = new URL("../../dist/index.js", import.meta.url).href;
    const program = `
      import { execSync } from "node:child_process";
      import { runWorkflow } from ${JSON.stringify(library)};
      const onPause = () => (execSync("git stash -u"), { approve: true });
      console.log((await runWorkflow(process.argv[1], { onPause })).status);`;
    const flow = workflowFile(project, [confirmed, save]);
    expect((await project.exec("node", ["--input-type=module", "-e", program, flow])).stdout).toBe("paused");
  });
});

describe("L13: commit", () => {
  it("fails after a stash or a switch during a question, and goes on once they are taken back", async () => {
    const project = await paused([job, { name: "wait", ask: "Ready?" }, save]);
    project.git("stash", "--include-untracked");
    expect((await runJson(project, ["resume", "--answer", "yes"])).reason).toBe("conflict");
    project.git("stash", "pop");
    project.git("switch", "--quiet", "--create", "other");
    expect((await runJson(project, ["resume"])).reason).toBe("conflict");
    project.git("switch", "--quiet", "main");
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect([committed(project, "main"), committed(project, "other")]).toEqual(["src/a.txt\nsrc/new.txt", ""]);
  });

  it("follows a switch that the workflow made", async () => {
    const project = await paused([{ name: "branch", command: "git switch -c feature" }, confirmed, save]);
    expect((await approve(project)).status).toBe("accepted");
    expect(committed(project, "feature")).toBe("src/a.txt\nsrc/new.txt");
  });
});
