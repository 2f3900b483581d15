import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { citation, codes, report } from "../support/citations.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, scriptedWorker } from "../support/scripted.ts";

const FILES = { "a.txt": "a\n", "thé vert.txt": "b\n" };

/** Each gives a project, and the workspace's path in it. */
const STATES = {
  "a path with spaces, accents and shell characters": () => [
    createProject(FILES, { name: "mon café [$1] l'été" }),
  ],
  "a subfolder of a repository": () => [
    createProject({ "app/a.txt": "a\n", "app/thé vert.txt": "b\n", "a.txt": "another\n" }),
    "app",
  ],
  "a repository with no commit"() {
    const project = createProject(FILES, { git: false });
    project.git("init", "--quiet");
    project.git("add", "a.txt");
    return [project];
  },
  "a detached HEAD"() {
    const project = createProject(FILES);
    project.git("checkout", "--quiet", "--detach");
    return [project];
  },
  "a merge that has stopped on a conflict"() {
    const project = createProject(FILES);
    for (const branch of ["theirs", "ours"]) {
      project.git("checkout", "--quiet", "-b", branch, "main");
      project.write({ "both.md": `${branch}\n` });
      project.commit();
    }
    expect(() => project.git("merge", "theirs")).toThrow("merge");
    return [project];
  },
};

const edit = (path, text) => ({ write: { [path]: `${text}\n` }, answer: block([fact(path, 1, text)]) });

describe.each(Object.entries(STATES))("in %s, with a scripted worker", (_, setUp) => {
  function open() {
    const [project, folder = "."] = setUp();
    const gitFile = (name) => join(project.root, ".git", name);
    return {
      project,
      place: ["--workspace", folder],
      path: (name) => join(folder, name),
      texts: () => Object.keys(FILES).map((name) => project.read(join(folder, name))),
      gitState: () => [
        project.git("ls-files", "--stage"),
        ...["HEAD", "MERGE_HEAD"].map(
          (name) => existsSync(gitFile(name)) && readFileSync(gitFile(name), "utf8"),
        ),
      ],
    };
  }

  test("parallel items merge, a stray edit is undone, and so is the run, while git's state stays", async () => {
    const { project, place, texts, gitState } = open();
    const before = gitState();
    scriptedWorker(project, {
      one: edit("a.txt", "A"),
      two: edit("thé vert.txt", "B"),
      stray: edit("a.txt", "!"),
    });
    const jobs = [
      { name: "one", prompt: "Edit.", write: ["a.txt"] },
      { name: "two", prompt: "Edit.", write: ["thé*"] },
    ];
    const phases = [
      { name: "both", parallel: true, phases: jobs },
      { name: "stray", prompt: "Look.", retries: 0 },
    ];
    const run = await runFlow(project, phases, { args: place });
    expect(run).toMatchObject({ status: "failed", reason: "scope" });
    expect(texts()).toEqual(["A\n", "B\n"]);

    expect((await project.agent(["undo", ...place])).exitCode).toBe(0);
    expect(texts()).toEqual(["a\n", "b\n"]);
    expect(gitState()).toEqual(before);
  });

  test("--isolate leaves its result on a branch, and the files alone", async () => {
    const { project, place, path, texts, gitState } = open();
    const before = gitState();
    scriptedWorker(project, { one: edit("thé vert.txt", "B") });
    const phases = [{ name: "one", prompt: "Edit.", write: ["*.txt"] }];
    const { status, branch } = await runFlow(project, phases, { args: [...place, "--isolate"] });
    expect(status).toBe("accepted");
    expect(project.git("show", `${branch}:${path("thé vert.txt")}`)).toBe("B");
    expect([texts(), gitState()]).toEqual([["a\n", "b\n"], before]);
  });

  test("staged citations are checked", async () => {
    const { project, place, path } = open();
    project.write({ [path("doc.md")]: `${citation("a.txt", 1, "a")}\n\`\`\`1:1:thé vert.txt\nc\n\`\`\`\n` });
    project.git("add", path("doc.md"), path("thé vert.txt"));
    expect(codes(await report(project, ["--staged", ...place]))).toEqual(["PASS", "TEXT_DIFFERS"]);
  });
});
