// The real program behind a stand-in, and the file that its results go to.
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { openSync, readFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ResultLine } from "../../runners/result-lines.ts";

export const [real = "", ...given] = process.argv.slice(2);

const { HK_PROOF: folder = "", HK_NODE_OPTIONS, ...inherited } = process.env;

/** It lacks HK_PROOF, so a runner that a test starts is not read. */
export const env: NodeJS.ProcessEnv = { ...inherited, NODE_OPTIONS: HK_NODE_OPTIONS || undefined };

export type Report = (line: ResultLine) => void;

export function startReport(runner: string): Report {
  // The names sort in the order in which a chain starts its runners.
  const file = openSync(join(folder, `${Date.now()}-${randomBytes(4).toString("hex")}.results`), "wx");
  const report: Report = (line) => void writeSync(file, `${JSON.stringify(line)}\n`);
  report({ start: runner, dependsOn: [real] });
  return report;
}

/** The test files that matter, if not all do. */
export const onlyFiles = (): string[] | undefined => parsed<string[]>(textOf(join(folder, "only.json")));

/** Empty if it cannot be read. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

export function parsed<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return undefined;
  }
}

/** What the real program prints for a question. Empty if it fails. */
export function ask(args: string[]): string {
  const { status, stdout } = spawnSync(real, args, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  return status === 0 ? stdout : "";
}

type Reader = (line: string) => void;

/** Runs to its end, and takes its exit code. A stream with no reader is passed through. */
export function run(
  [program = "", ...args]: string[],
  readers: { out?: Reader; err?: Reader },
): Promise<void> {
  const { out, err } = readers;
  const child = spawn(program, args, {
    env,
    stdio: ["inherit", out ? "pipe" : "inherit", err ? "pipe" : "inherit"],
  });
  if (child.stdout && out) createInterface(child.stdout).on("line", out);
  if (child.stderr && err) createInterface(child.stderr).on("line", err);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  // What reads the output may stop early, as `head` does.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      process.exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
      resolve();
    });
  });
}

/** Runs a command that is not a run of tests. A runner that it starts is still read. */
export function passOn(args: string[]): Promise<void> {
  env.HK_PROOF = folder;
  return run([real, ...args], {});
}

const MOST_KEPT = 64 * 1024;

/** Adds to a test's output. Of a long one, the start and the end are kept. */
export function appended(output: string, text: string): string {
  const all = output + text;
  return all.length > 2 * MOST_KEPT ? `${all.slice(0, MOST_KEPT / 2)}\n…\n${all.slice(-MOST_KEPT / 2)}` : all;
}
