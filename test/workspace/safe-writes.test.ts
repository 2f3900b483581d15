import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fileOperations, withFileFault } from "../support/file-fault.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { describeDisk, manyFiles } from "./open.ts";

const command = (text, name = "change") => ({ name, command: text });
const permissions = (project, path) => statSync(join(project.root, path)).mode & 0o777;
const restoring = (text) => [command(text), { name: "back", restore: "{{ phases.change.before }}" }];
const lastRun = async (project) => JSON.parse((await project.agent(["runs", "--json"])).stdout)[0];

/** Gives the function that puts the workspace and the state back as they are now. */
function checkpoint({ scratch }) {
  const sh = (script) => execFileSync("sh", ["-c", script], { cwd: scratch });
  sh("mkdir checkpoint && cp -Rp project state checkpoint");
  return () => sh("rm -rf project state && cp -Rp checkpoint/project checkpoint/state .");
}

describe("L1", () => {
  /** A run that edits, deletes and adds a file, and turns a file into a folder and a folder into a link. */
  async function afterRun() {
    const project = createProject({ edited: "old text\n", "was-file": "file\n", "was-folder/a": "inner\n" });
    project.write({ private: "uncommitted\n" });
    chmodSync(join(project.root, "private"), 0o600);
    const before = describeDisk(project.root);
    const { run } = await runFlow(project, [
      command(
        "echo new text > edited; rm -r private was-file was-folder; mkdir was-file added; " +
          "echo a > was-file/a; echo a > added/a; ln -s edited was-folder",
      ),
    ]);
    const reset = checkpoint(project);
    const after = describeDisk(project.root);
    const operations = await fileOperations(project, ["undo", run]);
    expect(describeDisk(project.root)).toEqual(before);
    return { project, run, before, after, reset, operations };
  }

  test.each([
    ["kill", /^(?!fsync|fchmod|open)/],
    ["full", /^(rename\S* edited|mkdir|symlink)/],
    ["interrupt", /^renameSync edited/],
  ])(
    "%s during an undo leaves whole files, and a second undo finishes",
    async (kind, wanted) => {
      const { project, run, before, after, reset, operations } = await afterRun();
      const points = [...operations.entries()].filter(([, operation]) => wanted.test(operation));
      expect(points.length).toBeGreaterThan(0);
      for (const [index, operation] of points) {
        reset();
        const struck = await withFileFault(project, `${kind}:${index + 1}`, ["undo", run]);
        expect(struck.exitCode, operation).not.toBe(0);
        const disk = describeDisk(project.root);
        for (const path of Object.keys({ ...before, ...after })) {
          expect([before[path], after[path]], `${path} at ${operation}`).toContain(disk[path]);
        }

        const again = await runJson(project, ["undo", run]);
        expect([again.exitCode, again.status], operation).toEqual([0, "undone"]);
        expect(again.changed).toContain("edited");
        expect(describeDisk(project.root), operation).toEqual(before);
        expect(project.exists("added"), operation).toBe(false);
      }
    },
    400_000,
  );

  test("a run whose undo is unfinished is not accepted, and no other run sees the draft", async () => {
    const project = createProject({ a: "old\n" });
    const { run } = await runFlow(project, [command("echo new > a")]);
    await withFileFault(project, "kill:2", ["undo", run]);
    expect(readdirSync(project.root)).toHaveLength(3);
    expect((await lastRun(project)).status).toBe("interrupted");
    expect((await project.agent(["resume", run])).exitCode).toBe(2);

    const other = await runFlow(project, [command("rm .harness-kit-draft-*")]);
    expect([other.status, other.phase("change").changed]).toEqual(["accepted", []]);
  });

  test.each(["kill", "full"])("resume finishes a restore after a %s in its second file", async (kind) => {
    const project = createProject({ a: "old a\n", b: "old b\n" });
    const before = describeDisk(project.root);
    const args = ["run", workflowFile(project, restoring("echo new > a; echo new > b"))];
    const at = (await fileOperations(project, args)).findLastIndex((it) => it.startsWith("write")) + 1;

    expect((await withFileFault(project, `${kind}:${at}`, args)).exitCode).not.toBe(0);
    expect(["a", "b"].map(project.read)).toEqual(["old a\n", "new\n"]);
    const { run, status } = await lastRun(project);
    expect(status).toBe("interrupted");
    expect((await runJson(project, ["resume", run])).status).toBe("accepted");
    expect(describeDisk(project.root)).toEqual(before);
  });

  test.each([
    ["a second /undo", "/undo\n/undo\n"],
    ["opening it again", "/undo\n"],
  ])("a conversation's undo that met a full disk is finished by %s", async (_, input) => {
    const project = createProject({ a: "old\n", b: "old\n" });
    scriptedWorker(project, {
      "turn#1": { write: { a: "first\n" }, answer: "Done." },
      "turn#2": { write: { b: "second\n" }, answer: "Done." },
    });
    const session = ["--session", "talk", "--verify", "off"];
    await withFileFault(project, "full-once:2", session, { input: `one\ntwo\n${input}` });
    expect(project.read("b")).toBe(input === "/undo\n" ? "second\n" : "old\n");
    await project.agent(session);
    expect(["a", "b"].map(project.read)).toEqual(["first\n", "old\n"]);
  });

  const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
  test.each([
    ["other lines", "printf 'run\\n2\\n3\\n4\\n5\\nmine\\n' > a", { a: lines(1, "mine") }, 0],
    ["the same lines", "printf 'mine\\n2\\n3\\n4\\n5\\n6\\n' > a", { a: lines("mine", 6), b: "b\n" }, 1],
    ["a file that is about to come back", "echo mine > b", { a: lines(1, 6), b: "mine\n" }, 1],
  ])("a save to %s during an undo is kept", async (_, save, expected, exitCode) => {
    const project = createProject({ a: lines(1, 6), b: "b\n" });
    const { run, events } = await runFlow(project, [
      command("printf 'run\\n2\\n3\\n4\\n5\\n6\\n' > a; rm b"),
    ]);
    const env = { FILE_FAULT_COMMAND: save };
    expect((await withFileFault(project, "run:2", ["undo", run], { env })).exitCode).toBe(exitCode);
    for (const [path, text] of Object.entries(expected)) expect(project.read(path)).toBe(text);
    expect(events("notice").map(({ code }) => code)).toEqual(exitCode === 0 ? [] : ["KEPT_YOURS"]);
  });

  test("a file too large to hold in memory at once comes back whole", async () => {
    const project = createProject({}, { git: false });
    const text = `start${"0123456789".repeat(3_500_000)}end`;
    project.write({ large: text });
    expect((await runFlow(project, restoring("rm large"))).status).toBe("accepted");
    expect(project.read("large") === text).toBe(true);
  });
});

