/** @module-tag peers */
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { isRunning } from "../support/processes.ts";
import { packageRoot } from "../support/project.ts";
import { MINUTE, skippingClock } from "./clock.ts";
import { BUGGY, buggyProject, MENDED, quoting } from "./jobs.ts";

/** Runs one job on a shell script, which finds a true answer in $TRUE and a false one in $FALSE. */
async function runScript(script, job = {}, { executor = "mine", env = {} } = {}) {
  const { project, runJob } = await buggyProject();
  const result = await runJob(
    { executor, ...job },
    {
      executors: { [executor]: { command: ["sh", "-c", script, "sh"], args: ["an argument"] } },
      env: { TRUE: quoting(BUGGY), FALSE: quoting(MENDED), ...env },
    },
  );
  return { ...result, saved: (name) => project.read(`../home/${name}`) };
}

const ANSWER = 'printf %s "$TRUE"';

test("a program gets the brief and its variables, and on a repair its last answer too", async () => {
  const script = `{ echo "$HK_PHASE $HK_MODEL $1"; cat; } > ~/$HK_ATTEMPT
    if [ $HK_ATTEMPT = 1 ]; then printf %s "$FALSE"; else ${ANSWER}; fi`;
  const result = await runScript(script, { model: "small", system: "Be brief." });
  expect(result).toMatchObject({ status: "accepted", phases: [{ attempts: 2 }], usage: { usd: null } });
  expect(result.saved("1")).toMatch(/^job small an argument\nBe brief\.\n[^]*Look at sum\./);
  expect(result.saved("2")).toContain(MENDED);
});

test("W1: a 2 MB prompt arrives whole", async () => {
  const prompt = `--${"word ".repeat(400_000)}end`;
  expect((await runScript(`cat > ~/brief; ${ANSWER}`, { prompt })).saved("brief").includes(prompt)).toBe(
    true,
  );
});

test("W2: a worker started from a git hook inside another agent inherits neither", async () => {
  const env = { GIT_DIR: "/outer", GIT_INDEX_FILE: "/outer", CLAUDECODE: "/outer", KEPT: "/outer" };
  const result = await runScript(`env > ~/env; ${ANSWER}`, {}, { env });
  expect(result.status).toBe("accepted");
  expect(result.saved("env").match(/^.*=\/outer$/gm)).toEqual(["KEPT=/outer"]);
});

test("W2: a worker that keeps starting the harness again is stopped", async () => {
  const { project, runJob } = await buggyProject();
  const again = 'echo >> ~/depth; exec node "$0" dispatch --executor again Again. 2>> ~/errors';
  const command = ["sh", "-c", again, join(packageRoot, "bin/harness-agent.js")];
  project.write({
    "../home/.config/harness-kit/config.yaml": JSON.stringify({ executors: { again: { command } } }),
  });
  expect(await runJob({ executor: "again" })).toMatchObject({ reason: "worker" });
  expect(project.read("../home/depth")).toMatch(/^\n{2,5}$/);
  expect(project.read("../home/errors")).toMatch(/deep|nest/i);
});

test("W8: the answer is kept though a grandchild holds the pipe, and the grandchild is stopped", async () => {
  const result = await runScript(`sleep 600 & echo $! > ~/pid; ${ANSWER}`);
  expect(result.status).toBe("accepted");
  expect(isRunning(result.saved("pid").trim())).toBe(false);
});

test("a non-zero exit fails the job whatever it printed, and gives the cause as plain text", async () => {
  const result = await runScript(`${ANSWER}; printf 'Error: \\033[31mno quota\\n  at main\\n' >&2; exit 4`);
  expect(result).toMatchObject({ exitCode: 1, reason: "worker" });
  expect(result.stderr).toContain("sh exited with code 4: Error: no quota");
});

test("silence on both outputs stops a program, and progress on either does not", async () => {
  const { project, runJob } = await buggyProject();
  const clock = skippingClock(project);
  const script = `after() { until [ -e ~/$1 ]; do sleep 0.05; done; }
    after out; echo out; after err; echo err >&2; after end; touch ~/alive; sleep 600`;
  const running = runJob(
    { executor: "mine", stallTimeout: "7m" },
    { executors: { mine: { command: ["sh", "-c", script] } }, env: clock.env },
  );
  for (const cue of ["out", "err", "end"]) {
    await clock.counting(7 * MINUTE);
    await clock.skip(6 * MINUTE);
    project.write({ [`../home/${cue}`]: "" });
  }
  await vi.waitUntil(() => project.exists("../home/alive"), { timeout: 60_000 });
  await clock.skip(MINUTE);
  expect(await running).toMatchObject({ reason: "timeout" });
});

test("a program that is not installed is named, and the next executor is tried", async () => {
  const { claude, runJob } = await buggyProject();
  claude.script(quoting(BUGGY));
  const result = await runJob(
    { executor: ["mine", "claude"] },
    { executors: { mine: { command: ["no-such-agent"] } } },
  );
  expect(result).toMatchObject({
    status: "accepted",
    stderr: expect.stringContaining("no-such-agent is not on PATH"),
  });
});

/** A stand-in for codex that prints these events and then does `next`. */
function runCodexEvents(events, next = "") {
  const lines = [{ type: "thread.started", thread_id: "t" }, ...events].map((event) => JSON.stringify(event));
  const script = `[ "$1" = login ] && exit; echo a banner; printf '%s\\n' "$EVENTS"; ${next}`;
  return runScript(script, {}, { executor: "codex", env: { EVENTS: lines.join("\n") } });
}

const RECONNECTED = [
  { type: "error", message: "Reconnecting... 1/5" },
  { type: "error", message: "Reconnecting... 2/5" },
  { type: "item.completed", item: { id: "1", type: "agent_message", text: quoting(BUGGY) } },
];
const COMPLETED = { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 1 } };

test("W5: codex's reconnections do not fail a turn, and a missing final event does", async () => {
  expect(await runCodexEvents([...RECONNECTED, COMPLETED])).toMatchObject({ status: "accepted" });
  expect(await runCodexEvents(RECONNECTED)).toMatchObject({ status: "failed", reason: "worker" });
});

test("the answer of a CLI that then never exits is kept", async () => {
  expect(await runCodexEvents([...RECONNECTED, COMPLETED], "sleep 600")).toMatchObject({
    status: "accepted",
  });
});

test("W4: claude's exit 0 with is_error is not accepted", async () => {
  const result = {
    type: "result",
    subtype: "success",
    is_error: true,
    result: `API Error: 500\n${quoting(BUGGY)}`,
  };
  const env = { EVENT: JSON.stringify(result) };
  expect(await runScript('printf %s "$EVENT"', {}, { executor: "claude", env })).toMatchObject({
    reason: "worker",
    stderr: expect.stringContaining("claude failed: API Error: 500"),
  });
});
