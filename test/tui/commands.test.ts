import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { scriptedWorker } from "../support/scripted.ts";
import { openRepl, proven } from "./repl.ts";

const FILES = {
  "src/a.txt": "alpha\nbeta\n",
  ".harness-kit/workflows/note.yaml": `workflow: note
description: Write a note
inputs: { task: {}, file: { default: note.txt } }
phases:
  - { name: save, command: [tee, "{{ inputs.file }}"], stdin: "{{ inputs.task }}" }
`,
  ".harness-kit/workflows/wait.yaml": "workflow: wait\nphases: [{ name: colour, ask: Which colour? }]\n",
};

const piped = (project, lines, { args = [], env = {} } = {}) =>
  project.agent(args, { input: lines.join("\n"), env });

describe("the REPL with piped input", () => {
  test("T3: gives plain output, and its commands need no executor and leave no journal", async () => {
    const project = createProject(FILES);
    const lines = [
      "/?",
      "/Workflows",
      "/dry-run note hello",
      "/cost",
      "/diff",
      "/undo",
      "/compact",
      "/clear",
    ];
    const { stdout, stderr, exitCode } = await piped(project, [
      ...lines,
      "/resume",
      "/model",
      "/quit",
      "/nope",
    ]);
    expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
    const names =
      "help run dry-run dispatch workflows verify diff undo model executor cost compact resume clear exit";
    for (const name of names.split(" ")) expect(stdout).toMatch(new RegExp(`^  /${name} `, "m"));
    expect(stdout).toMatch(/note +Write a note[^]*tee note\.txt[^]*Nothing has been spent[^]*No changes/);
    expect(stdout).not.toContain("\u001B");
    expect(project.exists("note.txt")).toBe(false);
    expect(existsSync(join(project.env.HARNESS_HOME, "runs"))).toBe(false);
  });

  test.for([
    ["hello", /Nobody can answer yet[^]*OPENAI_API_KEY[^]*harness-agent demo/],
    ["/hlep", /no command \/hlep; did you mean "\/help"/],
    ["/run", /Name a workflow/],
    ["/run note", /task/],
    ["/run note --isolat x", /did you mean "--isolate"/],
    ["/run note -i", /-i needs a value/],
    ['/dispatch --check "npm test', /quote is not closed/],
    ["/dispatch --retries many x", /whole number/],
    ["/executor cluade", /did you mean "claude"/],
    ["/clear everything", /Usage: \/clear/],
    ["/verify", /No fact/],
    ["/resume 1234", /no run "1234"/],
  ])("%s is refused with its cause, and the next line is still taken", async ([line, message]) => {
    const { stdout, stderr, exitCode } = await piped(createProject(FILES), [line, "/cost"]);
    expect(stderr).toMatch(message);
    expect(stdout).toContain("Nothing has been spent.");
    expect(exitCode).toBe(2);
  });

  test("/run takes a task as it is typed, or quoted with options after it, and other commands know its run", async () => {
    const project = createProject(FILES);
    const lines = [
      `\uFEFF/run note it's "fine" -i x $(y)\r`,
      '/run note "two words" -i file="my note.txt"',
      "/diff",
      "/cost",
    ];
    const { stdout } = await piped(project, lines);
    expect(project.read("note.txt")).toBe(`it's "fine" -i x $(y)`);
    expect(project.read("my note.txt")).toBe("two words");
    expect(stdout).toMatch(/Take them back: +\/undo \w+[^]*\+it's[^]*\+two words/);

    const [first, second] = stdout.match(/(?<=\/undo )\w+/g);
    expect(stdout).toMatch(new RegExp(`/cost\\s+note ${first} .*\\s+note ${second} `));
    const later = await piped(project, [`/diff ${second}`, `/undo ${first}`]);
    expect(later.stdout.match(/^\+\w.*/gm)).toEqual(["+two words"]);
    expect([project.exists("note.txt"), project.exists("my note.txt")]).toEqual([false, true]);
  });

  test("a next step that needs a shell keeps the program's name, and a loop that runs out has its last word", async () => {
    const loop =
      "workflow: loop\nphases:\n  - { name: rounds, repeat: { max: 1, until: 'false' }, phases: [{ name: look, prompt: Look. }] }\n";
    const project = createProject({ ...FILES, ".harness-kit/workflows/loop.yaml": loop });
    scriptedWorker(project, { look: proven("Not there yet.") });
    const { stdout } = await piped(project, ["/run note --isolate hello", "/run loop"]);
    expect(stdout).toMatch(/work: harness-agent diff \w+ \| git -C \S+ apply/);
    expect(stdout).toMatch(/Not there yet\.[^]*Try again from here: \/resume \w+ --from rounds/);
  });

  test("@ attaches files to a message, but none that is ignored, binary, large or outside (scripted model)", async () => {
    const project = createProject({
      ...FILES,
      "my notes.md": "kiwi\n",
      ".gitignore": ".env\n",
      ".env": "hunter2\n",
      "logo.png": "\0",
      "one.log": "y".repeat(30_000),
      "two.log": "z".repeat(30_000),
      "../outside.txt": "hunter2\n",
    });
    symlinkSync(".env", join(project.root, "link"));
    const model = await startModelServer();
    model.otherwise = "Seen.";
    const lines = [
      "Mail me@one.log about @types/node (@src/a.txt:2).",
      'And @"my notes.md", @.env @link @logo.png @../outside.txt @one.log @two.log?',
    ];
    const { stdout } = await piped(project, lines, { env: model.env() });

    const [first, second] = model.requests.map(({ last }) => last);
    expect(first).toContain('<file path="src/a.txt">\n1\talpha\n2\tbeta\n</file>');
    expect(first.match(/<file /g)).toHaveLength(1);
    expect(second.match(/(?<=<file path=").*(?=">)/g)).toEqual(["my notes.md", "one.log"]);
    expect(JSON.stringify(model.requests)).not.toContain("hunter2");
    expect(stdout.match(/\S+ is not attached\. .{12}/g)).toEqual([
      ".env is not attached. Git ignores ",
      "link is not attached. Git ignores ",
      "logo.png is not attached. This is a bi",
      "../outside.txt is not attached. The path, or",
      "two.log is not attached. A message ta",
    ]);
  });

  test("a run that paused is listed by /resume, and answered with it", async () => {
    const project = createProject(FILES);
    const paused = await piped(project, ["/run wait", "/resume"]);
    expect(paused.exitCode).toBe(3);
    const [, id] = /Answer: \/resume (\w+) --answer/.exec(paused.stdout);
    expect(paused.stdout).toContain(`${id}  wait, paused`);
    const { stdout, exitCode } = await piped(project, [`/resume ${id} --answer "dark green"`]);
    expect(stdout).toContain("Accepted");
    expect(exitCode).toBe(0);
  });

  test("/undo takes back turns and dispatched jobs, latest first, and /verify notices (scripted worker)", async () => {
    const project = createProject(FILES);
    const writing = (path) => ({ write: { [path]: "new\n" }, answer: block([fact(path, 1, "new")]) });
    scriptedWorker(project, { "turn#1": writing("one.txt"), dispatch: writing("two.txt") });
    const dispatch = '/dispatch --write two.txt --check "test -f two.txt" Add the other';
    const { stdout, exitCode } = await piped(project, [
      "Add one",
      dispatch,
      "/undo",
      "/verify",
      "/undo",
      "/undo",
    ]);
    expect(stdout).toMatch(
      /✓ test -f two\.txt passes[^]*Undone: two\.txt[^]*✓ one\.txt:1 {2}new\n {2}✗ two\.txt:1 FILE_MISSING/,
    );
    expect(stdout).toMatch(/Still true: 1 of 2 facts[^]*Undone: one\.txt[^]*nothing to undo/);
    expect(project.git("status", "--porcelain")).toBe("");
    expect(exitCode).toBe(1);
  });

  test("/verify FILE checks a document", async () => {
    const project = createProject({ ...FILES, "review.md": block([fact("src/a.txt", 2, "alpha")]) });
    const { stdout, exitCode } = await piped(project, ["/verify @review.md"]);
    expect(stdout).toContain("WRONG_LINES");
    expect(exitCode).toBe(1);
  });

  test("/executor and /model hold for later turns and jobs (scripted workers)", async () => {
    const project = createProject(FILES);
    const worker = scriptedWorker(project, { "*": proven("Yes.") }, { names: ["first", "second"] });
    await piped(project, [
      "/model small",
      "/usr/bin/env is what?",
      "/executor second",
      "Two",
      "/model big",
      "/dispatch Three",
      "/model default",
      "Four",
    ]);
    expect(worker.calls().map(({ executor, model }) => [executor, model])).toEqual([
      ["first", "small"],
      ["second", undefined],
      ["second", "big"],
      ["second", undefined],
    ]);
  });

  test("/compact shortens the history, and /clear begins another (scripted model)", async () => {
    const project = createProject(FILES);
    const model = await startModelServer();
    model.script(call("read", { path: "src/a.txt" }), proven("Read."), "Second.", "Third.");
    const lines = ["About kiwi", "/compact", "More", "/cost", "/clear", "Afresh"];
    const { stdout, exitCode } = await piped(project, lines, { env: model.env() });
    const [compacted, cleared] = model.requests.slice(2).map(({ messages }) => JSON.stringify(messages));
    expect(compacted).toContain("Scripted summary.");
    expect(cleared).not.toMatch(/kiwi|Scripted summary/);
    expect(stdout).toMatch(/Compacted to [\d,]+ tokens[^]*conversation \w+ +[\d,]+ tokens, \$0\.\d+/);
    expect(exitCode).toBe(0);
  });

  test.for([[["--json"]], [["--executor", "nobody"]], [["--continue"]]])(
    "%j is wrong usage",
    async ([args]) => {
      const { stdout, exitCode } = await piped(createProject(), ["/help"], { args });
      expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 2 });
    },
  );
});

test("in a terminal /resume offers a choice, and a run asks in place", { tags: ["tmux"] }, async () => {
  const { model, terminal } = await openRepl({ files: FILES });
  model.script("Noted.", "Kiwi, you said.");
  for (const line of ["Remember kiwi", "/clear", "/resume"]) terminal.send(line);
  await terminal.sees(/❯ \w+ {2}conversation: Remember kiwi/);
  terminal.press("Enter");
  await terminal.sees("Resumed the conversation");
  terminal.send("What was it?");
  await terminal.sees("Kiwi, you said.");
  expect(JSON.stringify(model.requests[1].messages)).toContain("Remember kiwi");

  terminal.send("/run wait");
  await terminal.sees("Your answer to colour");
  terminal.send("green");
  await terminal.sees("Accepted");
  terminal.send("/exit");
  expect(await terminal.exitCode()).toBe(0);
});