describe("L17", () => {
  test("a private file that a command deleted comes back private, even if it was indexed before", async () => {
    const project = createProject({ ...manyFiles, key: "k\n", tool: "t\n", plain: "p\n" });
    chmodSync(join(project.root, "tool"), 0o700);
    const usual = permissions(project, "plain");
    await runFlow(project, [command("sleep 1")]);
    chmodSync(join(project.root, "key"), 0o600);
    const { run } = await runFlow(project, [command("rm key tool plain")]);
    await project.agent(["undo", run]);
    expect(["key", "tool", "plain"].map((path) => permissions(project, path))).toEqual([0o600, 0o700, usual]);
  });

  test("a private file that a rejected job deleted is there, and private", async () => {
    const project = createProject({ key: "k\n" });
    chmodSync(join(project.root, "key"), 0o600);
    scriptedWorker(project, { "*": { write: { key: null }, answer: "Done." } });
    const job = { name: "work", prompt: "Work.", write: ["**"], checks: ["false"], retries: 0 };
    expect((await runFlow(project, [job])).status).toBe("failed");
    expect(permissions(project, "key")).toBe(0o600);
  });

  test("a private file that was made in a copy arrives private", async () => {
    const project = createProject({ a: "a\n" });
    scriptedWorker(project, { "*": { run: "umask 077; echo k > key", answer: "Done." } });
    const job = (name) => ({ name, prompt: "Work.", write: ["key"], checks: ["test -f key"] });
    const group = { name: "both", parallel: true, phases: [job("one"), command("true")] };
    const result = await runFlow(project, [group], { args: ["--verify", "off"] });
    expect([result.status, result.events("items.merged").length]).toEqual(["accepted", 1]);
    expect(permissions(project, "key")).toBe(0o600);
  });

  test.each([
    ["a repository", true, "."],
    ["a folder in a repository", true, "pkg"],
    ["a folder that its repository ignores", true, "ignored"],
    ["a folder with no git", false, "."],
  ])("the printed command brings work back from a subfolder of %s", async (_, git, folder) => {
    const project = createProject(
      { ".gitignore": "/ignored\n", [`${folder}/a`]: "old\n" },
      { git, name: "my project" },
    );
    const workspace = join(project.root, folder);
    mkdirSync(join(workspace, "sub"));
    const flow = workflowFile(project, restoring("echo new > a"));
    const { stderr } = await project.agent(["run", flow, "--workspace", workspace]);
    expect(project.read(`${folder}/a`)).toBe("old\n");

    const [printed] = /harness-agent diff .* apply$/m.exec(stderr);
    const script = printed.replace("harness-agent", 'node "$0"');
    const binary = join(packageRoot, "bin/harness-agent.js");
    const applied = await project.exec("sh", ["-c", script, binary], { cwd: join(workspace, "sub") });
    expect([applied.exitCode, project.read(`${folder}/a`)]).toEqual([0, "new\n"]);
  });

  test.each(["full", "read-only"])(
    "a %s state folder is named, and can still be read",
    async (kind) => {
      const project = createProject({ a: "1\n2\n3\n4\n5\n" });
      const phases = [command("printf 'run\\n2\\n3\\n4\\n5\\n' > a"), { name: "wait", ask: "Go on?" }];
      const { run } = await runFlow(project, phases);
      // With an edit of the user's in the same file, `diff` has to merge.
      project.write({ a: "run\n2\n3\n4\nmine\n" });
      await project.agent(["resume", run, "--answer", "yes"]);
      const killed = ["run", workflowFile(project, restoring("echo b > b; echo b > a"))];
      await withFileFault(project, "kill:1", killed);

      const env = { FILE_FAULT_BELOW: project.env.HARNESS_HOME };
      for (const args of [
        ["diff", run],
        ["runs", "--json"],
        ["logs", run],
        ["report", run],
      ]) {
        const state = describeDisk(project.env.HARNESS_HOME);
        const { exitCode, stdout } = await withFileFault(project, `${kind}:1`, args, { env });
        expect(describeDisk(project.env.HARNESS_HOME)).toEqual(state);
        expect([exitCode, stdout], args[0]).toEqual([0, (await project.agent(args)).stdout]);
        expect(stdout).not.toBe("");
      }
      expect(readdirSync(project.env.TMPDIR)).toEqual([]);

      const next = ["run", workflowFile(project, [command("echo more >> a")])];
      const operations = await fileOperations(project, next, { env });
      for (const at of [1, operations.findLastIndex((it) => it.startsWith("rename")) + 1]) {
        const refused = await withFileFault(project, `${kind}:${at}`, next, { env });
        expect(refused.exitCode).not.toBe(0);
        expect(refused.stderr).toMatch(new RegExp(`is ${kind}.*HARNESS_HOME`));
      }
    },
    120_000,
  );
});
