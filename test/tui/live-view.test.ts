import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { scriptedWorker, workflowFile } from "../support/scripted.ts";
import { openTerminal } from "../support/terminal.ts";

const TRUE = `Found it.\n${block([fact("a.txt", 1, "alpha")])}`;
const FALSE = block([fact("a.txt", 1, "alpha"), fact("a.txt", 2, "gamma")]);
const HINT = "Ctrl-C stops the run";

function setUp(script) {
  const project = createProject({ "a.txt": "alpha\nbeta\n" });
  const gate = join(project.scratch, "go");
  const worker = scriptedWorker(project, script({ waitFor: gate, answer: TRUE }));
  const clock = join(project.scratch, "later");
  /** Sets the view's clock ahead of the journal's. */
  function later(ms) {
    writeFileSync(`${clock}.new`, `${ms}`);
    renameSync(`${clock}.new`, clock);
  }
  later(0);
  const env = {
    LATER: clock,
    NODE_OPTIONS: `--import="${join(packageRoot, "test/support/programs/later.js")}"`,
  };
  const run = (phases, rest = {}, options = {}) =>
    openTerminal(project, ["run", workflowFile(project, phases, rest)], {
      ...options,
      env: { ...env, ...options.env },
    });
  return { project, worker, run, later, gate, release: () => writeFileSync(gate, "") };
}

