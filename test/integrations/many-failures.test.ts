// Each reader keeps only so much of a report. Every failure must be named in what it keeps.
import { join } from "node:path";
import { expect, test } from "vitest";
import { conversationIn } from "../hook/conversation.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { installRealWorkers } from "../support/real-workers.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const namesMissingFrom = (text, names) => names.filter((name) => !text.includes(name));

/** Long lines of characters that take three bytes each, so that the help for a few false quotes fills a reason. */
const FILES = { "notes.txt": `${"文".repeat(300)}\n`.repeat(1000) };
const falseBlock = (count) => block(numbers(count).map((line) => fact("notes.txt", line, "Not there.")));
const falseQuotes = (count) => numbers(count).map((line) => `notes.txt:${line} TEXT_DIFFERS`);

test.for(["claude", "codex"])(
  "the Stop hook names every false quote to the scripted model of the real %s",
  { tags: ["peers"] },
  async (name) => {
    const project = createProject(FILES);
    const model = (await installRealWorkers(project))[name];
    const command = `node ${join(packageRoot, "bin/harness-verify.js")} --stop-hook`;
    const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
    project.write({ "../home/.claude/settings.json": hooks, "../home/.codex/hooks.json": hooks });
    model.script(falseBlock(40), block([], { blocked: "I cannot." }));
    const args = name === "claude" ? ["-p"] : ["exec", "--dangerously-bypass-hook-trust", "-"];
    await project.exec(name, args, { input: "Look." });

    const reason = model.prompts().at(-1);
    expect(namesMissingFrom(reason, [...falseQuotes(40), "The file has:", "Give your whole answer"])).toEqual(
      [],
    );
  },
);

test("harness-agent hook names every false quote, and counts those that no reason has room for", async () => {
  const agent = conversationIn(createProject(FILES), { cli: "codex" });
  const reasonFor = async (count) => {
    await agent.prompt();
    const { reason } = await agent.stop({ last_assistant_message: falseBlock(count) });
    expect(Buffer.byteLength(reason)).toBeLessThan(10_000);
    return reason;
  };
  expect(namesMissingFrom(await reasonFor(150), falseQuotes(150))).toEqual([]);

  const crowded = await reasonFor(400);
  expect(crowded).toContain(`${namesMissingFrom(crowded, falseQuotes(400)).length} more are not shown`);
});

/** The errors that GitHub would show: the first ten, each cut at 4,096 characters. */
const keptByGitHub = (log) =>
  log
    .split("\n")
    .filter((line) => line.startsWith("::error "))
    .slice(0, 10)
    .map((line) => decodeURIComponent(line).slice(0, 4096))
    .join("\n");

test.for([10, 11, 300])("GitHub's annotations name each of %i false quotes", async (count) => {
  const project = createProject({ ...FILES, "review.md": falseBlock(count) });
  const { stdout } = await project.verify(["review.md", "--format", "github"]);
  const names = numbers(count).map((line) => new RegExp(`TEXT_DIFFERS notes.txt:${line}\\b`));
  const kept = keptByGitHub(stdout);
  expect(names.filter((name) => !name.test(kept))).toEqual([]);
  expect(stdout.match(/^::error file=review.md/gm)).toHaveLength(count);
});

test("GitHub's annotations name each test that a change broke", async () => {
  const tests = numbers(14).map(
    (n) => `test("case ${n}.", () => { if (broken) throw new Error("cause ${n}"); });`,
  );
  const project = createProject({
    "code.js": "exports.broken = false;\n",
    "code.test.js": [
      'const test = require("node:test");',
      'const { broken } = require("./code.js");',
      ...tests,
    ].join("\n"),
  });
  project.write({ "code.js": "exports.broken = true;\n" });
  const { stdout } = await project.verify([
    "--change",
    "--test",
    "node --test code.test.js",
    "--format",
    "github",
  ]);
  expect(
    namesMissingFrom(
      keptByGitHub(stdout),
      numbers(14).map((n) => `case ${n}.`),
    ),
  ).toEqual([]);
});
