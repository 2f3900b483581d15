import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { input, openRepl } from "./repl.ts";

const expectInput = (terminal, ...rows) => terminal.until(() => expect(input(terminal)).toEqual(rows));
const expectColumn = (terminal, column) => terminal.until(() => expect(terminal.cursor()[0]).toBe(column));

describe("the REPL's input, with a scripted model", { tags: ["tmux"] }, () => {
  test("T1: a 200-line paste in several chunks is one message, sent on Enter", async () => {
    const { model, terminal } = await openRepl();
    model.script("Got it.");
    const lines = Array.from({ length: 200 }, (_, index) =>
      index % 100 === 0 ? "/exit" : `\trow ${index} é`,
    );
    const paste = `\u001B[200~${lines.join("\r")}\u001B[201~`;
    // The last cut is inside the closing marker. The gaps part the chunks; no length of them can fail the test.
    for (const [from, to] of [[0, 700], [700, 1500], [1500, -5], [-5]]) {
      terminal.type(paste.slice(from, to));
      await sleep(100);
    }
    await terminal.sees(/── 200 lines ─[^]*row 199 é\n─/);
    expect(model.requests).toHaveLength(0);

    terminal.press("Enter");
    await terminal.sees(/… 192 more lines[^]*Got it\./);
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].last).toContain(lines.join("\n"));
  });

  test("a line of 300,000 characters can be pasted, edited and sent", async () => {
    const { project, model, terminal } = await openRepl();
    model.script("Got it.");
    project.write({ "../paste.txt": `${"word ".repeat(60_000)}end` });
    terminal.paste(`${project.scratch}/paste.txt`);
    await terminal.sees(/end\n─/);
    terminal.press("C-w", "C-a", "!", "Enter");
    await terminal.sees("Got it.");
    expect(model.requests[0].last.includes(`!${"word ".repeat(60_000).trim()}`)).toBe(true);
  });

  test("T2: Korean and Enter in one burst arrive whole, and an emoji is one character", async () => {
    const { model, terminal } = await openRepl();
    model.script("네.");
    terminal.type("안녕하세요\r한👩‍👩‍👧글😀x");
    await terminal.sees("네.");
    expect(model.requests[0].last).toContain("안녕하세요");
    expect(model.requests[0].last).not.toContain("글");

    terminal.press("Left", "Left", "Left", "BSpace");
    await expectInput(terminal, "한글😀x");
    await expectColumn(terminal, 4);
    terminal.press("Right", "DC", "End");
    await expectInput(terminal, "한글x");
    await expectColumn(terminal, 7);
  });

  test("has the usual editing keys, several lines and a history", async () => {
    const { model, terminal } = await openRepl();
    model.otherwise = "Fine.";
    terminal.type("one two three");
    terminal.press("C-w", "C-a", "C-y", "Space", "M-f", "C-k");
    await expectInput(terminal, "three one");
    terminal.press("M-b", "M-d", "C-u");
    terminal.type("a\\\rb\nc\u001B\rd\u001B[13;2ue\u001B[27;2;13~f");
    await expectInput(terminal, "a", "b", "c", "d", "e", "f");
    terminal.press("Up", "Up", "!", "Enter");
    await terminal.sees("Fine.");
    expect(model.requests[0].last).toContain("a\nb\nc\nd!\ne\nf");

    terminal.type("unsent");
    terminal.press("Up");
    await expectInput(terminal, "a", "b", "c", "d!", "e", "f");
    terminal.press("Down");
    await expectInput(terminal, "unsent");
  });

  test("folds a long line between words, and keeps the cursor on its character", async () => {
    const { terminal } = await openRepl({ columns: 40 });
    terminal.type(`${"word ".repeat(7)}한국어한국어 end`);
    await expectInput(terminal, "word ".repeat(7).trim(), "한국어한국어 end");
    await expectColumn(terminal, 18);
    terminal.press("Up", "|");
    await expectInput(terminal, "word word word w|ord word word word", "한국어한국어 end");
  });

  test("is drawn in a terminal that reports no size", async () => {
    const { terminal } = await openRepl({ shell: 'stty cols 0 rows 0; "$@"' });
    terminal.type("typed");
    await expectInput(terminal, "typed");
    await terminal.shows("─".repeat(80));
  });

  test("completes commands, workflows, executors and files", async () => {
    const flow = "workflow: tidy-up\nphases: [{ name: say, command: echo swept }]\n";
    const files = { ".harness-kit/workflows/tidy-up.yaml": flow, "notes.md": "" };
    const { project, model, terminal } = await openRepl({ files });
    // Git lists it after the longer name, which is tracked.
    project.write({ notes: "" });
    terminal.type("/d");
    await terminal.sees(/❯ \/dry-run .*\n {2}\/dispatch .*\n {2}\/diff /);
    terminal.press("Down", "Tab");
    await expectInput(terminal, "/dispatch");
    terminal.type("read @a.t");
    await terminal.sees("❯ @src/a.txt");
    terminal.press("Enter");
    await expectInput(terminal, "/dispatch read @src/a.txt");

    terminal.press("C-c");
    terminal.type("/executor c");
    await terminal.shows("❯ claude\n  codex");
    terminal.press("C-u");
    terminal.type("/run tid");
    await terminal.sees("❯ tidy-up");
    terminal.press("Tab", "Enter");
    await terminal.sees(/swept\n\nAccepted/);

    model.script("A whole name is sent.");
    terminal.type("@notes");
    await terminal.shows("❯ @notes.md\n  @notes");
    terminal.press("Enter");
    await terminal.sees("A whole name is sent.");
  });

  test("Ctrl-Z hands the terminal to the shell, and fg brings the draft back at the new size", async () => {
    const resized = 'until test "$(stty size)" = "24 100"; do sleep 0.1; done';
    const { terminal } = await openRepl({
      shell: `bash -mc '"$@"; read -p "shell: " word; ${resized}; fg' bash "$@"`,
    });
    terminal.type("draft");
    terminal.press("C-z");
    await terminal.sees("shell:");
    terminal.resize(100, 24);
    terminal.send("typed");
    await terminal.sees(/shell: typed\n[^]*› draft/);
    terminal.type(" more");
    await expectInput(terminal, "draft more");
    terminal.press("C-l");
    await terminal.shows(/^\n─{100}\n› draft more/);
    expect(terminal.all()).toContain("shell: typed");
  });
});
