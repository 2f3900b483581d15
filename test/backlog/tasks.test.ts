// Each form of a backlog's SOURCE, as `--dry-run` reads it.
import { describe, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { scriptedWorker } from "../support/scripted.ts";

/** `source` is a file of `files`, a folder of them, or `-` for `input`. */
function dryRun(source, files, input = "", flags = ["--json"]) {
  const project = createProject({ "a.txt": "a\n", ...files });
  scriptedWorker(project, {});
  return project.agent(["backlog", source, "--test", "true", "--dry-run", ...flags], { input });
}

async function tasksOf(source, files, input?) {
  const { stdout, stderr } = await dryRun(source, files, input);
  expect(stderr).toBe("");
  return JSON.parse(stdout).tasks;
}

const TODO = `---
tags:
- not a task
---
# Shop

## Cart

- [ ] Round to cents
  Totals show {{ 0.3 }}.

  \`\`\`
  - not a task
  \`\`\`
- [x] Done already
  - [ ] and so is this
- ~~Given up~~

## Tax

1. Add VAT
  - at 20%
2. Support C++
3. Support C
`;

const FROM_TODO = [
  {
    id: "round-to-cents",
    title: "Round to cents",
    body: "Totals show {{ 0.3 }}.\n\n```\n- not a task\n```\n\nListed under: Shop > Cart",
    after: [],
  },
  { id: "add-vat", title: "Add VAT", body: "- at 20%\n\nListed under: Shop > Tax", after: [] },
  { id: "support-c-10446e", title: "Support C++", body: "Listed under: Shop > Tax", after: [] },
  { id: "support-c", title: "Support C", body: "Listed under: Shop > Tax", after: [] },
];

describe("a Markdown list", () => {
  test.each([
    ["as it is", TODO],
    ["from Windows, as UTF-16", Buffer.from(`\uFEFF${TODO.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with colour codes", TODO.replace("- [ ] Round to cents", "\x1b[31m$&\x1b[0m")],
  ])("gives its open items, %s", async (_, text) => {
    expect(await tasksOf("TODO.md", { "TODO.md": text })).toEqual(FROM_TODO);
  });

  test("may come on standard input, and its ids do not depend on its order", async () => {
    const { stdout } = await dryRun("-", {}, "* Support C\n* Support C++\n", []);
    expect(stdout).toMatch(new RegExp(`support-c +Support C\\n${FROM_TODO[2].id} +Support C\\+\\+$`));
  });
});

test("a folder has a task in each file, in the order of their numbers", async () => {
  const files = {
    "todo/10-vat.md": "---\nid: 007\nafter: round-to-cents\nwrite: src/**\n---\n# Add VAT\n\nAt 20%.\n",
    "todo/2-round.md": "Round to cents\nAll of them.\n",
    "todo/README.md": "# About these\n",
    "todo/notes.txt": "No task.\n",
  };
  expect(await tasksOf("todo", files)).toEqual([
    { id: "round-to-cents", title: "Round to cents", body: "All of them.", after: [] },
    { id: "007", title: "Add VAT", body: "At 20%.", after: ["round-to-cents"], write: ["src/**"] },
  ]);
});

test("a YAML list has strings and maps", async () => {
  const yaml = "- id: 1.10\n  title: Add VAT\n  after: [round]\n  labels: [tax]\n- |\n  Round\n  To cents.\n";
  expect(await tasksOf("tasks.yaml", { "tasks.yaml": yaml })).toEqual([
    { id: "1.10", title: "Add VAT", body: "", after: ["round"] },
    { id: "round", title: "Round", body: "To cents.", after: [] },
  ]);
});

test("a tracker's JSON gives the number that people know an issue by", async () => {
  const github = {
    id: "I_kwDOAbc",
    number: 41,
    title: "Round",
    body: "One.\r\nTwo.",
    labels: [{ name: "ready" }],
  };
  const gitlab = {
    id: 90210,
    iid: 7,
    title: "Add VAT",
    description: "At 20%.",
    state: "opened",
    author: { id: 1 },
  };
  expect(
    await tasksOf("-", {}, JSON.stringify([github, gitlab, { number: 42, title: "Show it", body: null }])),
  ).toEqual([
    { id: "41", title: "Round", body: "One.\nTwo.", after: [] },
    { id: "7", title: "Add VAT", body: "At 20%.", after: [] },
    { id: "42", title: "Show it", body: "", after: [] },
  ]);
});

test.each([
  ["a repeated id", "t.md", "- Round\n\n- Other\n- round\n", /t\.md:4: .*"round".*t\.md:1/],
  ["an unknown id", "t.yaml", "- Round\n- { title: B, after: rond }\n", /t\.yaml:2: .*"rond".*"round"/],
  [
    "a circle",
    "t.yaml",
    "- { title: a, after: b }\n- { title: b, after: a }\n",
    /t\.yaml:1: .*a after b after a/,
  ],
  ["a misspelt key", "t.json", '[\n{ "title": "A", "wirte": "src" }]', /t\.json:2: .*"wirte".*"write"/],
  [
    "an id that could forge a trailer",
    "t.json",
    '[{ "title": "A", "id": "a\\nHarness-Task: b" }]',
    /t\.json:1: .* id/,
  ],
  ["JSON that is cut short", "t.json", '["A",\n"B', /t\.json:2: /],
  ["a list with nothing open", "t.md", "- [x] Done\n", /t\.md: .*no task/],
  ["an item with no space", "t.md", "- A\n-B\n", /t\.md:2: /],
  ["a box that may be ticked", "t.md", "- A\n- [-] B\n", /t\.md:2: \[-\]/],
  [
    "over 1,000 tasks",
    "t.md",
    Array.from({ length: 1001 }, (_, n) => `- Task ${n}\n`).join(""),
    /t\.md: .*1,000/,
  ],
  ["a write outside the workspace", "t.yaml", "- A\n- title: B\n  write: ../lib\n", /t\.yaml:2: .*\.\.\/lib/],
  ["a write that allows nothing", "t.yaml", '- title: A\n  write: "!docs"\n', /t\.yaml:1: write/],
  ["a task over 1 MiB", "t.md", `- A\n- B\n${"  more words\n".repeat(100_000)}`, /t\.md:2: .*1 MiB/],
])("%s is refused with its place", async (_, name, text, message) => {
  expect(await dryRun(name, { [name]: text })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
