// `harness-verify --stop-hook`, by itself and under the real claude and codex. Their models are scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { installRealWorkers } from "../support/real-workers.ts";

const FILES = { "src/a.js": "// A.\nexport const a = 1;\n" };
const TRUE = block([fact("src/a.js", 2, "export const a = 1;")]);
const FALSE = block([fact("src/a.js", 2, "export const a = 2;")]);

async function stop(project, answer, { args = [], env = {}, ...event } = {}) {
  const input = JSON.stringify({
    session_id: "one",
    cwd: project.root,
    stop_hook_active: false,
    last_assistant_message: answer,
    ...event,
  });
  const { exitCode, stdout } = await project.verify(["--stop-hook", ...args], {
    input,
    env,
    cwd: project.scratch,
  });
  expect(exitCode).toBe(0);
  return stdout === "" ? "passes" : JSON.parse(stdout);
}
const blocked = (text) => ({ decision: "block", reason: expect.stringContaining(text) });

test("passes true facts, an honest way out and an answer with no block", async () => {
  const project = createProject(FILES);
  for (const answer of [TRUE, `${FALSE}\n${TRUE}`, block([], { blocked: "No access." }), "Hello.", null]) {
    expect(await stop(project, answer)).toBe("passes");
  }
  expect(await stop(project, "Hello.", { args: ["--require-block"] })).toEqual(
    blocked("no <HK_RESULT> block"),
  );
});

test("sends back false, empty and broken blocks, with the cure", async () => {
  const project = createProject(FILES);
  expect(await stop(project, FALSE)).toEqual(blocked("2\texport const a = 1;"));
  expect(await stop(project, block([fact("src/a.js", 1, "export const a = 1;")]))).toEqual(
    blocked('"startLine":2'),
  );
  expect(await stop(project, block([]))).toEqual(blocked("no claim"));
  expect(await stop(project, TRUE.slice(0, -30))).toEqual(blocked("broken"));
  expect(await stop(project, FALSE.replace("{", '{ "blocked": "Stuck.",'))).toEqual(blocked("TEXT_DIFFERS"));
});

test("reads `before` at HEAD, and lets no block choose its own commit", async () => {
  const project = createProject(FILES);
  project.write({ "src/a.js": "" });
  const old = fact("src/a.js", 1, "// A.");
  expect(await stop(project, block([{ ...old, at: "before" }]))).toBe("passes");
  expect(await stop(project, block([old], { rev: "HEAD" }))).toEqual(blocked("1 of 1 claim is false"));
});

test("gives up after three objections in one turn of one session, and dropping the block is no cure", async () => {
  const project = createProject(FILES);
  const again = { stop_hook_active: true };
  expect(await stop(project, FALSE)).toEqual(blocked("false"));
  expect(await stop(project, "Done, really.", again)).toEqual(blocked("no <HK_RESULT> block"));
  expect(await stop(project, FALSE, again)).toEqual(blocked("false"));
  expect(await stop(project, FALSE, { ...again, session_id: "../two" })).toEqual(blocked("false"));
  expect(await stop(project, FALSE, again)).toEqual({
    systemMessage: expect.stringContaining("NOT VERIFIED"),
  });
  expect(await stop(project, FALSE)).toEqual(blocked("false"));
});

test("objects once when it has nowhere to count", async () => {
  const project = createProject(FILES);
  const env = { HARNESS_HOME: join(project.root, "src/a.js") };
  expect(await stop(project, FALSE, { env })).toEqual(blocked("false"));
  expect((await stop(project, FALSE, { env, stop_hook_active: true })).systemMessage).toContain(
    "cannot write",
  );
});

test("takes paths from claude's project after a cd", async () => {
  const project = createProject(FILES);
  const cwd = join(project.root, "src");
  expect(await stop(project, TRUE, { cwd, env: { CLAUDE_PROJECT_DIR: project.root } })).toBe("passes");
  expect(await stop(project, TRUE, { cwd, args: ["--workspace", project.root] })).toBe("passes");
  expect(await stop(project, TRUE, { cwd })).toEqual(blocked("FILE_MISSING"));
});

test("never exits 2 on a mistake, which would hold the model back for ever", async () => {
  const project = createProject(FILES);
  for (const [args, input, cause] of [
    [[], "{ not json", "cannot read the event"],
    [[], "{}", "expects the Stop event"],
    [["--requireblock"], "", "unknown option"],
    [["--all"], "", "cannot be used with"],
  ]) {
    expect(await project.verify(["--stop-hook", args].flat(), { input })).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});

describe.each(["claude", "codex"])("under the real %s", { tags: ["peers"] }, (worker) => {
  async function hooked() {
    const project = createProject(FILES);
    const model = (await installRealWorkers(project))[worker];
    const command = `node ${join(packageRoot, "bin/harness-verify.js")} --stop-hook`;
    const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
    if (worker === "claude") project.write({ ".claude/settings.json": settings });
    else writeFileSync(join(project.env.CODEX_HOME, "hooks.json"), settings);
    // A person trusts a hook of codex's in its own screen. This flag is its way for a script to do so.
    const args =
      worker === "claude"
        ? ["-p", "--output-format", "stream-json", "--verbose"]
        : ["exec", "--dangerously-bypass-hook-trust", "-"];
    return { project, model, ask: () => project.exec(worker, args, { input: "What is a?" }) };
  }

  test("a false answer cannot end the turn, and the model is told why", async () => {
    const { model, ask } = await hooked();
    model.script(FALSE, `Corrected.\n${TRUE}`);

    expect(await ask()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Corrected.") });
    expect(model.requests).toHaveLength(2);
    expect(JSON.stringify(model.requests[1].messages)).toContain("TEXT_DIFFERS");
  });

  test("a model that never mends its answer is let go after three objections", async () => {
    const { model, ask } = await hooked();
    model.script(...Array.from({ length: 6 }, () => FALSE));

    const { exitCode, stdout } = await ask();
    expect(exitCode).toBe(0);
    expect(model.requests).toHaveLength(4);
    // `codex exec` prints no message of a hook's.
    expect(stdout.includes("NOT VERIFIED")).toBe(worker === "claude");
  });
});

test("it stands aside for a worker of harness-agent, whose gate knows the job's terms", async () => {
  const project = createProject(FILES);
  const input = JSON.stringify({ stop_hook_active: false, last_assistant_message: FALSE });
  const command = ["node", join(packageRoot, "bin/harness-verify.js"), "--stop-hook"];
  project.write({ "flow.yaml": JSON.stringify({ phases: [{ name: "hook", command, stdin: input }] }) });

  expect((await project.verify(["--stop-hook"], { input })).stdout).toContain("block");
  expect(await project.agent(["run", "flow.yaml"])).toMatchObject({ exitCode: 0, stdout: "" });
});
