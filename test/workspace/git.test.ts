import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { GitError, plainGit } from "../../src/process/git.ts";
import { isRunning } from "../support/processes.ts";
import { createProject } from "../support/project.ts";

const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;

test("the time limit of a git that cannot start does not keep the process alive", async () => {
  const { scratch } = createProject({}, { git: false });
  const before = timers();
  const running = plainGit(join(scratch, "gone"), {})(["version"], { timeoutMs: 60_000 });
  expect(timers()).toBe(before);
  await expect(running).rejects.toThrow("does not exist");
});

test("a git that outlasts its time limit is stopped", async () => {
  const { root } = createProject();
  // The alias lasts as long as git does.
  const waiting = ["-c", "alias.wait=!exec >&- 2>&-; while kill -0 $PPID; do sleep 0.1; done", "wait"];
  await expect(plainGit(root, {})(waiting, { timeoutMs: 1 })).rejects.toThrow("SIGTERM");
});

test.each(["time limit", "signal"])(
  "a %s stops what git started too, and waits for none of it",
  async (by) => {
    const { root, read, exists } = createProject();
    // It ignores SIGTERM, holds git's output open, and would never end by itself.
    const waiting = [
      "-c",
      "alias.wait=!trap '' TERM; echo $$ > pid.new; mv pid.new pid; while :; do sleep 1; done",
      "wait",
    ];
    const stopper = new AbortController();
    const running = plainGit(root, {})(
      waiting,
      by === "signal" ? { signal: stopper.signal } : { timeoutMs: 1500 },
    );
    const failure = running.catch((error) => error);
    await vi.waitUntil(() => exists("pid"), 30_000);
    stopper.abort();

    expect(await failure).toBeInstanceOf(GitError);
    await vi.waitFor(() => expect(isRunning(Number(read("pid")))).toBe(false), 30_000);
  },
);
