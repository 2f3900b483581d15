import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { childEnvironment, newMark } from "../../src/process/environment.ts";
import { psTable } from "../../src/process/table.ts";

test("ps, which stands in for /proc on macOS, shows a process with its marks", { tags: ["ps"] }, async () => {
  const env = childEnvironment({}, newMark("listed"));
  const child = spawn("sleep", ["60"], { detached: true, stdio: "ignore", env });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
  const { pid } = child;
  expect(psTable.list()).toContainEqual({
    pid,
    parent: process.pid,
    group: pid,
    marks: expect.arrayContaining([expect.stringMatching(/^listed\//)]),
  });
});
