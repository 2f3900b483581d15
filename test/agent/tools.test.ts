// The file tools, through the binary. The model is scripted.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { replaceText } from "../../src/agent/tools/replace.ts";
import { call } from "../support/model-server.ts";
import { block, fact } from "../support/project.ts";
import { createJob } from "./job.ts";

const containing = (text) => expect.stringContaining(text);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test("a dispatched job edits, tries a fact, and repairs a false one in the same conversation", async () => {
  const { project, model, harness } = await createJob();
  model.script(
    call("edit", { path: "a.txt", oldText: "two", newText: "2" }),
    call("verify_facts", {
      facts: [fact("a.txt", 1, "one"), fact("a.txt", 1, "2")],
      absent: [{ text: "one", in: ["*.txt"] }],
    }),
    block([fact("a.txt", 2, "two")]),
    block([fact("a.txt", 2, "2")]),
  );
  const report = await harness(["dispatch", "Use a digit.", "--executor", "agent", "--write", "a.txt"]);

  expect(report.phases[0]).toMatchObject({ status: "accepted", attempts: 2, changed: ["a.txt"] });
  expect(project.read("a.txt")).toBe("one\n2\n");
  expect(model.requests[2].last).toMatch(
    /^a.txt:1 holds.\na.txt:1 WRONG_LINES.*"startLine":2.*\nabsent "one" PRESENT/s,
  );
  expect(model.requests[3].last).toContain("TEXT_DIFFERS");
  expect(model.requests[3].messages).toHaveLength(7);
});

test("a job is offered only the tools that its keys allow", async () => {
  const { model, harness, workflow } = await createJob();
  model.otherwise = "Done.";
  const everything = { write: ["**"], allow: ["ls"], network: true };
  await harness([
    "run",
    workflow({}, everything, { ...everything, agent: { tools: { write: false, shell: false } } }),
  ]);

  const guarded = ["edit", "write", "shell", "web_fetch"];
  const offered = model.requests.map(({ tools }) => guarded.filter((name) => tools.includes(name)));
  expect(offered).toEqual([[], guarded, ["edit", "web_fetch"]]);
});

test("a bad call is explained to the model", async () => {
  const { results } = await createJob();
  expect(
    await results(
      {},
      call("write", { path: "b", content: "" }),
      call("read", '{"path": '),
      call("read", { path: 7 }),
      call("read", "[]"),
    ),
  ).toEqual([
    containing('There is no tool "write" in this job'),
    containing("not valid JSON"),
    containing("expected string, received number"),
    containing("expected object"),
  ]);
});

test("read numbers lines as the verifier does, however the file was saved", async () => {
  const files = {
    crlf: "\uFEFFé\r\nb\r\n",
    wide: utf16("é\r\nb"),
    empty: "",
    binary: Buffer.from([1, 0, 2]),
    "sub/x": "",
  };
  const { project, results } = await createJob(files);
  execFileSync("mkfifo", [join(project.root, "pipe")]);
  const reads = ["crlf", "wide", "empty", "binary", "sub", "pipe", "gone"].map((path) =>
    call("read", { path }),
  );

  const ranges = [{ endLine: 1 }, { startLine: 3 }].map((range) => call("read", { path: "a.txt", ...range }));

  expect(await results({ inPlace: true }, ...reads, ...ranges)).toEqual([
    "1\té\n2\tb",
    "1\té\n2\tb",
    "The file is empty.",
    containing("binary"),
    containing("folder"),
    containing("not a regular file"),
    containing("no such file"),
    "1\tone",
    "The file has only 2 lines.",
  ]);
});

test("following read's directions yields every character of a long file", async () => {
  const lines = [...Array.from({ length: 4000 }, (_, index) => `line ${index}`), "xyz".repeat(20_000), "end"];
  const { model, run } = await createJob({ long: lines.join("\n") });
  const seen = [];
  model.script(call("read", { path: "long" }));
  model.otherwise = ({ last }) => {
    for (const [, number, text] of last.matchAll(/^(\d+)\t(.*)$/gm)) {
      seen[number - 1] = (seen[number - 1] ?? "") + text;
    }
    const [, startLine, column = 1] = /startLine (\d+)(?: and column (\d+))?/.exec(last) ?? [];
    return startLine
      ? call("read", { path: "long", startLine: Number(startLine), column: Number(column) })
      : "Done.";
  };
  await run();
  expect(seen).toEqual(lines);
  expect(model.requests.length).toBeGreaterThan(4);
});

test("A4: an edit changes no other byte, whatever the line endings and encoding", async () => {
  const latin = (text) => Buffer.from(text, "latin1");
  const spellings = {
    mixed: (text) => Buffer.from(`\uFEFF${text}`),
    latin,
    little: utf16,
    big: (text) => utf16(text).swap16(),
  };
  const spelled = (text) =>
    Object.fromEntries(Object.entries(spellings).map(([name, spell]) => [name, spell(text)]));
  const { project, results } = await createJob(spelled("é\r\nb\nc\r\nd\ne"));
  const paths = Object.keys(spellings);

  await results(
    { write: ["**"] },
    ...paths.map((path) => call("edit", { path, oldText: "b\nc\nd", newText: "b\n$&\nnew\nd" })),
  );
  const after = Object.fromEntries(paths.map((path) => [path, readFileSync(join(project.root, path))]));
  expect(after).toEqual(spelled("é\r\nb\n$&\r\nnew\r\nd\ne"));
});

