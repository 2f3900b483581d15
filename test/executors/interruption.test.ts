import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { isRunning } from "../support/processes.ts";
import { runs } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";
import { BUGGY, buggyProject, quoting } from "./jobs.ts";

describe.each(["claude", "codex"])("%s", { tags: ["peers", "ps"] }, (executor) => {
  /** Starts a run and waits until the worker is in a long command. */
  async function startBusyRun() {
    const context = await buggyProject({
      "slow.mjs":
        'import fs from "node:fs";\nfs.writeFileSync(process.argv[2], "");\nsetTimeout(() => {}, 100_000);\n',
    });
    const { project } = context;
    const started = join(project.env.TMPDIR, "started");
    context[executor].script(runs(`node slow.mjs ${started}`));
    const harness = project.agent(["run", context.jobFile({ executor, allow: ["node"] })]);
    await vi.waitFor(() => expect(existsSync(started)).toBe(true), { timeout: 60_000 });

    // A pid written from inside codex's sandbox would be of another namespace.
    const { stdout } = await project.exec("ps", ["-Aww", "-o", "pid=,command="]);
    const pids = stdout
      .split("\n")
      .filter((line) => line.includes(started))
      .map((line) => parseInt(line));
    expect(pids).not.toEqual([]);
    return { project, model: context[executor], harness, pids };
  }

  test("Ctrl-C stops the worker's command too, and resume continues the conversation", async () => {
    const { project, model, harness, pids } = await startBusyRun();
    harness.kill("SIGINT");
    expect((await harness).exitCode).toBe(130);
    expect(pids.filter(isRunning)).toEqual([]);

    model.script(quoting(BUGGY));
    expect(await runJson(project, ["resume"])).toMatchObject({
      status: "accepted",
      usage: { inputTokens: 2000 },
    });
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain("node slow.mjs");
  });

  test("after kill -9, resume stops what survived and finishes the job", async () => {
    const { project, model, harness, pids } = await startBusyRun();
    harness.kill("SIGKILL");
    await harness;
    expect(pids.filter(isRunning)).not.toEqual([]);

    model.script(quoting(BUGGY), quoting(BUGGY));
    expect((await runJson(project, ["resume"])).status).toBe("accepted");
    expect(pids.filter(isRunning)).toEqual([]);
  });
});
