import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { COUNTS_ID, FIXED_CART, RED } from "../proof/shop.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";
import { openTerminal } from "../support/terminal.ts";

const CONFIG = ".harness-kit/config.yaml";
const HOOK = ".git/hooks/pre-commit";
const manifest = (script, rest = {}) => JSON.stringify({ scripts: { test: script }, ...rest });

describe("init", () => {
  test.for([
    [{ "package.json": manifest("vitest") }, "npm test"],
    [{ "package.json": `\uFEFF${manifest("vitest")}`, "pnpm-lock.yaml": "" }, "pnpm test"],
    [{ "package.json": manifest("vitest", { packageManager: "bun@1.2.0" }) }, "bun run test"],
    [
      { "package.json": manifest('echo "Error: no test specified" && exit 1'), "go.mod": "" },
      "go test ./...",
    ],
    [{ Makefile: "all:\r\ntest: all\r\n", "pyproject.toml": "" }, "make test"],
    [{ "setup.py": "" }, "python3 -m pytest"],
    [{ "setup.cfg": "", ".venv/bin/python": "" }, ".venv/bin/python -m pytest"],
    [{ "tox.ini": "[pytest]", "test_a.py": "import unittest" }, "python3 -m pytest"],
    [{ "tests/__init__.py": "", "tests/test_a.py": "import unittest" }, "python3 -m unittest"],
    [{ "tests/test_a.py": "import unittest", "tests/test_b.py": "def test_b(): pass" }, "python3 -m pytest"],
    [{ "uv.lock": "", "test_a.py": "import unittest" }, "uv run python -m unittest"],
    [{ "build.gradle.kts": "", "setup.cfg": "" }, "gradle test"],
    [{ "package.json": "{ broken" }, undefined],
  ])("finds the test command of %j", async ([files, command]) => {
    const project = createProject(files);
    const { stdout, exitCode } = await project.agent(["init", "--no-try"]);
    expect(exitCode).toBe(0);
    expect(parse(project.read(CONFIG))?.inputs.test).toBe(command);
    expect(stdout).toContain(command ?? "Set inputs.test");
    expect(project.exists(HOOK)).toBe(false);
  });

  test("the starter workflow runs, gated by that command (scripted worker)", async () => {
    const project = createProject({ Makefile: "test:\n", "a.txt": "old\n" });
    project.write({ "../bin/make": "#!/bin/sh\ngrep -q new a.txt\n" });
    await project.exec("chmod", ["+x", "../bin/make"]);
    await project.agent(["init"]);
    const turn = (text) => ({ write: { "a.txt": `${text}\n` }, answer: block([fact("a.txt", 1, text)]) });
    scriptedWorker(project, { plan: block([fact("a.txt", 1, "old")]), change: [turn("wrong"), turn("new")] });
    const run = await runJson(project, ["run", "starter", "Renew it"]);
    expect(run.phase("change")).toMatchObject({ status: "accepted", attempts: 2 });
  });

  test("tries the tests in a copy, and ends with a command that works (scripted worker)", async () => {
    const litters = 'import { writeFileSync } from "node:fs";\nwriteFileSync("litter.txt", "");\n';
    const project = createProject({
      ...RED,
      "test/tax.test.js": litters + RED["test/tax.test.js"],
      ".gitignore": "litter.txt\n",
    });
    const { stdout, exitCode } = await project.agent(["init"]);
    expect(exitCode).toBe(0);
    expect(stdout).toContain(`3 passed, 1 failed:\n    ${COUNTS_ID}`);
    expect(project.exists("litter.txt")).toBe(false);

    scriptedWorker(project, {
      "*": {
        write: { "src/cart.js": FIXED_CART },
        answer: block([fact("src/cart.js", 1, FIXED_CART.trim())]),
      },
    });
    const next = stdout
      .split("\n")
      .at(-1)
      .replace("harness-agent", `node '${packageRoot}bin/harness-agent.js'`);
    expect(await project.exec("sh", ["-c", next])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining("Accepted, proved"),
    });
  });

  test.for([
    ["no-such-runner", "Install the project's packages"],
    ["echo cannot connect; exit 1", "cannot connect"],
    ["node --test", "No test ran"],
  ])("says why `%s` proves nothing, and to come back", async ([script, cause]) => {
    const { stdout, exitCode } = await createProject({ "package.json": manifest(script) }).agent(["init"]);
    expect(exitCode).toBe(0);
    expect(stdout).toContain(cause);
    expect(stdout.split("\n").at(-1)).toBe("  harness-agent init");
  });

  test("overwrites nothing", async () => {
    const files = { [CONFIG]: "# mine\n", ".harness-kit/workflows/starter.yml": "# mine too\n" };
    const project = createProject(files);
    project.write({ [HOOK]: "#!/bin/sh\nlint\n" });
    const { stdout, stderr, exitCode } = await project.agent(["init", "--hook"]);
    expect(stdout).toContain(`Kept ${CONFIG}`);
    expect(stderr).toContain("Add this line");
    expect(exitCode).toBe(1);
    expect(project.git("status", "--porcelain")).toBe("");
    expect(project.read(HOOK)).toBe("#!/bin/sh\nlint\n");
  });

  test("--hook installs a hook that refuses a false citation", async () => {
    const project = createProject({ "a.txt": "alpha\n" });
    await project.agent(["init", "--hook"]);
    project.write({ "notes.md": block([fact("a.txt", 1, "omega")]) });
    expect(() => project.commit()).toThrow(/a\.txt:1/);
    project.write({ "notes.md": block([fact("a.txt", 1, "alpha")]) });
    project.commit();
  });

  test.for([
    ["y", true],
    ["", false],
  ])("in a terminal it offers the hook, and takes %j", { tags: ["tmux"] }, async ([answer, installed]) => {
    const project = createProject();
    const terminal = openTerminal(project, ["init"]);
    await terminal.sees("[y/N]");
    terminal.send(answer);
    expect(await terminal.exitCode()).toBe(0);
    expect(project.exists(HOOK)).toBe(installed);
  });
});
