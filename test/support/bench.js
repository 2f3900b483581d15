// What the benchmarks in test/bench share.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** The path of `harness-agent` or `harness-verify`. */
export const binary = (name) => fileURLToPath(new URL(`../../bin/${name}.js`, import.meta.url));

const scratchFolders = [];
process.on("exit", () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/** A folder holding `files`, which is removed when the benchmark ends. */
export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hk-bench-")));
  scratchFolders.push(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Runs a program to its end. It throws unless the exit status is `expect`, so no failure gets timed. */
export function run(program, args, { expect = 0, ...options } = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  if (result.status === expect) return result;
  throw new Error(`${program} ${args.join(" ")} exited ${result.status}: ${result.error ?? result.stderr}`);
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The median milliseconds of each function. They take turns, so that a busy spell slows all alike. */
export async function race(contenders, rounds = 7) {
  const times = new Map(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round += 1) {
    for (const [name, contender] of Object.entries(contenders)) {
      const start = performance.now();
      await contender();
      times.get(name).push(performance.now() - start);
    }
  }
  return Object.fromEntries([...times].map(([name, samples]) => [name, median(samples)]));
}

/** Prints rows of `{ measure, figure, target, met }`. A row whose `met` is false fails the benchmark. */
export function printTable(rows) {
  const cells = [
    ["Measure", "Figure", "Target", ""],
    ...rows.map(({ measure, figure, target = "", met }) => [
      measure,
      figure,
      target,
      met === false ? "MISSED" : "",
    ]),
  ].map((row) => row.map(String));
  const width = (column) => Math.max(...cells.map((row) => row[column].length));
  for (const row of cells) {
    console.log(
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join("  ")
        .trimEnd(),
    );
  }
  if (rows.some(({ met }) => met === false)) process.exitCode = 1;
}

/** A repository with `files` committed, and a home folder whose configuration is `config`. */
export async function scratchRepository(files, config = {}) {
  const cwd = scratchFolder(files);
  const home = scratchFolder({
    ".gitconfig": "[user]\nname = bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n",
    ".config/harness-kit/config.yaml": JSON.stringify(config),
  });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    HARNESS_HOME: join(home, "state"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const git = (...args) => run("git", args, { cwd, env });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message", "Start");
  // Until its index is a second newer than the files, git reads them all, which would flatter the ratios.
  await sleep(1100);
  git("status");
  return { cwd, home, env, git };
}
