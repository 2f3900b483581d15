// `init`, `doctor` and the hooks. The real claude and codex then run what it wrote, with scripted models.
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { installRealWorkers } from "../support/real-workers.ts";
import { openTerminal } from "../support/terminal.ts";

const CLAUDE = ".claude/settings.local.json";
const CODEX = ".codex/hooks.json";
const OUR_HOOK = expect.objectContaining({ command: expect.stringMatching(/harness-agent\S* hook$/) });
const OURS = { hooks: [OUR_HOOK] };

test("keeps the settings and hooks that are there, and adds itself once", async () => {
  const theirs = { hooks: [{ type: "command", command: "say done" }] };
  const top = '{\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n';
  const project = createProject({
    [CLAUDE]: `\uFEFF${top}\t"hooks": {"Stop": [${JSON.stringify(theirs)}]}\r\n}\r\n`,
  });

  expect((await project.agent(["init", "--stop-hook"])).stdout).toContain("under /hooks");
  expect((await project.agent(["init", "--stop-hook"])).stdout).toContain("claude already");

  expect(project.read(CLAUDE).startsWith(top)).toBe(true);
  expect(JSON.parse(project.read(CLAUDE)).hooks).toEqual({ Stop: [theirs, OURS], UserPromptSubmit: [OURS] });
  expect(JSON.parse(project.read(CODEX))).toEqual({ hooks: { Stop: [OURS], UserPromptSubmit: [OURS] } });
});

test("leaves the settings whole if they cannot be written, and keeps their link and mode", async () => {
  const settings = JSON.stringify({ env: { NOTE: "x".repeat(20_000) } });
  const project = createProject({ "mine.json": settings });
  const [link, file] = [join(project.root, CLAUDE), join(project.root, "mine.json")];
  mkdirSync(join(project.root, ".claude"));
  symlinkSync(file, link);
  chmodSync(file, 0o600);

  const init = [process.execPath, join(packageRoot, "bin/harness-agent.js"), "init", "--stop-hook"];
  expect((await project.exec("sh", ["-c", 'ulimit -f 16; exec "$@"', "sh", ...init])).stderr).toContain(
    CLAUDE,
  );
  expect(project.read("mine.json")).toBe(settings);

  await project.agent(["init", "--stop-hook"]);
  expect(JSON.parse(project.read("mine.json")).hooks.Stop).toEqual([OURS]);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o600]);
});

test("replaces our older entry where it stands, and one that names an installation which has moved", async () => {
  const hook = (command) => ({ type: "command", command });
  const [before, after] = [hook("say done"), hook("harness-verify --stop-hook --require-block")];
  const moved = [{ hooks: [hook("node '/gone/a b/bin/harness-agent.js' hook")] }];
  const project = createProject({
    [CODEX]: JSON.stringify({
      hooks: { Stop: [{ hooks: [before, hook("node '/a b/bin/harness-verify.js' --stop-hook"), after] }] },
    }),
    [CLAUDE]: JSON.stringify({ hooks: { UserPromptSubmit: moved, Stop: moved } }),
  });
  await project.agent(["init", "--stop-hook"]);

  expect(JSON.parse(project.read(CODEX)).hooks).toEqual({
    Stop: [{ hooks: [before, OUR_HOOK, after] }],
    UserPromptSubmit: [OURS],
  });
  expect(JSON.parse(project.read(CLAUDE)).hooks).toEqual({ UserPromptSubmit: [OURS], Stop: [OURS] });
  expect(project.read(CLAUDE)).not.toContain("/gone");
});

test("doctor says whether claude would run the hooks", async () => {
  const project = createProject();
  writeFileSync(join(project.bin, "claude"), "", { mode: 0o755 });
  const doctor = async () =>
    JSON.parse((await project.agent(["doctor", "--json"])).stdout).checks.find(
      ({ name }) => name === "claude hooks",
    );
  const warning = (text) => ({ status: "warning", message: expect.stringContaining(text) });
  expect(await doctor()).toMatchObject({ status: "warning", fix: expect.stringContaining("--stop-hook") });

  await project.agent(["init", "--stop-hook"]);
  expect(await doctor()).toMatchObject({ status: "ok" });
  project.write({ ".claude/settings.json": '{ "disableAllHooks": true }' });
  expect(await doctor()).toMatchObject(warning("disableAllHooks"));
  project.write({ [CLAUDE]: project.read(CLAUDE).replaceAll("/bin/", "/gone/") });
  expect(await doctor()).toMatchObject(warning("/gone/"));

  project.write({ [CLAUDE]: '{ "enabledPlugins": { "harness-kit@team": true }, "disableAllHooks": false }' });
  expect(await doctor()).toMatchObject({ status: "ok" });
});

test.for(['{ "hooks": ', '{ "hooks": { "Stop": {} } }', "[]"])(
  "leaves the settings %s as they are",
  async (text) => {
    const project = createProject({ [CLAUDE]: text });
    expect(await project.agent(["init", "--stop-hook"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(CLAUDE),
    });
    expect(project.read(CLAUDE)).toBe(text);
  },
);

test("is offered for an agent on PATH, and added only on a yes", { tags: ["tmux"] }, async () => {
  const project = createProject();
  writeFileSync(join(project.bin, "claude"), "", { mode: 0o755 });
  expect((await project.agent(["init"])).stdout).toContain("harness-agent init --stop-hook");
  expect((await project.agent(["init", "--no-stop-hook"])).stdout).not.toContain("stop-hook");
  expect(project.exists(CLAUDE)).toBe(false);

  const terminal = openTerminal(project, ["init", "--no-hook"]);
  await terminal.sees(/Stop hook.* claude,/);
  terminal.send("y");
  expect(await terminal.exitCode()).toBe(0);
  expect([project.exists(CLAUDE), project.exists(CODEX)]).toEqual([true, false]);
});

test.for(["claude", "codex"])(
  "the real %s runs the hook that init wrote",
  { tags: ["peers"] },
  async (worker) => {
    const project = createProject({ "a.js": "one();\n" });
    const model = (await installRealWorkers(project))[worker];
    model.script(block([fact("a.js", 1, "two();")]), block([fact("a.js", 1, "one();")]));
    const trust = `[projects.${JSON.stringify(project.root)}]\ntrust_level = "trusted"\n`;
    appendFileSync(join(project.env.CODEX_HOME, "config.toml"), trust);
    await project.agent(["init", "--stop-hook"]);

    const args = worker === "claude" ? ["-p"] : ["exec", "--dangerously-bypass-hook-trust", "-"];
    expect((await project.exec(worker, args, { input: "What is in a.js?" })).stdout).toContain("one();");
  },
);
