import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/project.ts";
import { projectWithRun, receipt } from "./format-1-run.ts";

const manual = readFileSync(join(packageRoot, "docs/reference/events.md"), "utf8");

test("the manual's jq recipes work", { tags: ["jq"] }, async () => {
  const project = projectWithRun();
  const printed = [];
  for (const [, command, flags, program] of manual.matchAll(
    /^harness-agent (\w+) --json \| jq (\S+) '(.*)'$/gm,
  )) {
    const { stdout } = await project.agent([command, receipt.run, "--json"]);
    printed.push((await project.exec("jq", [flags, program], { input: stdout })).stdout);
  }
  expect(printed).toEqual([
    expect.stringMatching(/^diagnose\tWRONG_LINES\t.*\nwork\/patch\tTEXT_DIFFERS\t.*$/),
    "expected 6, found 3\n",
    '{"read":2}',
    expect.stringMatching(/^diagnose\t0\.06\nwork\/\w+\tunknown\n/),
  ]);
});
