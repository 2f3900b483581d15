import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, cartLines, citation, report } from "../support/citations.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";

const program = join(packageRoot, "bin/harness-verify.js");
const good = block([fact("cart.ts", 4, cartLines(4))]);
const review = [
  citation("cart.ts", 4, cartLines(4)),
  citation("cart.ts", 10, cartLines(4, 5)),
  citation("cart.ts", 5, cartLines(5, 7).replace("> 100", "% 100")),
].join("\n");
const plain = (files = {}) => createProject({ "cart.ts": CART, ...files }, { git: false });

test("each failure gives the document's line, the cited place, a sentence, a diff and the fix", async () => {
  const { stdout, exitCode } = await plain({ "review.md": review }).verify(["review.md"]);
  expect(exitCode).toBe(1);
  expect(stdout).toBe(`review.md:5: error WRONG_LINES cart.ts:10-11
  The quoted text is at lines 4-5, not at lines 10-11.
  Fix: cite cart.ts:4-5

review.md:10: error TEXT_DIFFERS cart.ts:5-7
  The quoted text differs from lines 5-7 and is nowhere else in the file.
  |     for (const item of items) {
  | -     if (item.count % 100) {
  | +     if (item.count > 100) {
  |         throw new Error("too many");
  Fix: quote the lines as they are (+), and see that the point still holds.

FAIL: 3 claims checked, 1 passed, 2 failed. --fix can correct 1.`);
});

test("--format github gives one escaped annotation a failure", async () => {
  const { stdout } = await plain({ "a,b.md": review }).verify(["a,b.md", "--format", "github"]);
  expect(stdout.split("\n")).toEqual([
    "::error file=a%2Cb.md,line=5,title=WRONG_LINES cart.ts%3A10-11::The quoted text is at lines 4-5, not at lines 10-11.%0AFix: cite cart.ts:4-5",
    expect.stringMatching(/^::error file=a%2Cb.md,line=10,.*item.count %25 100/),
    expect.stringMatching(/^FAIL: 3 claims/),
  ]);
});

test.each(["text", "github"])(
  "no text of a claim or a file acts on the terminal or the log, as %s",
  async (format) => {
    const hostile = "\u001b]0;title\u0007\u009b2J\r\n::warning::forged";
    const input = block([fact(hostile, 1, "x"), fact("odd.txt", 1, hostile), hostile], { blocked: hostile });
    const { stdout } = await plain({ "odd.txt": `x${hostile}` }).verify(["--format", format], { input });
    expect(stdout).toContain("<U+001B>");
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^\s*::warning/mu);
  },
);

test("V1: malformed citations, none at all, and a glob that matches nothing each fail and give the count", async () => {
  const project = plain({ "bad.md": "```9:3:cart.ts\nx\n```\n", "none.md": "See cart.ts, line 4." });
  expect(await project.verify(["bad.md"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("1 claim checked, 0 passed"),
  });
  expect(await project.verify(["none.md"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("0 claims checked"),
  });
  expect(await project.verify(["docs/*.md"])).toMatchObject({
    exitCode: 2,
    stderr: "harness-verify: No file matches docs/*.md. 0 claims checked.",
  });
});

test("V7: a large report arrives whole through a slow pipe, and a reader may leave early", async () => {
  const project = plain({
    "big.txt": block(Array.from({ length: 5001 }, () => fact("cart.ts", 1, cartLines(4)))),
  });
  const piped = (reader) => project.exec("sh", ["-c", `node "$0" big.txt --json | (${reader})`, program]);
  const { stdout } = await piped("sleep 1; cat");
  expect(stdout).toBe(JSON.stringify(JSON.parse(stdout), null, 2));
  expect(JSON.parse(stdout).checks).toHaveLength(5001);
  expect(await piped("head -c 1")).toMatchObject({ stdout: "{", stderr: "" });
  expect((await project.verify(["big.txt"])).stdout).toContain("4901 more are not shown");
});

test("files, globs, pipes and standard input are checked in the order given", async () => {
  const project = plain({
    "z.txt": good,
    "out/b.txt": good,
    "out/a.txt": good,
    "[id].txt": good,
    "node_modules/x/a.txt": "",
  });
  const { checks } = await report(project, ["z.txt", "**/[ab].txt", "-", "[id].txt"], { input: good });
  expect(checks.map(({ source }) => source.file)).toEqual([
    "z.txt",
    "out/a.txt",
    "out/b.txt",
    "<stdin>",
    "[id].txt",
  ]);
  expect((await project.exec("bash", ["-c", 'node "$0" <(cat z.txt)', program])).exitCode).toBe(0);
});

test("--input, --output and --workspace", async () => {
  const project = plain({ "../answer.txt": good });
  const args = ["--input", "answer.txt", "--output", "report.json", "--workspace", "project"];
  expect(await project.verify(args, { cwd: project.scratch })).toMatchObject({ exitCode: 0, stdout: "" });
  expect(JSON.parse(project.read("../report.json"))).toEqual({
    overall: "PASS",
    summary: { checked: 1, passed: 1, failed: 0 },
    checks: [
      { fact: fact("cart.ts", 4, cartLines(4)), status: "PASS", source: { file: "answer.txt", line: 5 } },
    ],
    problems: [],
  });
});

test.each([
  [["missing.md"], "missing.md: no such file"],
  [["."], "it is a folder"],
  [["a.txt", "--workspace", "nowhere"], "is not a folder"],
  [["a.txt", "--workspace", "a.txt/b"], "is not a folder"],
  [["a.txt", "--output", "./a.txt"], "is also an input"],
  [["*.txt", "--output", "a.txt"], "is also an input"],
  [["a.txt", "--output", "nowhere/report"], "Cannot write nowhere/report"],
  [["a.txt", "--output", "a.txt/report"], "Cannot write a.txt/report"],
  [["a.txt", "--format", "xml"], "text, json, github"],
  [["--stagd"], "Did you mean --staged?"],
  [["--staged"], "git repository"],
  [["--install-hook"], "git repository"],
  [["--staged", "--rev", "HEAD"], "cannot be used with"],
  [["--all", "a.txt"], "take no input"],
  [["--fix"], "--fix needs a file"],
])("%j is wrong usage, and loses nothing", async (args, words) => {
  const project = plain({ "a.txt": good });
  expect(await project.verify(args)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
  expect(project.read("a.txt")).toBe(good);
});
