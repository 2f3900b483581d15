import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checksOf, codes, report } from "../support/citations.ts";
import { block, createProject, fact } from "../support/project.ts";

const states = [
  ["on disk", []],
  ["at a commit", ["--rev", "HEAD"]],
];

test.each(states)("every spelling of a path passes %s, and is reported as one", async (_, args) => {
  const project = createProject({ "src/a b.ts": "one\n", "src/😀.ts": "one\n", "src/ﬁ.ts": "one\n" });
  const spellings = [
    "src/a b.ts",
    "./src/a b.ts",
    "src\\a b.ts",
    "src//x/../a b.ts",
    join(project.root, "src/a b.ts"),
  ];
  const files = [...spellings, "src/😀.ts", "src/ﬁ.ts"];
  const checks = await checksOf(
    project,
    files.map((file) => fact(file, 1, "one")),
    {},
    args,
  );
  expect(checks.map((check) => [check.status, check.fact.file])).toEqual(
    files.map((file) => ["PASS", spellings.includes(file) ? "src/a b.ts" : file]),
  );
});

test.each(states)("links are followed %s, but nothing outside the workspace is read", async (_, args) => {
  const project = createProject({ "src/a.ts": "one\n", "image.png": Buffer.from([137, 80, 0, 0, 10]) });
  const secret = join(project.scratch, "secret.txt");
  writeFileSync(secret, "one\n");
  const links = { "link.ts": "src/a.ts", lib: "src", out: secret, up: "..", git: ".git", loop: "loop" };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(project.root, link));
  project.commit();

  const expected = {
    "link.ts": "PASS",
    "lib/a.ts": "PASS",
    "../secret.txt": "OUTSIDE_WORKSPACE",
    [secret]: "OUTSIDE_WORKSPACE",
    out: "OUTSIDE_WORKSPACE",
    "up/secret.txt": "OUTSIDE_WORKSPACE",
    ".git/HEAD": "OUTSIDE_WORKSPACE",
    "git/HEAD": "OUTSIDE_WORKSPACE",
    loop: "FILE_MISSING",
    "src/a.ts/b": "FILE_MISSING",
    "lib2/A.js": "FILE_MISSING",
    src: "UNREADABLE",
    "image.png": "UNREADABLE",
  };
  const checks = await checksOf(
    project,
    Object.keys(expected).map((file) => fact(file, 1, "one")),
    {},
    args,
  );
  expect(codes({ checks })).toEqual(Object.values(expected));
  expect(checks.slice(-3)).toMatchObject([
    { hint: "src/a.ts" },
    { error: expect.stringContaining("folder") },
    { error: expect.stringContaining("binary") },
  ]);
});

test("a pipe is refused, not waited on", async () => {
  const project = createProject({}, { git: false });
  execFileSync("mkfifo", [join(project.root, "pipe")]);
  const checks = await checksOf(project, [fact("pipe", 1, "one")]);
  expect(checks).toMatchObject([{ code: "UNREADABLE", error: expect.stringContaining("pipe") }]);
});

test("no report shows the contents of a file that git ignores, even through a link", async () => {
  const project = createProject({ ".gitignore": ".env\n", ".env": "API_KEY=hunter2\nMODE=test\n" });
  symlinkSync(".env", join(project.root, "settings"));
  const facts = [".env", "settings"].flatMap((file) => [
    fact(file, 1, "API_KEY="),
    fact(file, 1, "guess"),
    fact(file, 2, "MODE=test"),
  ]);
  const input = block(facts, { absent: [{ text: "API_KEY", in: [".env"] }] });
  for (const format of ["text", "json", "github"]) {
    const { stdout } = await project.verify(["--format", format], { input });
    expect(stdout).toContain("git ignores the file");
    expect(stdout).not.toContain("hunter2");
  }
  expect(codes(await report(project, [], { input })).join(" ")).toBe(
    "INEXACT TEXT_DIFFERS PASS INEXACT TEXT_DIFFERS PASS PRESENT",
  );
});

test("a citation with a gap that has moved does not get the ignored lines filled in", async () => {
  const project = createProject({ ".gitignore": ".env\n", ".env": "# keys\nA=1\nKEY=hunter2\nB=2\n" });
  const input = "```1:3:.env\nA=1\n...\nB=2\n```\n\n```1:1:.env\nA=1\n```\n";
  const { checks } = await report(project, [], { input });
  expect(codes({ checks })).toEqual(["WRONG_LINES", "WRONG_LINES"]);
  expect(JSON.stringify(checks)).not.toContain("hunter2");
  expect(checks[1].correction).toMatchObject({ startLine: 2, exactText: "A=1" });
});

