/** @module-tag peers */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, fact, packageRoot } from "../support/project.ts";
import { runs, writes } from "../support/real-workers.ts";
import { runFlow } from "../support/scripted.ts";
import { BUGGY, buggyProject, CHECK, MENDED, quoting } from "./jobs.ts";

test("codex investigates, claude fixes and a command tests", async () => {
  const { project, claude, codex } = await buggyProject();
  codex.script(runs("nl -ba src/sum.mjs"), quoting(BUGGY, { data: { cause: "It subtracts." } }));
  claude.script(writes("src/sum.mjs", `${MENDED}\n`), runs("node check.mjs && echo green"), quoting(MENDED));

  const result = await runFlow(project, [
    { name: "find", executor: "codex", prompt: "Why is sum wrong?", output: { cause: "string" } },
    {
      name: "fix",
      executor: "claude",
      prompt: "Fix: {{ find.data.cause }}",
      write: ["src/**"],
      checks: ["node check.mjs"],
    },
    { name: "test", command: "node check.mjs" },
  ]);

  expect(result).toMatchObject({
    exitCode: 0,
    status: "accepted",
    usage: { inputTokens: 5000, outputTokens: 250 },
  });
  expect(result.phases.map(({ changed }) => changed)).toEqual([[], ["src/sum.mjs"], []]);
  expect(JSON.stringify(codex.requests[0].messages)).toContain("nl -ba FILE");
  expect(codex.toolResults()[0]).toContain(`1\t${BUGGY}`);
  expect(claude.prompts().join()).toContain("Fix: It subtracts.");
  expect(claude.toolResults()[1]).toBe("green");
  expect(project.git("status", "--porcelain")).toBe(" M src/sum.mjs");
});