describe("the live view, with a scripted worker", { tags: ["tmux"] }, () => {
  test("shows parallel jobs as a tree, with attempts, facts, silence and budget, then a summary", async () => {
    const { worker, run, later, release } = setUp((held) => ({ left: [FALSE, held], right: held }));
    const phases = [
      { name: "left", prompt: "Look." },
      { name: "right", prompt: "Look." },
    ];
    const terminal = run(
      [
        { name: "setup", command: "true" },
        { name: "both", parallel: true, phases },
      ],
      { budget: { usd: 5, time: "10m" } },
    );

    await worker.called(3);
    later(5000);
    await terminal.shows(
      /^ {2}\S left {2}scripted · attempt 2 · 1\/2 facts true · working +quiet \d+s · \d+s$/m,
    );
    await terminal.shows(/^flow run \w+ +\$0\.00 of \$5\.00 · \d+s of 10m\n✓ setup +\d+s\n\S both /m);
    await terminal.shows(/^ {2}\S right {2}scripted · working/m);

    release();
    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.all()).toMatch(/✗ .*a\.txt:2 /);
    // Only one of the two can stand beneath its own heading.
    expect(terminal.all()).toMatch(/✓ both\/(left|right): a\.txt:1/);
    expect(terminal.all()).toMatch(
      /both accepted.*\n\nFound it\.\n\nAccepted, quotes only · .*\n2 true quotes/,
    );
    expect(terminal.all()).not.toContain(HINT);
    expect(terminal.show("#{cursor_flag}")).toBe("1");
  });

  test("a long silence reads as busy while a tool runs, and as stuck while none does (scripted model)", async () => {
    const { run, later, gate, release } = setUp(() => ({}));
    const model = await startModelServer();
    const command = `until test -e ${gate}; do sleep 0.1; done`;
    model.script(call("shell", { command }), { cut: "stall" });
    const terminal = run(
      [{ name: "work", prompt: "Work.", executor: "agent", write: ["**"], allow: ["*"] }],
      {},
      { env: model.env() },
    );

    await terminal.shows(
      /^flow run \w+ +[\d.]+k tokens · \$0\.\d+ · .*\n\S work {2}agent · shell until test/m,
    );
    later(120_000);
    await terminal.shows(/shell until test.* busy 2m/);
    later(0);
    release();
    await terminal.until(() => expect(model.requests).toHaveLength(2));
    later(120_000);
    await terminal.shows(/agent · thinking +stuck\? quiet 2m/);
  });

  test("numbers the rounds of a loop, and names the check that is running", async () => {
    const { run, gate, release } = setUp(() => ({ look: TRUE }));
    const look = { name: "look", prompt: "Look.", checks: [`until test -e ${gate}; do sleep 0.1; done`] };
    const terminal = run([{ name: "rounds", repeat: { max: 2, until: "true" }, phases: [look] }]);
    await terminal.shows(/^\S rounds .*\n {2}\S #1 look {2}scripted · checking: until test/m);
    release();
    expect(await terminal.exitCode()).toBe(0);
  });

  test("takes a comment, an approval and an answer in place", async () => {
    const { project, worker, run } = setUp(() => ({ edit: { write: { "b.txt": "new\n" }, answer: TRUE } }));
    const terminal = run([
      { name: "edit", prompt: "Edit.", write: ["b.txt"], humanConfirm: true },
      { name: "colour", ask: "Which colour?" },
      { name: "save", command: "cat > colour.txt", stdin: "{{ colour.output }}" },
    ]);

    await terminal.sees(/\+new[^]*\? Approve edit\?/);
    terminal.type("n");
    await terminal.sees("What should change?");
    terminal.send("Be brief.");
    await worker.called(2);
    expect(worker.calls()[1].prompt).toContain("Be brief.");
    await terminal.sees("? Approve edit?");
    terminal.type("y");
    await terminal.sees("Your answer to colour");
    terminal.send("초록");
    expect(await terminal.exitCode()).toBe(0);
    expect(project.read("colour.txt")).toBe("초록");
  });

  test("with output piped, it asks in plain lines, and about one job at a time", async () => {
    const { project, worker, run } = setUp(() => ({ "*": TRUE }));
    const phases = ["a", "b"].map((name) => ({ name, prompt: "Look.", humanConfirm: true }));
    const terminal = run(
      [
        { name: "both", parallel: true, phases },
        { name: "colour", ask: "Which colour?" },
        { name: "save", command: "cat > colour.txt", stdin: "{{ colour.output }}" },
      ],
      {},
      { shell: '"$@" | cat' },
    );
    let asked = 0;
    async function answer(question, text) {
      asked += 1;
      await terminal.until(() => expect(terminal.all().match(/^\? .*/gm)?.[asked - 1]).toMatch(question));
      terminal.send(text);
    }

    await terminal.sees(/accepted[^]*accepted/);
    await answer("Approve", "yikes");
    await answer("Approve", "No");
    await answer("What should change? (Ctrl-D goes back)", "Be brief.");
    await answer("Approve", "y");
    await answer("Approve", "yes");
    await answer("Your answer to colour", "green");
    await terminal.sees("Accepted");
    expect(worker.calls()[2].prompt).toContain("Be brief.");
    expect(project.read("colour.txt")).toBe("green");
  });

  test("an approval that is left for later pauses the run and names the next command", async () => {
    const { run } = setUp(() => ({ "*": TRUE }));
    const terminal = run([{ name: "look", prompt: "Look.", humanConfirm: true }]);
    await terminal.sees("? Approve look?");
    terminal.press("Escape");
    expect(await terminal.exitCode()).toBe(3);
    expect(terminal.all()).toMatch(/harness-agent resume \w+ --approve/);
  });

  test("Ctrl-C interrupts, and the view of the resume begins with what had settled", async () => {
    const { project, worker, run, release } = setUp((held) => ({ first: TRUE, second: held }));
    const terminal = run([
      { name: "first", prompt: "Look." },
      { name: "second", prompt: "Look." },
    ]);
    await worker.called(2);
    terminal.press("C-c");
    expect(await terminal.exitCode()).toBe(130);
    expect(terminal.all()).toContain("Go on: harness-agent resume");

    const resumed = openTerminal(project, ["resume"]);
    await resumed.sees(/^✓ first {2}scripted · 1\/1 facts true +\d+s\n\S second {2}scripted/m);
    release();
    expect(await resumed.exitCode()).toBe(0);
  });

  test("more phases than rows, and a smaller window, cost no scrollback", async () => {
    const { worker, run, release } = setUp((held) => ({ last: held }));
    const steps = Array.from({ length: 30 }, (_, index) => ({ name: `step${index}`, command: "true" }));
    const terminal = run([...steps, { name: "last", prompt: "Look." }]);
    await worker.called();
    await terminal.shows(/… 21 more phases\n✓ step21/);

    terminal.resize(50, 14);
    await terminal.shows(/… 22 more phases\n✓ step22/);
    await terminal.until(() => expect(terminal.all().split(HINT)).toHaveLength(2));

    terminal.resize(40, 8);
    await terminal.shows(/… 28 more phases\n✓ step28/);
    terminal.resize(80, 24);
    await terminal.shows(/… 21 more phases\n✓ step21/);
    release();
    expect(await terminal.exitCode()).toBe(0);
    for (const { name } of steps) expect(terminal.all().split(`✓ ${name} accepted`)).toHaveLength(2);
  });

  test.for([
    ["in CI", { env: { CI: "true" } }],
    ["in a dumb terminal", { shell: 'TERM=dumb "$@"' }],
    ["into a pipe", { shell: '"$@" | cat' }],
  ])("gives way to plain lines %s", async ([, options]) => {
    const { run, worker, release } = setUp((held) => ({ look: held }));
    const terminal = run([{ name: "look", prompt: "Look." }], {}, options);
    await worker.called();
    await terminal.sees("▸ look: scripted");
    expect(terminal.all()).not.toContain(HINT);
    release();
    expect(await terminal.exitCode()).toBe(0);
  });
});
