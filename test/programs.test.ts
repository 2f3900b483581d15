// A test reaches an optional program only by carrying its tag.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OPTIONAL_PROGRAMS } from "./support/optional-programs.js";
import { peerPath } from "./support/programs.ts";
import { createProject, packageRoot } from "./support/project.ts";

const FIND_EACH = ["-c", 'for name; do command -v "$name" >/dev/null && echo "$name"; done', "sh"];

/** What a project finds on its PATH, and what the test's own process does. */
async function reachable() {
  const args = [...FIND_EACH, "git", ...Object.keys(OPTIONAL_PROGRAMS)];
  const inProject = await createProject({}, { git: false }).exec("sh", args);
  const here = spawnSync("sh", args, { encoding: "utf8" });
  return [inProject, here].map(({ stdout }) => stdout.trim().split("\n"));
}

test("a test with a tag reaches that program and no other", { tags: ["make"] }, async () => {
  expect(await reachable()).toEqual(Array(2).fill(["git", "make"]));
});

test("a test with no tag reaches no optional program and no peer", async () => {
  expect(await reachable()).toEqual([["git"], ["git"]]);
  expect(() => peerPath()).toThrow('tags: ["peers"]');
});

test.for([
  [
    "is skipped, and the run ends by naming it",
    undefined,
    0,
    /Skipped 1 without jq.*install jq\n.*manual\.test\.ts$/,
  ],
  ["fails in CI", "true", 1, /× the manual's jq recipes work[^]*Tests +1 failed/],
])("a test that lacks its program %s", async ([, CI, exitCode, printed]) => {
  const vitest = join(packageRoot, "node_modules/vitest/vitest.mjs");
  const run = await createProject({}, { git: false }).exec(
    "node",
    [vitest, "run", "--no-cache", "test/journal/manual.test.ts"],
    { cwd: packageRoot, env: { NO_COLOR: "1", CI } },
  );
  expect(run).toMatchObject({ exitCode, stdout: expect.stringMatching(printed) });
});
