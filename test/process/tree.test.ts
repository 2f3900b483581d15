import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { childEnvironment, nestingDepth, newMark } from "../../src/process/environment.ts";
import { runProcess } from "../../src/process/run.ts";
import { startProcess } from "../../src/process/start.ts";
import { stopOwned } from "../../src/process/tree.ts";
import { isRunning } from "../support/processes.ts";

const cwd = tmpdir();

/** A program that starts a sleeper with these spawn options, prints its pid, and then does `next`. */
const parentOfSleeper = (options, next = "") => [
  process.execPath,
  "-e",
  `const child = require("child_process").spawn("/bin/sleep", ["60"], ${JSON.stringify(options)});
   child.unref(); console.log(child.pid); ${next}`,
];

async function survivorOf(owner) {
  const env = childEnvironment({}, newMark(owner));
  const child = spawn("sleep", ["60"], { detached: true, stdio: "ignore", env });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
  return child.pid;
}

test.each([
  ["holds the pipe open", { stdio: "inherit" }],
  ["has left the group", { stdio: "ignore", detached: true }],
  ["has cleared its environment", { stdio: "ignore", env: {} }],
])("W8: the result is kept, and a grandchild that %s is stopped", async (_, options) => {
  const exit = await runProcess({ command: parentOfSleeper(options), cwd });
  expect(exit).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\n$/) });
  expect(isRunning(Number(exit.stdout))).toBe(false);
});

test("stopping reaches a child with another group and no environment, through its parent", async () => {
  const command = parentOfSleeper({ stdio: "ignore", detached: true, env: {} }, "setInterval(() => {}, 1e3)");
  const server = startProcess({ command, cwd, onLine: () => void server.stop() });
  const exit = await server.exited;
  expect(exit.aborted).toBe(true);
  expect(isRunning(Number(exit.stdout))).toBe(false);
});

test("a program that ignores SIGTERM is killed", async () => {
  const server = startProcess({
    command: "trap '' TERM; echo up; sleep 60",
    cwd,
    onLine: () => void server.stop(),
  });
  expect(await server.exited).toMatchObject({ signal: "SIGKILL", aborted: true });
});

test("a listener that throws stops the tree, and its error comes back", async () => {
  let pid;
  const onLine = (line) => {
    pid = Number(line);
    throw new Error("disk full");
  };
  await expect(runProcess({ command: "echo $$; sleep 60", cwd, onLine })).rejects.toThrow("disk full");
  expect(isRunning(pid)).toBe(false);
});

test("one launch ending leaves another of the same owner alone", async () => {
  const up = vi.fn();
  const first = startProcess({ command: "sleep 60", cwd, owner: "run" });
  const other = startProcess({ command: "echo $$; exec sleep 60", cwd, owner: "run", onLine: up });
  onTestFinished(() => other.stop());
  await vi.waitFor(() => expect(up).toHaveBeenCalled(), { timeout: 60_000 });
  await first.stop();
  expect(isRunning(Number(up.mock.calls[0][0]))).toBe(true);
});

test("the survivors of one run are stopped, and no others", async () => {
  const owner = `run ${process.pid}`;
  const [ours, theirs] = [await survivorOf(owner), await survivorOf(`${owner}0`)];
  expect(await stopOwned(owner)).toBe(1);
  expect([isRunning(ours), isRunning(theirs)]).toEqual([false, true]);
  expect(await stopOwned(owner)).toBe(0);
});

test("W2: a child inherits no sign of an outer agent, hook or test runner, and is one level deeper", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of [
    "CLAUDECODE",
    "CODEX_SANDBOX",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "NODE_TEST_CONTEXT",
    "KEPT",
  ]) {
    vi.stubEnv(name, "outer-value");
  }
  vi.stubEnv("HK_OWNERS", "above/1");
  const { stdout } = await runProcess({ command: ["env"], cwd, owner: "run" });
  expect(stdout.match(/^.*outer-value$/gm)).toEqual(["KEPT=outer-value"]);

  expect(nestingDepth()).toBe(1);
  vi.stubEnv("HK_OWNERS", /^HK_OWNERS=(.*)$/m.exec(stdout)[1]);
  expect(nestingDepth()).toBe(2);
});
