// The one way in which git is started. Not through execa, whose set-up costs as much as the process does.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { childEnvironment, type Variables } from "./environment.ts";
import type { LaunchOptions } from "./launch-options.ts";

export interface GitOptions extends Partial<Omit<LaunchOptions, "owner" | "sandbox">> {
  input?: string | Buffer;
  /** Exit codes besides 0 that are an answer and not a failure. */
  accept?: readonly number[];
}

/** Runs git and gives its standard output. */
export type Git = (args: readonly string[], options?: GitOptions) => Promise<Buffer>;

export class GitError extends Error {
  /** What git itself printed. */
  readonly said: string;

  constructor(args: readonly string[], said: string) {
    super(`git ${args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith("-"))} failed: ${said}`);
    this.said = said;
  }
}

/** What git prints in this process's own environment, which may hold the variables of a git hook. */
export async function gitText(
  launch: LaunchOptions,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return (await bindGit(launch.cwd, process.env)(args, { ...launch, ...options })).toString();
}

/** The entries of output that was asked for with `-z`. */
export const records = (output: string): string[] => output.split("\0").slice(0, -1);

/**
 * Git as the user has set it up, but reading has no side effect: it refreshes no index, fetches nothing and
 * starts no file monitor. A worker may have written the configuration of a nested repository.
 */
export function userGit(cwd: string): Git {
  const git = bindGit(
    cwd,
    childEnvironment({ GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LANGUAGE: "en" }),
  );
  return (args, options) => git(["-c", "core.fsmonitor=false", ...args], options);
}

/** Git with none of the user's settings. */
export function plainGit(cwd: string, env: Variables): Git {
  const { PATH, TMPDIR, SYSTEMROOT } = process.env;
  const unconfigured = { GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1", GIT_FLUSH: "0" };
  return bindGit(cwd, { PATH, TMPDIR, SYSTEMROOT, ...unconfigured, ...env });
}

/** Output that is one line, without its end. */
export const asLine = (output: Buffer): string => output.toString().replace(/\n$/, "");

function bindGit(folder: string, environment: Variables): Git {
  return async (args, options = {}) => {
    const { child, ended } = startGit(args, { cwd: folder, ...options }, environment);
    const stdout: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    const failure = await ended;
    if (failure) throw failure;
    return Buffer.concat(stdout);
  };
}

/** For output that is read as it comes. `ended` gives the failure, if there was one, and never rejects. */
export function startGit(
  args: readonly string[],
  { cwd, env, input, accept = [], signal, timeoutMs }: GitOptions & { cwd: string },
  environment: Variables = process.env,
): { child: ChildProcessWithoutNullStreams; ended: Promise<GitError | undefined> } {
  // In a group of its own, Ctrl-C cannot cut a snapshot short, and a time limit reaches git's children too.
  const child = spawn("git", args, {
    cwd,
    env: { ...environment, ...env },
    detached: process.platform !== "win32",
  });
  const stop = (): void => stopGroup(child);
  const timer = timeoutMs === undefined ? undefined : setTimeout(stop, timeoutMs).unref();
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  // When git stops reading early, its exit code says why.
  child.stdin.on("error", () => {}).end(input);

  const ended = new Promise<GitError | undefined>((resolve) => {
    child.on("error", (error) => resolve(new GitError(args, whyNotStarted(error, cwd))));
    child.on("close", (code, killedBy) => {
      const isAnswer = code === 0 || (code !== null && accept.includes(code));
      resolve(
        isAnswer ? undefined : new GitError(args, stderr.trim() || `it ended with ${code ?? killedBy}`),
      );
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  });
  return { child, ended };
}

/** SIGTERM lets git remove its lock files. It may then wait for a child that ignores the signal, and we do not. */
const GRACE_MS = 250;

function stopGroup(child: ChildProcessWithoutNullStreams): void {
  const send = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, signal);
    } catch {
      // The whole group has ended.
    }
  };
  send("SIGTERM");
  const timer = setTimeout(() => {
    send("SIGKILL");
    for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  }, GRACE_MS);
  child.once("close", () => clearTimeout(timer));
}

function whyNotStarted({ code, message }: NodeJS.ErrnoException, cwd: string): string {
  if (code !== "ENOENT") return message;
  return existsSync(cwd)
    ? "git was not found on PATH. Install git 2.38 or later."
    : `The folder ${cwd} does not exist.`;
}
