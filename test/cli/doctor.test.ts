import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { installRealAgent } from "../support/real-agents.ts";
import { installRealWorkers } from "../support/real-workers.ts";

const KEY = { ANTHROPIC_API_KEY: "dummy-secret-key" };

async function doctor(project, env = {}) {
  const { stdout, exitCode } = await project.agent(["doctor", "--json"], { env });
  const { ok, checks } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  for (const { status, fix } of checks) expect(Boolean(fix)).toBe(status !== "ok");
  return { ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

describe("doctor", () => {
  test("with nothing installed it fails, and gives a fix for each problem", async () => {
    const project = createProject();
    expect(await doctor(project)).toMatchObject({
      ok: false,
      git: { status: "ok" },
      executor: { status: "error" },
    });
    const { stdout } = await project.agent(["doctor"]);
    expect(stdout).toMatch(/! claude .*\n +Fix: .*npm install -g @anthropic-ai\/claude-code/);
    expect(stdout).toMatch(/! agent .*\n +Fix: .*ANTHROPIC_API_KEY/);
    expect(stdout).toMatch(/! hook .*\n +Fix: .*init --hook/);
  });

  test("a folder that is no repository is only a warning", async () => {
    const found = await doctor(createProject({}, { git: false }), KEY);
    expect(found).toMatchObject({ ok: true, git: { status: "warning", fix: "Run `git init`." } });
  });

  test("one key is enough, and is never printed", async () => {
    const project = createProject();
    await project.agent(["init", "--hook"]);
    const found = await doctor(project, KEY);
    expect(found).toMatchObject({ ok: true, agent: { status: "ok" }, hook: { status: "ok" } });
    expect(JSON.stringify(found)).not.toContain(KEY.ANTHROPIC_API_KEY);

    chmodSync(join(project.root, ".git/hooks/pre-commit"), 0o644);
    expect((await doctor(project, KEY)).hook.fix).toContain("chmod +x");
  });

  test("says when a CLI's version is outside the tested range, and still counts it as ready", async () => {
    const project = createProject();
    const versions = { claude: "2.1.9", codex: "0.177.10", gemini: "0.62.0" };
    for (const [name, version] of Object.entries(versions)) {
      writeFileSync(join(project.bin, name), `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
    }
    const found = await doctor(project);
    expect(found).toMatchObject({
      ok: true,
      claude: {
        status: "warning",
        message: expect.stringMatching(/^2\.1\.9 is ready, but older.*2\.1\.358/),
      },
      codex: { status: "ok" },
      gemini: { status: "warning", message: expect.stringMatching(/not logged in.*newer.*0\.61\.0/) },
    });
    expect(found.opencode).toBeUndefined();

    rmSync(join(project.bin, "codex"));
    expect((await doctor(project)).ok).toBe(true);
  });

  test("finds the real gemini and opencode ready, and changes no file", { tags: ["peers"] }, async () => {
    const project = createProject({ "opencode.json": "{}\n" });
    for (const name of ["gemini", "opencode"]) await installRealAgent(project, name);
    const ready = { status: "ok", message: expect.stringMatching(/^\d+\.\d+\.\d+ is ready$/) };
    expect(await doctor(project)).toMatchObject({ gemini: ready, opencode: ready });
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test(
    "gives the version of the real claude and codex, and notices a missing login",
    { tags: ["peers"] },
    async () => {
      const project = createProject();
      await installRealWorkers(project);
      const ready = { status: "ok", message: expect.stringMatching(/^\d+\.\d+\.\d+ is ready/) };
      expect(await doctor(project)).toMatchObject({ ok: true, claude: ready, codex: ready });

      const loggedOut = await doctor(project, { ANTHROPIC_API_KEY: undefined, CODEX_HOME: project.env.HOME });
      expect(loggedOut.claude.message).toMatch(/^\d.*not logged in/);
      expect(loggedOut.codex.fix).toContain("codex login");
    },
  );

  test.for([
    ["config", { ".harness-kit/config.yaml": "executer: claude\n" }, /config\.yaml:1:1.*did you mean/],
    ["workflows", { ".harness-kit/workflows/bad.yaml": "phases: 3\n" }, /errors in bad/],
    ["codex", { ".harness-kit/config.yaml": "executor: codex\n" }, /cannot be started/],
    ["git", { "../bin/git": "#!/bin/sh\necho git version 2.9.5\n" }, /2\.9\.5 is too old/],
    ["state", { "../state": "a file" }, /cannot be written/],
  ])("a fault in %s is an error", async ([name, files, message]) => {
    const project = createProject(files, { git: false });
    await project.exec("chmod", ["-R", "+x", "../bin/git"]);
    const found = await doctor(project, KEY);
    expect(found.ok).toBe(false);
    expect(found[name]).toMatchObject({ status: "error", message: expect.stringMatching(message) });
  });
});
