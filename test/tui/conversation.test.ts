import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { call, together } from "../support/model-server.ts";
import { isRunning } from "../support/processes.ts";
import { block, createProject, fact } from "../support/project.ts";
import { calls, installRealWorkers, runs } from "../support/real-workers.ts";
import { scriptedWorker } from "../support/scripted.ts";
import { openTerminal } from "../support/terminal.ts";
import { ALPHA, input, openRepl, proven } from "./repl.ts";

describe("a conversation in a terminal, with a scripted model", { tags: ["tmux"] }, () => {
  test("shows Markdown, tool calls, a coloured diff, each fact's verdict and the spend", async () => {
    const { model, terminal } = await openRepl({ files: { "src/b.txt": "-- stale\n" } });
    const answer = "# Done\n\nIt is **new**, unlike `__init__`.\n\n- one\n\n| a | b |\n|---|--:|\n| x | 12 |";
    model.script(
      call("read", { path: "src/b.txt" }),
      call("write", { path: "src/b.txt", content: "fresh\n" }),
      proven(answer, [fact("src/a.txt", 2, "alpha")]),
      proven("Mended."),
    );
    terminal.send("Add a file");
    await terminal.sees(/✓ src\/a\.txt:1 {2}alpha\n +The worker says: It begins with alpha\n[^]*quotes only/);

    const shown = terminal.all();
    expect(shown).toContain("• write src/b.txt");
    expect(shown).toContain(
      "  Done\n\n  It is new, unlike __init__.\n\n  • one\n\n  a   b\n  ─  ──\n  x  12\n",
    );
    expect(shown).toMatch(/✗ src\/a\.txt:2 WRONG_LINES[^]*Mended\.[^]*\+fresh\n\n {2}✓ src\/a\.txt:1/);
    expect(shown).not.toContain("HK_RESULT");
    expect(terminal.all("-e")).toContain("\u001B[32m+fresh");
    expect(terminal.all("-e")).toContain("\u001B[31m--- stale");
    await terminal.sees(/agent · anthropic\/\S+ {2}context [1-9]% · [\d.]+k tokens · \$0\.\d+/);

    terminal.resize(40, 24);
    await terminal.shows(/^ {2}agent · \S+ {2}[\d.]+k tokens · \$0\.\d+$/m);
    terminal.send("/help");
    await terminal.sees("  /dry-run WORKFLOW [TASK]\n    show what a workflow would do\n");
  });

  test("mere talk is marked unverified, and NO_COLOR leaves no colour", async () => {
    const { model, terminal } = await openRepl({ env: { NO_COLOR: "1" } });
    model.script("Use `ls`.");
    terminal.send("How?");
    await terminal.sees("  Use `ls`.\n\n  ! unverified");
    expect(terminal.all("-e")).not.toContain("\u001B[");
  });

  test("an answer that never checks out is not accepted, and its changes can be undone", async () => {
    const { project, model, terminal } = await openRepl();
    model.script(call("write", { path: "b.txt", content: "new\n" }));
    model.otherwise = proven("Trust me.", [fact("src/a.txt", 1, "invented")]);
    terminal.send("Go");
    await terminal.sees(/✗ Not accepted \(facts\)\.\n +Its changes are kept; \/undo/);
    terminal.send("/undo");
    await terminal.sees("Undone: b.txt");
    await terminal.until(() => expect(project.exists("b.txt")).toBe(false));
  });

  test("jobs that the turn hands out are nested under it, live and afterwards", async () => {
    const { model, terminal } = await openRepl();
    let release;
    const held = new Promise((resolve) => (release = () => resolve(proven("Seen."))));
    const jobs = together(
      call("dispatch", { prompt: "Look left" }),
      call("dispatch", { prompt: "Look right" }),
    );
    model.script(
      jobs,
      () => held,
      () => held,
      proven("Both agree."),
    );
    terminal.send("Fan out");
    await terminal.sees(
      /^\S turn#1 .*\n {2}\S dispatch@1 .*\n {4}\S job-\d {2}agent.*\n {4}\S job-\d {2}agent/m,
    );
    release();
    await terminal.sees("Both agree.");
    expect(terminal.all()).toMatch(
      /• dispatch agent: Look right\n[^]*^ {4}│ {3}✓ dispatch@1\/job-2 accepted/m,
    );
  });

  test("text shows as it streams, Esc stops the turn, and the conversation goes on", async () => {
    const { model, terminal } = await openRepl();
    model.script("Noted.", { text: "First line\nhalf a li", cut: "stall" }, "Still here.");
    terminal.send("Remember kiwi");
    terminal.send("Talk");
    await terminal.sees("  First line\n  half a li");
    terminal.send("Then this");
    await terminal.sees("queued 1: Then this");

    terminal.press("Escape");
    await terminal.sees("Stopped. The conversation is kept.");
    await terminal.until(() => expect(input(terminal)).toEqual(["Then this"]));
    terminal.press("Enter");
    await terminal.sees("Still here.");
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain("Remember kiwi");
    expect(model.requests).toHaveLength(3);
  });

  test("a stopped turn shows what it changed, and /retry finishes it", async () => {
    const { project, model, terminal } = await openRepl();
    terminal.send("/retry");
    await terminal.sees("There is no message to try again.");
    model.script(
      call("write", { path: "b.txt", content: "kiwi\n" }),
      { text: "Half", cut: "stall" },
      proven("Whole."),
    );
    terminal.send("Write b");
    await terminal.sees("  Half");
    terminal.press("Escape");
    await terminal.sees(/\+kiwi[^]*\/retry goes on with it, and \/undo/);
    terminal.send("/retry");
    await terminal.sees("Whole.");
    terminal.send("/undo");
    await terminal.until(() => expect(project.exists("b.txt")).toBe(false));
  });

  test("a command that is not allowed asks: no, once, always", async () => {
    const { project, model, terminal } = await openRepl();
    const shell = call("shell", { command: "echo x >> log.txt # \u200B" });
    const between = call("read", { path: "src/a.txt" });
    model.script(shell, between, shell, between, shell, shell, proven("Ran."));
    terminal.send("Run it");
    for (const [index, key] of ["n", "y", "a"].entries()) {
      await terminal.until(() =>
        expect(terminal.all().split("$ echo x >> log.txt # <U+200B>")).toHaveLength(index + 2),
      );
      await terminal.sees("Run this command?");
      terminal.type(key);
    }
    await terminal.sees("Ran.");
    expect(model.requests[1].results[0]).toMatch(/^Refused/);
    expect(project.read("log.txt")).toBe("x\nx\nx\n");
  });

  test("keys that are meant for a message do not answer a question that comes up meanwhile", async () => {
    const { project, model, terminal } = await openRepl();
    model.script(async () => {
      terminal.type("s");
      await terminal.until(() => expect(input(terminal)).toEqual(["s"]));
      return call("shell", { command: "touch ran.txt" });
    });
    terminal.send("Run it");
    await terminal.sees("A question is waiting.");
    // Longer than the pause that an empty message box would get.
    await sleep(1500);
    for (const letter of "ay yay") terminal.type(letter);
    await terminal.until(() => expect(input(terminal)).toEqual(["say yay"]));

    terminal.press("Enter");
    await terminal.sees("Run this command?");
    terminal.press("C-c");
    await terminal.sees("Stopped.");
    expect(project.exists("ran.txt")).toBe(false);
    await terminal.until(() => expect(input(terminal)).toEqual(["say yay"]));
  });

  test("escape codes and keys from a model, a command or a file never reach the terminal", async () => {
    const env = { SIGNING_KEY: "first half of it\nsecond half of it" };
    const { model, terminal } = await openRepl({ args: ["--allow", "*"], env });
    const codes = "\u001B]2;hijacked\u0007\u001B[2J\u001B[3J\u001B[41m\u009B41m";
    model.script(
      call("write", { path: "b.txt", content: `${codes}file\n` }),
      call("shell", { command: `cat b.txt; false # ${codes}` }),
      proven(`${codes}said dummy-anthropic-key\n${env.SIGNING_KEY}`, [
        { ...ALPHA, claim: `${codes}claimed` },
      ]),
    );
    terminal.send("Go on");
    await terminal.sees("claimed");
    expect(terminal.all()).toMatch(/› Go on[^]*said \[masked ANTHROPIC_API_KEY\][^]*\+file/);
    expect(terminal.all()).not.toContain("half of it");
    expect(terminal.all("-e")).not.toContain("\u001B[41m");
    expect(terminal.show("#{pane_title}")).not.toBe("hijacked");
  });

  test("T3: 500 lines stream into 24 rows, and the scrollback holds each once, through resizes too", async () => {
    const { model, terminal } = await openRepl({ shell: 'echo earlier; "$@"' });
    const lines = Array.from({ length: 500 }, (_, index) => `line ${index}`);
    model.script(`\`\`\`\n${lines.join("\n")}\n\`\`\``);
    terminal.send("Count");
    await terminal.sees("unverified");
    terminal.type("half typed");

    for (const [columns, rows] of [
      [50, 16],
      [100, 30],
      [80, 24],
    ]) {
      await terminal.until(() => expect(input(terminal)).toEqual(["half typed"]));
      terminal.resize(columns, rows);
      await terminal.sees(new RegExp(`! unverified\n\n─{${columns}}\n› half typed\n─{${columns}}\n.*$`));
      await terminal.until(() => expect(terminal.show("#{cursor_x} #{cursor_flag}")).toBe("12 1"));
    }
    expect(terminal.all()).toMatch(/^earlier\n/);
    expect(terminal.all().match(/line \d+/g)).toEqual(lines);
  });

  test("--continue shows the earlier turns, and Up recalls what was typed then", async () => {
    const { model, terminal, open } = await openRepl();
    model.script(call("read", { path: "src/a.txt" }), proven("First answer."));
    terminal.send("/model anthropic/chosen");
    terminal.send("First question");
    await terminal.sees("✓ src/a.txt:1");
    terminal.press("C-d");
    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.all()).toMatch(/quotes only: 1 true quote\n\nGo on with: harness-agent --session \w+$/);

    const again = await open(["--continue"]);
    await again.sees(/› First question[^]*• read src\/a\.txt\n\n {2}First answer\.\n\n {2}✓ src\/a\.txt:1/);
    again.press("Up");
    await again.until(() => expect(input(again)).toEqual(["First question"]));
    await again.shows(/─\n {2}agent · anthropic\/chosen/);
    again.press("C-u");
    again.send("/clear");
    await again.shows(/─\n {2}agent · anthropic\/claude/);
  });

  test("closing the terminal stops the worker and settles the conversation (scripted worker)", async () => {
    const project = createProject();
    const worker = scriptedWorker(project, { "*": { waitFor: "never" } });
    const terminal = openTerminal(project);
    await terminal.sees("Ask anything");
    terminal.send("Wait");
    await worker.called();
    terminal.hangUp();
    await terminal.until(() => expect(isRunning(worker.calls()[0].pid)).toBe(false));
    const folder = join(project.env.HARNESS_HOME, "runs");
    const journal = join(folder, readdirSync(folder)[0], "journal.jsonl");
    await terminal.until(() => expect(readFileSync(journal, "utf8")).toContain('"run.settled"'));
  });

  test("a faulty configuration takes the frame away and is reported", async () => {
    const terminal = openTerminal(createProject({ ".harness-kit/config.yaml": "executer: claude\n" }));
    expect(await terminal.exitCode()).toBe(2);
    expect(terminal.all("-J")).toMatch(/^harness-agent .*\n.*config\.yaml:1:1.*did you mean "executor"\?$/);
  });

  test("with nothing to answer, it says how to get going and commands still work", async () => {
    const terminal = openTerminal(createProject(), [], { env: { CI: "true" } });
    await terminal.sees(/Nobody can answer yet[^]*ANTHROPIC_API_KEY[^]*npm install -g[^]*no executor/);
    terminal.send("/help");
    await terminal.sees(/\/dispatch PROMPT[^]*Tab completes/);
    terminal.press("C-c");
    await terminal.sees("Press Ctrl-C again");
    terminal.press("C-c");
    expect(await terminal.exitCode()).toBe(0);
  });

  test("a CLI that is slow to report its login does not displace a later choice (scripted worker)", async () => {
    const project = createProject();
    const slow = ["sh", "-c", "echo $$ > ../pid; until test -e ../go; do sleep 0.1; done", "claude"];
    scriptedWorker(project, {}, { config: { executor: "claude", executors: { claude: { command: slow } } } });
    const terminal = openTerminal(project);
    await terminal.until(() => expect(project.read("../pid")).toMatch(/\d\n/));
    terminal.send("/executor scripted");
    await terminal.sees(/next turn.* scripted/);

    project.write({ "../go": "" });
    await terminal.until(() => expect(isRunning(Number(project.read("../pid")))).toBe(false));
    terminal.send("/cost");
    await terminal.shows(/Nothing has been spent[^]*─\n {2}scripted$/);
  });

  test.for([
    ["claude", calls("Read", { file_path: "a.txt" })],
    ["codex", runs("cat a.txt")],
  ])(
    "with only the real %s, turns are verified jobs in one conversation",
    { tags: ["peers"] },
    async ([name, look]) => {
      const project = createProject({ "a.txt": "alpha\n" });
      const worker = (await installRealWorkers(project))[name];
      worker.script(look, `It says alpha.\n${block([fact("a.txt", 1, "alpha")])}`, "You asked about kiwi.");
      const terminal = openTerminal(project, ["--executor", name]);
      await terminal.sees(/─\n {2}(claude|codex)/);
      terminal.send("Is kiwi in it?");
      await terminal.sees(/• .*a\.txt.*\n\n {2}It says alpha\.\n\n {2}✓ a\.txt:1/);
      terminal.send("What did I ask?");
      await terminal.sees("You asked about kiwi.\n\n  ! unverified");
      expect(worker.prompts().at(-1)).not.toContain("Is kiwi in it?");
      expect(JSON.stringify(worker.requests.at(-1))).toContain("Is kiwi in it?");
    },
  );
});
