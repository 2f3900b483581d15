/** @module-tag peers */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { calls, fails, runs, sends, stalls } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";
import { MINUTE, quietCommand, skippingClock } from "./clock.ts";
import { BUGGY, buggyProject, quoting } from "./jobs.ts";

describe.each([
  ["claude", "codex", "claude auth login"],
  ["codex", "claude", "codex login"],
])("%s", (executor, other, logIn) => {
  const setUp = async () => {
    const context = await buggyProject();
    return { ...context, model: context[executor], otherModel: context[other] };
  };

  test("that is not installed says how to install it", async () => {
    const { project, runJob } = await setUp();
    rmSync(join(project.bin, executor));
    const result = await runJob({ executor });
    expect(result).toMatchObject({ exitCode: 1, reason: "worker" });
    expect(result.stderr).toMatch(new RegExp(`${executor} cannot be started.*npm install -g`));
  });

  test("that is logged out says how to log in, and sends no request", async () => {
    const { project, model, codex, runJob } = await setUp();
    delete project.env.ANTHROPIC_API_KEY;
    const builtInProvider = [`openai_base_url="${codex.url}/v1"`, ...codex.settings.slice(2)];
    project.write({ "../home/.codex/config.toml": builtInProvider.join("\n") });
    const result = await runJob({ executor });
    expect(result).toMatchObject({ exitCode: 1, reason: "auth" });
    expect(result.stderr).toContain(`${executor} is not logged in. Run \`${logIn}\``);
    expect(model.requests).toEqual([]);
  });

  test("whose key is refused fails without sitting out its retries", async () => {
    const { model, runJob } = await setUp();
    // A worker that is left to try a fourth time never ends.
    model.script(...Array(3).fill(fails(401)), stalls);
    const result = await runJob({ executor }, { env: { CLAUDE_CODE_MAX_RETRIES: undefined } });
    expect(result).toMatchObject({ exitCode: 1, reason: "auth" });
    expect(result.stderr).toContain(logIn);
  });

  test("whose model stalls is stopped", async () => {
    const { project, model, runJob } = await setUp();
    const clock = skippingClock(project);
    model.script(stalls);
    const running = runJob({ executor, stallTimeout: "7m" }, { env: clock.env });
    await vi.waitUntil(() => model.requests.length > 0, { timeout: 60_000 });
    await clock.skip(7 * MINUTE);
    const result = await running;
    expect(result).toMatchObject({ exitCode: 1, reason: "timeout" });
    expect(result.stderr).toContain(`${executor} was silent for 7m`);
  });

  test("W9: is not stopped while a quiet tool runs", async () => {
    const { project, model, runJob } = await setUp();
    const [clock, quiet] = [skippingClock(project), quietCommand(project)];
    // codex would otherwise go back to the model after ten seconds.
    const waiting = calls("exec_command", { cmd: quiet.command, yield_time_ms: 120_000 });
    model.script(executor === "codex" ? waiting : runs(quiet.command), quoting(BUGGY));
    const running = runJob({ executor, allow: ["node"], stallTimeout: "7m" }, { env: clock.env });
    await quiet.started();
    await clock.skip(8 * MINUTE);
    quiet.finish();

    expect((await running).status).toBe("accepted");
    expect(model.toolResults()[0]).toMatch(/^42$/m);
  });

  test("at a rate limit gives way to the next executor, and spends no retry", async () => {
    const { model, otherModel, runJob } = await setUp();
    model.script(fails(429));
    otherModel.script(quoting(BUGGY));
    const result = await runJob({ executor: [executor, other], retries: 0 });
    expect(result).toMatchObject({ status: "accepted", phases: [{ attempts: 1 }] });
    expect(result.events("notice")).toContainEqual(expect.objectContaining({ code: "FALLBACK", executor }));
    expect(result.stderr).toMatch(new RegExp(`${executor} .*usage limit`));
  });

  test("at a subscription's limit pauses with the reset time, and the run can be resumed", async () => {
    const { project, model, runJob } = await setUp();
    delete project.env.ANTHROPIC_API_KEY;
    project.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy-subscription";
    project.env.TZ = "Asia/Kolkata";
    const resets = Math.floor(Date.now() / 1000) + 200_000;
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": resets,
    };
    model.script(
      sends(429, headers, JSON.stringify({ error: { type: "usage_limit_reached", resets_at: resets } })),
    );

    const paused = await runJob({ executor });
    expect(paused).toMatchObject({ exitCode: 3, status: "paused", reason: "limit" });
    const late = Date.parse(paused.events().findLast(({ resetsAt }) => resetsAt).resetsAt) / 1000 - resets;
    expect(late).toSatisfy((seconds) => seconds >= 0 && seconds <= 60);

    model.script(quoting(BUGGY));
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
  });

  test("is not taken to be at a limit because its model says so", async () => {
    const { model, runJob } = await setUp();
    model.script("You've hit your usage limit. API Error: status 429");
    expect(await runJob({ executor, retries: 0 })).toMatchObject({ status: "failed", reason: "facts" });
  });

  test("that repeats a call is stopped by a token budget in the middle of its turn", async () => {
    const { model, runJob } = await setUp();
    // The turn never ends by itself.
    model.script(...Array(5).fill(runs("node -p 1")), stalls);
    const result = await runJob({ executor, allow: ["node"] }, { budget: { tokens: 3000 } });
    expect(result).toMatchObject({ exitCode: 3, reason: "budget" });
    expect(result.usage.inputTokens).toBeGreaterThanOrEqual(3000);
  });
});

test("claude stops itself at a budget in dollars, and at maxTurns", async () => {
  const { claude, runJob } = await buggyProject();
  claude.script(...Array(10).fill(runs("node -p 1")));
  const job = { executor: "claude", allow: ["node"] };
  expect(await runJob(job, { budget: { usd: 0.008 } })).toMatchObject({
    reason: "budget",
    usage: { usd: 0.01 },
  });
  expect((await runJob({ ...job, maxTurns: 1 })).stderr).toContain("raise maxTurns");
});

test("a codex provider that lacks its key names the variable", async () => {
  const { runJob } = await buggyProject();
  const result = await runJob({ executor: "codex" }, { env: { MOCK_KEY: undefined } });
  expect(result).toMatchObject({ reason: "auth", stderr: expect.stringContaining("MOCK_KEY") });
});
