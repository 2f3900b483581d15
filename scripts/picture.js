// Makes docs/demo.svg: runs `harness-agent demo` in tmux, and draws what the terminal holds afterwards.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const COLUMNS = 112;
const [CELL, ROW, MARGIN] = [8.4, 19, 18];
const COLOURS = { 31: "#ff7b72", 32: "#56d364", 33: "#e3b341", 36: "#76e3ea" };

function capture() {
  const home = mkdtempSync(join(tmpdir(), "picture-"));
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" };
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(home, "tmux"), ...args], {
      env,
      encoding: "utf8",
    });
  const program = [process.execPath, fileURLToPath(new URL("../bin/harness-agent.js", import.meta.url))];
  const script = 'echo "$ harness-agent demo"; "$@" demo; tmux wait-for -S ended; exec cat';
  try {
    tmux("new-session", "-d", "-x", `${COLUMNS}`, "-y", "24", "sh", "-c", script, "sh", ...program);
    tmux("wait-for", "ended");
    return tmux("capture-pane", "-p", "-e", "-S", "-").trimEnd();
  } finally {
    tmux("kill-server");
    rmSync(home, { recursive: true });
  }
}

/** A style lasts until it is changed, across rows too. */
let style = {};
function apply(code) {
  if (code === 0) style = {};
  else if (code === 1) style.bold = true;
  else if (code === 2) style.dim = true;
  else if (code === 22) style = { colour: style.colour };
  else if (code >= 30 && code <= 39) style.colour = COLOURS[code];
}

/** Each run of text is pinned to its column, whatever font the reader has. */
function drawRow(row, index) {
  let column = 0;
  const spans = row.split("\u001B").map((piece, at) => {
    const [codes = ""] = at === 0 ? [] : (/^\[[\d;]*m/.exec(piece) ?? []);
    if (codes) for (const code of codes.slice(1, -1).split(";")) apply(Number(code));
    const text = piece.slice(codes.length);
    const x = (MARGIN + column * CELL).toFixed(1);
    column += text.length;
    const fill = style.colour ?? (style.dim ? "#8b949e" : "#e6edf3");
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return (
      text.trim() &&
      `<tspan x="${x}" fill="${fill}"${style.bold ? ' font-weight="bold"' : ""}>${escaped}</tspan>`
    );
  });
  return `<text y="${MARGIN + (index + 0.75) * ROW}" xml:space="preserve">${spans.join("")}</text>`;
}

const rows = capture().split("\n");
const [width, height] = [COLUMNS * CELL + 2 * MARGIN, rows.length * ROW + 2 * MARGIN];
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
  ` font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">`,
  `<rect width="100%" height="100%" rx="8" fill="#0d1117"/>`,
  ...rows.map(drawRow),
  "</svg>\n",
];
writeFileSync(new URL("../docs/demo.svg", import.meta.url), svg.join("\n"));