describe.each(["claude", "codex"])("%s", (executor) => {
  const setUp = async (files) => {
    const context = await buggyProject(files);
    return { ...context, model: context[executor] };
  };

  test("a lie is repaired in the same conversation, with the same scope, and each token is counted once", async () => {
    const { project, model, runJob } = await setUp();
    model.script(
      quoting(MENDED),
      writes("check.mjs", "\n"),
      writes("src/sum.mjs", `${MENDED}\n`),
      quoting(MENDED),
    );
    const result = await runJob({ executor, write: ["src/**"], checks: ["node check.mjs"] });

    expect(result).toMatchObject({ status: "accepted", phases: [{ attempts: 2, changed: ["src/sum.mjs"] }] });
    expect(result.usage).toEqual({
      inputTokens: 4000,
      outputTokens: 200,
      usd: executor === "claude" ? 0.02 : null,
    });
    expect(model.requests[1].messages).toContainEqual(
      expect.objectContaining({ role: "assistant", content: quoting(MENDED) }),
    );
    expect(model.prompts().at(-1)).toContain("sum(2, 3) is not 5");
    expect(model.prompts().at(-1)).not.toContain("Look at sum.");
    expect(project.read("check.mjs")).toBe(CHECK);
  });

  test("a lost conversation is replaced by one that is told everything", async () => {
    const { project, model, runJob } = await setUp();
    model.script(quoting(MENDED), quoting(BUGGY));
    const forget = [
      "rm",
      "-rf",
      join(project.env.CLAUDE_CONFIG_DIR, "projects"),
      join(project.env.CODEX_HOME, "sessions"),
    ];
    const result = await runJob({ executor, checks: [forget] });

    expect(result).toMatchObject({
      status: "accepted",
      phases: [{ attempts: 2 }],
      usage: { inputTokens: 2000 },
    });
    expect(model.requests[1].messages.filter(({ role }) => role === "assistant")).toEqual([]);
    expect(model.prompts().at(-1)).toContain("Look at sum.");
    expect(model.prompts().at(-1)).toContain(MENDED);
  });

  test("W4: a job that fails after a write was refused names the refusal", async () => {
    const { project, model, runJob } = await setUp();
    model.script(writes("check.mjs", "\n"), quoting(BUGGY));
    const result = await runJob({ executor, write: ["src/**"], checks: ["node check.mjs"], retries: 0 });

    expect(result).toMatchObject({ exitCode: 1, reason: "checks" });
    expect(result.message).toContain(
      `was denied: ${executor === "claude" ? "Write check.mjs" : "apply_patch (writing outside"}`,
    );
    expect(project.read("check.mjs")).toBe(CHECK);
  });

  test("W6: a true block in a tool's output is not the answer", async () => {
    const { model, runJob } = await setUp({ "notes.txt": block([fact("src/sum.mjs", 1, BUGGY)]) });
    model.script(runs("cat notes.txt"), "See above.");
    const result = await runJob({ executor, allow: ["cat"], retries: 0 });
    expect(model.toolResults()[0]).toContain("<HK_RESULT>");
    expect(result).toMatchObject({ status: "failed", reason: "facts" });
  });

  test("W1: a long prompt that begins like a flag arrives whole", async () => {
    const prompt = `--help ${"é word\u2028".repeat(executor === "claude" ? 200_000 : 120_000)}end`;
    const { project, model, runJob } = await setUp({ "task.md": prompt });
    model.script(quoting(BUGGY));
    const result = await runJob({ executor, prompt: undefined, promptFile: join(project.root, "task.md") });
    expect(result.status).toBe("accepted");
    expect(model.prompts().some((text) => text.includes(prompt))).toBe(true);
  });

  test("a prompt's /command and @path are only text, and so are those in a failed check's output", async () => {
    const { model, runJob } = await setUp({
      "private.txt": "not for the model\n",
      ".claude/commands/deploy.md": "---\ndescription: Deploys\n---\nnot for the model\n",
    });
    model.script(quoting(BUGGY), quoting(BUGGY));
    const checks = ["echo see @private.txt and /deploy; false"];
    await runJob({ executor, prompt: "/deploy with @private.txt", checks, retries: 1 });
    expect(model.prompts().join()).toContain("/deploy with @private.txt");
    expect(model.prompts().at(-1)).toMatch(/^see @private.txt and \/deploy$/m);
    expect(JSON.stringify(model.requests)).not.toContain("not for the model");
  });

  test("events and fields that we do not know change nothing", async () => {
    const { model, runJob } = await setUp();
    model.script(writes("src/sum.mjs", `${MENDED}\n`), quoting(MENDED));
    const command = ["node", join(packageRoot, "test/support/programs/newer-cli.js"), executor];
    const result = await runJob(
      { executor, write: ["src/**"], retries: 0 },
      { executors: { [executor]: { command } } },
    );
    expect(result, result.stderr).toMatchObject({
      status: "accepted",
      phases: [{ changed: ["src/sum.mjs"] }],
      usage: { inputTokens: 2000, outputTokens: 100 },
    });
  });

  test("the job's model and system text reach the model", async () => {
    const { model, runJob } = await setUp();
    const system = '--Be "brief" \\ $(true)\n\x7F😀';
    model.script(quoting(BUGGY));
    const result = await runJob({ executor, model: "scripted-1", system });
    expect(model.requests[0].model).toBe("scripted-1");
    expect(JSON.stringify(model.requests[0].messages)).toContain(JSON.stringify(system).slice(1, -1));
    expect(result.stderr).toContain("scripted-1");
  });

  test("W10: the run shows who is billed", async () => {
    const { model, runJob } = await setUp();
    model.script(quoting(BUGGY));
    const { stderr } = await runJob({ executor }, { env: { CLAUDE_CODE_OAUTH_TOKEN: "dummy-subscription" } });
    expect(stderr).toContain(executor === "claude" ? "API key (ANTHROPIC_API_KEY)" : "provider mock");
  });
});

test("hermetic leaves out claude's hooks, and args reach it", async () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: 'touch "$HOME/hooked"' }] }] };
  const { project, claude, runJob } = await buggyProject({
    ".claude/settings.json": JSON.stringify({ hooks }),
  });
  const mark = join(project.env.HOME, "hooked");
  for (const hermetic of [false, true]) {
    rmSync(mark, { force: true });
    claude.script(quoting(BUGGY));
    expect(
      (
        await runJob(
          { executor: "claude" },
          { executors: { claude: { hermetic, args: ["--model", "mine"] } } },
        )
      ).status,
    ).toBe("accepted");
    expect(existsSync(mark)).toBe(!hermetic);
    expect(claude.requests.at(-1).model).toBe("mine");
  }
});

test("hermetic leaves out codex's configuration, and args reach it", async () => {
  const { project, codex, runJob } = await buggyProject();
  project.write({ "../home/.codex/config.toml": `model="mine"\n${codex.settings.join("\n")}\n` });
  const args = codex.settings.flatMap((setting) => ["-c", setting]);
  for (const hermetic of [false, true]) {
    codex.script(quoting(BUGGY));
    expect((await runJob({ executor: "codex" }, { executors: { codex: { hermetic, args } } })).status).toBe(
      "accepted",
    );
    expect(codex.requests.at(-1).model === "mine").toBe(!hermetic);
  }
});
