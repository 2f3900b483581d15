import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { GitError, gitText } from "../../process/git.ts";
import { quoted } from "../../text/quote.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { findRepository, type Repository, requireRepository } from "../../verify/files/repository.ts";

type Hook =
  | { state: "absent"; path: string; command: string }
  | { state: "installed"; path: string }
  | { state: "broken"; problem: string; fix: string };

async function inspect(repository: Repository): Promise<Hook> {
  const path = await hookPath(repository);
  const folder = relative(repository.top, realpathSync(repository.cwd));
  const command = `${program(repository)} --staged${folder === "" ? "" : ` --workspace ${quoted(folder)}`}`;
  if (!lstatSync(path, { throwIfNoEntry: false })) return { state: "absent", path, command };

  if (!existsSync(path) || !/^[^#\n]*harness-verify/m.test(readFileSync(path, "utf8"))) {
    const fix = `Add this line to it:\n  ${command} || exit`;
    return {
      state: "broken",
      problem: `${path} exists, and is left as it is. It does not run harness-verify.`,
      fix,
    };
  }
  if (!path.includes("/.husky/") && (statSync(path).mode & 0o100) === 0) {
    const problem = `${path} names harness-verify, but git skips it.`;
    return { state: "broken", problem, fix: `Run: chmod +x ${quoted(path)}` };
  }
  return { state: "installed", path };
}

/** Whether commits are checked. There can be no hook without a repository, or without git. */
export async function hookState(workspace: string): Promise<Hook | { state: "unavailable" }> {
  const repository = findRepository(workspace);
  try {
    if (repository) return await inspect(repository);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
  return { state: "unavailable" };
}

/** Adds the pre-commit hook where git will look for it, and says what was done. It replaces no hook. */
export async function installHook(workspace: string | undefined): Promise<string> {
  const hook = await inspect(requireRepository(workspace));
  if (hook.state === "broken") throw new UsageError(`${hook.problem} ${hook.fix}`);
  const { path } = hook;
  if (hook.state === "installed") return `${path} already runs harness-verify.`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const script = ["#!/bin/sh", "# Refuses a commit that makes a citation false.", `exec ${hook.command}`];
    writeFileSync(path, `${script.join("\n")}\n`, { flag: "wx", mode: 0o755 });
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
  return `Installed ${path}`;
}

async function hookPath(repository: Repository): Promise<string> {
  const atTop = { ...repository, cwd: repository.top };
  const folder = resolve(
    repository.top,
    (await gitText(atTop, ["rev-parse", "--git-path", "hooks"])).replace(/\n$/, ""),
  );
  // husky generates `.husky/_` anew at each install, and runs the user's hooks from the folder above it.
  return join(folder.replace(/(?<=\/\.husky)\/_$/, ""), "pre-commit");
}

/** The project's own copy, which every clone has too. Failing that, this very program, on or off PATH. */
function program({ top }: Repository): string {
  const local = "node_modules/.bin/harness-verify";
  // `harness-agent init` installs the hook too, and lies in the same folder.
  const own = join(dirname(realpathSync(process.argv[1] ?? "")), "harness-verify.js");
  return existsSync(join(top, local)) ? local : `node ${quoted(own)}`;
}