test("A4: changing one line, with any amount of context, leaves every line's ending as it was", () => {
  const endings = fc.array(fc.constantFrom("\n", "\r\n"), { minLength: 7, maxLength: 7 });
  const property = fc.property(endings, fc.nat(3), fc.nat(3), (ends, above, below) => {
    const file = ends.map((end, index) => `línea ${index}${end}`).join("");
    const oldText = file
      .split(/\r?\n/)
      .slice(3 - above, 4 + below)
      .join("\n");
    const { bytes } = replaceText(Buffer.from(file), oldText, oldText.replace("3", "três"));
    expect(bytes.toString()).toBe(file.replace("3", "três"));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("an edit must match once, unless it is for all", async () => {
  const { project, results } = await createJob({ twice: "x\ny\nx\n" });
  const edit = (oldText, all) => call("edit", { path: "twice", oldText, newText: "z", all });
  expect(await results({ write: ["**"] }, edit("q"), edit("x"), edit("x", true))).toEqual([
    containing("not in the file"),
    containing("2 times, at lines 1, 3"),
    containing("Replaced 2 occurrences"),
  ]);
  expect(project.read("twice")).toBe("z\ny\nz\n");
});

test("glob and search see hidden files, and not ignored ones or .git", async () => {
  const files = {
    ".gitignore": "*.log\n",
    "src/b.ts": "--Needle(\r\n",
    "src/.c.ts": "needle\n",
    "x.log": "needle\n",
    many: "m\n".repeat(400),
  };
  const { results } = await createJob(files);
  expect(
    await results(
      {},
      call("glob", { pattern: "**" }),
      call("glob", { pattern: "*.ts" }),
      call("glob", { pattern: "*", path: "src" }),
      call("search", { pattern: "needle", ignoreCase: true, glob: "*.{ts,log}" }),
      call("search", { pattern: "--Needle(", literal: true }),
      call("search", { pattern: "(" }),
      call("search", { pattern: "absent" }),
      call("search", { pattern: "m", path: "many" }),
    ),
  ).toEqual([
    ".gitignore\na.txt\nmany\nsrc/.c.ts\nsrc/b.ts",
    "src/.c.ts\nsrc/b.ts",
    "src/.c.ts\nsrc/b.ts",
    "src/.c.ts:1:needle\nsrc/b.ts:1:--Needle(",
    "src/b.ts:1:--Needle(",
    containing("unclosed group"),
    "Nothing matches.",
    expect.stringMatching(/many:300:m\n\n.*first 300/),
  ]);
});

test("no path or link leads a tool out of the workspace or the scope", async () => {
  const { project, results } = await createJob({ "src/keep.ts": "" });
  const outside = join(project.scratch, "outside.txt");
  writeFileSync(outside, "private");
  const links = {
    out: outside,
    up: project.scratch,
    dangling: join(project.scratch, "new.txt"),
    inner: "../a.txt",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project.root, "src", name));
  const write = (path) => call("write", { path, content: "x" });

  const escapes = [
    ...["../outside.txt", outside, "src/out", "src/up/outside.txt", ".git/config"].map((path) =>
      call("read", { path }),
    ),
    call("search", { pattern: "private", path: "src/up" }),
    ...[
      "src/dangling",
      "src/up/new.txt",
      "src/inner",
      "src/../a.txt",
      "src/keep.ts",
      ".harness-kit/config.yaml",
    ].map(write),
  ];
  const told = await results(
    { write: ["src/**", "!src/keep.ts", ".*/**"] },
    ...escapes,
    write("src/new/file.ts"),
  );
  expect(told).toEqual([
    ...escapes.map(() => expect.stringMatching(/^Refused: /)),
    "Created src/new/file.ts.",
  ]);
  expect(existsSync(links.dangling)).toBe(false);
});

test("web_fetch gives a page as text, and refuses what is not text or is too large", async () => {
  const pages = {
    "/page": [
      200,
      { "content-type": "text/html; charset=iso-8859-1" },
      Buffer.from("<script>x()</script><h1>Café</h1><p>a &amp; b</p>", "latin1"),
    ],
    "/moved": [302, { location: "/page" }, ""],
    "/gone": [404, {}, "No such page"],
    "/image": [200, { "content-type": "image/png" }, "png"],
    "/huge": [200, {}, "x".repeat(6 * 1024 * 1024)],
  };
  const server = createServer(({ url }, response) =>
    response.writeHead(pages[url][0], pages[url][1]).end(pages[url][2]),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { project, results } = await createJob();
  const urls = [
    ...Object.keys(pages).map((path) => `http://127.0.0.1:${server.address().port}${path}`),
    `file://${project.root}/a.txt`,
  ];

  expect(await results({ network: true }, ...urls.map((url) => call("web_fetch", { url })))).toEqual([
    "Café\n\na & b",
    "Café\n\na & b",
    "HTTP 404\nNo such page",
    "That is image/png, not text.",
    "The page is over 5 MiB.",
    containing("Invalid URL"),
  ]);
});

test("a file past the size limit is refused unread", async () => {
  const { project, results } = await createJob({ ".gitignore": "huge\n", huge: "" });
  truncateSync(join(project.root, "huge"), 65 * 1024 * 1024);
  expect(await results({}, call("read", { path: "huge" }))).toEqual(["The file is over 64 MiB."]);
});