test("a claim of absence searches a file with a line break in its name", async () => {
  const project = createProject({ "src/a.ts": "new(", "src/b\nc/d.ts": "old(" });
  const checks = await checksOf(project, [], { absent: [{ text: "old(", in: ["**/*.ts"] }] });
  expect(codes({ checks })).toEqual(["PRESENT"]);
});

test.each([
  ["in a repository", true, []],
  ["at a commit", true, ["--rev", "HEAD"]],
  ["in a plain folder", false, []],
])("claims of absence are searched %s", async (_, git, args) => {
  const project = createProject(
    { "src/a.ts": "one\r\nold(1)\r\n", "src/.hidden": "old(", "docs/[id].md": "new" },
    { git },
  );
  const cases = [
    [{ text: "old(", in: ["docs/**"] }, "PASS"],
    [{ text: "o.d(", in: ["**"] }, "PASS"],
    [{ text: "old(", in: ["**", "!src"] }, "PASS"],
    [{ text: "old(", in: ["./src/**"] }, "PRESENT"],
    [{ text: "one\nold", in: "src" }, "PRESENT"],
    [{ text: "new", in: ["docs/[id].md"] }, "PRESENT"],
    [{ text: "old(", in: ["docs/**", "scr/**"] }, "INVALID_FACT"],
    [{ text: "old(", in: ["!src"] }, "INVALID_FACT"],
    [{ text: "", in: ["**"] }, "INVALID_FACT"],
    [{ text: "old(" }, "INVALID_FACT"],
    [{ text: "old(", in: ["../**"] }, "OUTSIDE_WORKSPACE"],
  ];
  const checks = await checksOf(project, [], { absent: cases.map(([absence]) => absence) }, args);
  expect(codes({ checks })).toEqual(cases.map(([, code]) => code));
  expect(checks[3].found).toEqual(
    expect.arrayContaining([
      { file: "src/a.ts", line: 2 },
      { file: "src/.hidden", line: 1 },
    ]),
  );
  expect(checks[6].error).toContain('"scr/**"');
});

test("--rev, --before and a block's own rev each read their commit", async () => {
  const project = createProject({ "src/a.ts": "first\n" });
  const first = project.git("rev-parse", "HEAD");
  project.write({ "src/a.ts": "second\n" });
  project.commit();
  project.write({ "src/a.ts": "third\n" });
  const input = [
    block([fact("src/a.ts", 1, "second"), fact("src/a.ts", 1, "first", { at: "before" })]),
    block([fact("src/a.ts", 1, "first")], { rev: first }),
  ].join("\n");

  const fromSubfolder = { input, cwd: join(project.root, "src") };
  expect(codes(await report(project, ["--rev", "HEAD", "--before", "HEAD~1"], fromSubfolder))).toEqual([
    "PASS",
    "PASS",
    "PASS",
  ]);
  expect(codes(await report(project, ["--before", "HEAD"], { input }))).toEqual([
    "TEXT_DIFFERS",
    "TEXT_DIFFERS",
    "PASS",
  ]);
  const inner = await checksOf(project, [fact("a.ts", 1, "first")], { rev: first }, ["--workspace", "src"]);
  expect(codes({ checks: inner })).toEqual(["PASS"]);
});

test("a commit that does not exist fails a block, and is wrong usage in a flag", async () => {
  const project = createProject({ "a.ts": "one\n" });
  for (const rev of ["0".repeat(40), "--output=written", "nope"]) {
    const { problems } = await report(project, [], { input: block([fact("a.ts", 1, "one")], { rev }) });
    expect(problems).toMatchObject([{ code: "BAD_BLOCK", error: expect.stringContaining(rev) }]);
  }
  expect(project.exists("written")).toBe(false);
  const { exitCode, stderr } = await project.verify(["--rev", "nope"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--rev nope names no commit")]);
});

test("a glob that names folders covers what is in them, as it does in a scope", async () => {
  const project = createProject({
    "packages/a/test": "a file of that name",
    "packages/b/test/cart.ts": "old(",
    "app/[id]/page.ts": "old(",
  });
  const cases = [
    [["packages/*/test"], "PRESENT"],
    [["packages/{a,b}/test"], "PRESENT"],
    [["app/[id]"], "PRESENT"],
    [["packages", "!packages/*/test/*", "!*/b"], "PASS"],
  ];
  const checks = await checksOf(project, [], {
    absent: cases.map(([globs]) => ({ text: "old(", in: globs })),
  });
  expect(codes({ checks })).toEqual(cases.map(([, code]) => code));
});
