import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, vi } from "vitest";
import { programPath } from "./programs.ts";
import { packageRoot } from "./project.ts";

const PATIENCE = { timeout: 60_000, interval: 100 };
let serial = 0;

/**
 * Starts `harness-agent` in a real terminal: a tmux server of the test's own. The terminal outlives the
 * program, so that what it left behind can be read. `shell` is a command line to run instead, with the
 * program as "$@".
 */
export function openTerminal(project, args = [], { env = {}, columns = 80, rows = 24, shell = '"$@"' } = {}) {
  const name = join(project.scratch, `tmux-${++serial}`);
  const tmux = (...words) =>
    execFileSync(programPath("tmux"), ["-u", "-f", "/dev/null", "-S", name, ...words], {
      // Without SHELL, tmux takes the account's, which for a service account refuses to run.
      env: { SHELL: "/bin/sh", ...project.env, ...env },
      encoding: "utf8",
    });
  const program = [process.execPath, join(packageRoot, "bin/harness-agent.js"), ...args];
  // The exit code comes back as the terminal's title, so all that was printed before it has arrived.
  const script = `exec 9> ${name}.held; trap : INT; ${shell}; printf '\\033]2;exit %s\\007' $?; exec cat`;
  const size = ["-x", `${columns}`, "-y", `${rows}`];
  execFileSync("mkfifo", [`${name}.held`]);
  tmux("new-session", "-d", ...size, "-c", project.root, "sh", "-c", script, "sh", ...program);
  // A program that loses its terminal still settles its journal. It holds this pipe open until it has ended.
  const ended = execa("cat", [`${name}.held`]);
  onTestFinished(async () => {
    tmux("kill-server");
    await ended;
  });

  const terminal = {
    screen: () => tmux("capture-pane", "-p").trimEnd(),
    /** The scrollback and the screen. */
    all: (...flags) => tmux("capture-pane", "-p", "-S", "-", ...flags).trimEnd(),
    /** A tmux format, such as `#{pane_title}`. */
    show: (format) => tmux("display-message", "-p", format).trimEnd(),
    cursor: () => terminal.show("#{cursor_x} #{cursor_y}").split(" ").map(Number),
    /** Sends the bytes of a text in one burst. */
    type: (text) => void tmux("send-keys", "-H", ...[...Buffer.from(text)].map((byte) => byte.toString(16))),
    /** Keys by their names in tmux: Enter, Escape, C-a, M-b. */
    press: (...keys) => void tmux("send-keys", ...keys),
    send: (text) => terminal.type(`${text}\r`),
    resize: (x, y) => void tmux("resize-window", "-x", `${x}`, "-y", `${y}`),
    /** Closes the terminal under the program. */
    hangUp: () => void tmux("respawn-pane", "-k", "cat"),
    /** A bracketed paste of a file, as tmux makes it. */
    paste: (file) => void tmux("load-buffer", file, ";", "paste-buffer", "-p"),
    until: (check) => vi.waitFor(check, PATIENCE),
    /** Waits for a text in the scrollback or on the screen. A frame may be half drawn, so wait for all of it. */
    sees: (text) => terminal.until(() => expect(terminal.all()).toMatch(text)),
    /** As `sees`, for the screen alone. */
    shows: (text) => terminal.until(() => expect(terminal.screen()).toMatch(text)),
    exitCode: () =>
      terminal.until(() => {
        const code = /^exit (\d+)$/.exec(terminal.show("#{pane_title}"))?.[1];
        if (code === undefined) throw new Error(`It is still running:\n${terminal.all()}`);
        return Number(code);
      }),
  };
  return terminal;
}
