// What a package manager does in a copy. Shell commands stand in for it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { dispatch, FIX, installedProject, jobInProgress, workerRunning } from "./setting.ts";

test("packages that an installer removed stay removed, and no others", async () => {
  const removed = ["node_modules/dropped", "node_modules/dep/node_modules", "app/node_modules"];
  const project = installedProject({
    "app/package.json": "{}",
    "app/node_modules/dep/index.js": "old",
    "docs/package.json": "{}",
    "docs/node_modules/theme/index.js": "",
    "node_modules/dropped/index.js": "",
    "node_modules/dep/node_modules/inner/index.js": "",
  });
  // A package that came within the last moments may not have reached the copy.
  await sleep(2100);
  const job = await jobInProgress(
    project,
    [
      `echo >> app/package.json; echo > node_modules/.package-lock.json; rm -r docs/node_modules ${removed.join(" ")}`,
    ],
    "--write",
    "**",
    "--check",
    "test ! -e app/node_modules",
  );
  project.write({ "node_modules/meanwhile/index.js": "" });
  const run = await job.finish();
  expect(run.status).toBe("accepted");
  const { text } = run.events("notice").find(({ code }) => code === "INSTALLED");
  expect(text).toContain("node_modules/dropped");
  expect(text).not.toContain(".package-lock.json");

  const kept = ["docs/node_modules/theme", "node_modules/dep/index.js", "node_modules/meanwhile"];
  expect([...removed, ...kept].filter((path) => existsSync(join(project.root, path)))).toEqual(kept);
});

test("a manifest that was wiped and put back keeps its packages", async () => {
  const project = installedProject({ "node_modules/.package-lock.json": "mine" });
  project.write({ "package.json": '{"dependencies":{"dep":"1"}}\n' });
  await sleep(2100);
  workerRunning(
    project,
    `git reset -q --hard; rm -r node_modules/dep; echo > node_modules/.package-lock.json; ${FIX}`,
  );
  expect((await dispatch(project, "--write", "**", "--retries", "0")).status).toBe("accepted");
  expect([project.exists("node_modules/dep"), project.read("node_modules/.package-lock.json")]).toEqual([
    true,
    "mine",
  ]);
});
