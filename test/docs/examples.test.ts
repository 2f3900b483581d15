// The manual's examples. A YAML block names its file in a comment on its first line, which says how to check it.
// One with no name is a list of phases.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { agentProgram } from "../../src/cli/program.ts";
import { verifyProgram } from "../../src/cli/verify/options.ts";
import { GREEN } from "../proof/shop.ts";
import { createProject, packageRoot } from "../support/project.ts";
import { commandsIn, listingsOf, PAGES } from "./manual.ts";

const blocks = PAGES.flatMap((page) =>
  listingsOf(page, "yaml").map((text) => ({ page, text, file: /^# (\S+)\n/.exec(text)?.[1] ?? "phases" })),
);

async function expectAccepted(files, ...args) {
  const { exitCode, stdout, stderr } = await createProject({ ...GREEN, ...files }).agent(args);
  expect(exitCode, stderr + stdout).toBe(0);
}

const CHECKS = {
  phases: ({ text }) =>
    expectAccepted({ "flow.yaml": stringify({ phases: parse(text) }) }, "validate", "flow.yaml"),
  ".harness-kit/config.yaml": ({ file, text }) => expectAccepted({ [file]: text }, "validate", "explain"),
  ".harness-kit/workflows/": ({ file, text }) => expectAccepted({ [file]: text }, "validate", file),
  "tasks.yaml": ({ file, text }) => expectAccepted({ [file]: text }, "backlog", file, "--dry-run"),
  "stubs.yaml": ({ file, text }) => {
    const [flow] = listingsOf("docs/guides/first-workflow.md", "yaml");
    return expectAccepted(
      { [file]: text, "flow.yaml": flow },
      "run",
      "flow.yaml",
      "A task",
      "--dry-run",
      "--stubs",
      file,
    );
  },
  ".pre-commit-config.yaml": ({ text }) => {
    const offered = parse(readFileSync(join(packageRoot, ".pre-commit-hooks.yaml"), "utf8"));
    expect(offered).toMatchObject(
      expect.arrayContaining(parse(text).repos[0].hooks.map((hook) => expect.objectContaining(hook))),
    );
  },
  // test/integrations/github.test.ts lints and runs the recipes of this page.
  ".github/workflows/": ({ page }) => expect(page).toBe("docs/guides/github-actions.md"),
};

test.for(blocks)("$page: the YAML of $file is valid", async (block) => {
  const kind = Object.keys(CHECKS).find((start) => block.file.startsWith(start));
  expect(kind, "a kind of file that this test can check").toBeDefined();
  await CHECKS[kind](block);
});

test("the shell examples use only commands and flags that exist", () => {
  const programs = { "harness-agent": agentProgram(), "harness-verify": verifyProgram() };
  const calls = PAGES.flatMap((page) => listingsOf(page, "sh"))
    .flatMap(commandsIn)
    .flatMap(
      (line) => line.replace(/"[^"]*"|'[^']*'/g, "TEXT").match(/harness-(agent|verify)\b[^|]*/g) ?? [],
    );
  const wrong = calls.filter((call) => {
    const [name, ...words] = call.trim().split(/\s+/);
    const program = programs[name];
    const hasSubcommand = program.commands.length > 0 && /^\w/.test(words[0] ?? "");
    const command = hasSubcommand ? program.commands.find((each) => each.name() === words[0]) : program;
    const flags = command?.options.flatMap(({ short, long }) => [short, long]);
    return !flags || words.some((word) => /^--?\w/.test(word) && !flags.includes(word));
  });
  expect(calls).not.toEqual([]);
  expect(wrong).toEqual([]);
});
