// A project and its copies on a disk that ignores case and the form of accents, as a Mac's does. The worker is a script.
import { mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answer, dispatch } from "../copies/setting.ts";
import { conversationIn, ended } from "../hook/conversation.ts";
import { programPath } from "../support/programs.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { runFlow, scriptedWorker } from "../support/scripted.ts";

const [COMPOSED, DECOMPOSED] = ["caf\u00e9.js", "cafe\u0301.js"];
const RENAMES = [
  ["lib/Util.js", "lib/util.js"],
  [`lib/${COMPOSED}`, `lib/${DECOMPOSED}`],
  ["Docs", "docs"],
];
const renaming = RENAMES.map(([from, to]) => `node -e 'fs.renameSync("${from}", "${to}")'`).join("; ");

async function mountFoldingDisk(project, folder) {
  mkdirSync(folder, { recursive: true });
  const program = join(packageRoot, "test/support/programs/folding-disk.py");
  const backing = mkdtempSync(join(project.scratch, "disk-"));
  const server = execa(programPath("fusermount", "python3"), [program, backing, folder]);
  const mounted = () => expect(statSync(folder).dev).not.toBe(statSync(backing).dev);
  await Promise.race([server, vi.waitFor(mounted, { timeout: 60_000 })]);
  onTestFinished(async () => {
    await execa(programPath("fusermount"), ["-u", "-z", folder]);
    await server;
  });
}

/** It has more files than a scan reads each time, so they go through an index. */
async function foldingProject() {
  const project = createProject({}, { git: false });
  await mountFoldingDisk(project, project.root);
  await mountFoldingDisk(project, project.env.HARNESS_HOME);
  project.write({
    ...Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`data/${at}.txt`, `${at}\n`])),
    ".gitignore": "*.log\n",
    "DEBUG.LOG": "private\n",
    "keep.txt": "keep\n",
    "lib/Util.js": "util\n",
    [`lib/${COMPOSED}`]: "coffee\n",
    "Docs/guide.md": "guide\n",
  });
  project.git("init", "--quiet", "--initial-branch=main");
  project.commit();
  expect(project.git("config", "core.ignorecase")).toBe("true");
  const names = () => [".", "lib"].flatMap((folder) => readdirSync(join(project.root, folder)).sort());
  return { project, names };
}

const CHANGED = ["Docs/guide.md", "docs/guide.md", ...RENAMES.slice(0, 2).flat()].sort();

describe(
  "a rename that changes only case or the form of an accent",
  { tags: ["fusermount", "python3-fusepy"] },
  () => {
    test.each([[[]], [["--in-place"]]])("is seen and undone outside the scope %j", async (flags) => {
      const { project, names } = await foldingProject();
      const before = names();
      scriptedWorker(project, { "*": { run: `${renaming}; echo more >> DEBUG.LOG`, answer } });
      const run = await dispatch(project, "--retries", "0", ...flags);

      expect(run).toMatchObject({ reason: "scope" });
      expect(run.events("attempt.answered")[0].strayed.toSorted()).toEqual(CHANGED);
      expect(names()).toEqual(before);
      expect(project.git("status", "--porcelain")).toBe("");
    });

    test("is seen by the hook, and its undo brings the names back", async () => {
      const { project, names } = await foldingProject();
      const [before, agent] = [names(), conversationIn(project)];
      await agent.prompt();
      await project.exec("sh", ["-c", renaming]);
      expect(await agent.stop()).toEqual(ended("Docs/guide.md", "docs/guide.md"));
      expect((await project.agent(["undo"])).exitCode).toBe(0);
      expect(names()).toEqual(before);
    });

    test("is a change to --change, and is no part of a commit that it proves", async () => {
      const { project } = await foldingProject();
      await project.exec("sh", ["-c", renaming]);
      const args = ["--change", "HEAD", "--test", "ls lib | grep -x Util.js && ls | grep -x Docs"];
      const { exitCode, stdout, stderr } = await project.verify(args);
      expect(stderr).toContain(`${CHANGED.length} files changed`);
      expect([exitCode, stdout]).toEqual([1, expect.stringContaining("BROKEN")]);

      project.git("commit", "--quiet", "--allow-empty", "--message=Nothing");
      const committed = await project.verify([...args.with(1, "HEAD~"), "--rev", "HEAD"]);
      expect([committed.exitCode, committed.stderr]).toEqual([0, expect.stringContaining("1 passed")]);
    });

    test("is not made up where git has two spellings and the disk can hold only one", async () => {
      const { project } = await foldingProject();
      project.write({ "Docs/more.md": "guide\n" });
      const id = project.git("rev-parse", "HEAD:Docs/guide.md");
      for (const path of ["docs/more.md", "Docs/GUIDE.md"]) {
        project.git(
          "-c",
          "core.ignoreCase=false",
          "update-index",
          "--add",
          "--cacheinfo",
          `100644,${id},${path}`,
        );
      }
      project.git("commit", "--quiet", "--message=Made on another disk");
      expect(project.git("ls-files")).toContain("docs/more.md");
      project.git("update-index", "-q", "--refresh");
      const { stderr } = await project.verify(["--change", "--test", "true"]);
      expect(stderr).toContain(": 0 files changed");
    });

    test("lands and is committed inside the scope", async () => {
      const { project, names } = await foldingProject();
      scriptedWorker(project, { "*": { run: renaming, answer } });
      const run = await runFlow(project, [
        { name: "rename", prompt: "Rename.", write: ["**"] },
        { name: "save", commit: "Rename" },
      ]);

      expect(run.exitCode, run.stderr).toBe(0);
      expect(names()).toEqual(expect.arrayContaining(["docs", "util.js", DECOMPOSED]));
      const committed = project.git("show", "-z", "--format=", "--name-only", "--no-renames");
      expect(committed.split("\0").filter(Boolean).sort()).toEqual(CHANGED);
      expect(project.git("status", "--porcelain")).toBe("");
    });
  },
);
