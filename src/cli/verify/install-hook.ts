import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { isAtOrBelow } from "../../paths/paths.ts";
import { GitError, gitText } from "../../process/git.ts";
import { quoted } from "../../text/quote.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { findRepository, type Repository, requireRepository } from "../../verify/files/repository.ts";

interface Script {
  path: string;
  line: string;
}

type Hook =
  | { state: "absent"; path: string; missing: Script[] }
  | { state: "installed"; path: string }
  | { state: "broken"; problem: string; fix: string };

/** Where a repository that shares its hooks with others keeps the check. Git itself never runs a hook of this name. */
const OWN_HOOK = "hooks/harness-verify";

/** For a hook that other repositories run too. It does nothing in those that have not installed the check. */
const RUN_OWN_HOOK = `sh -c 'own="$(git rev-parse --git-common-dir)/${OWN_HOOK}"; test ! -e "$own" || "$own"'`;

async function inspect(repository: Repository): Promise<Hook> {
  const { path, own } = await hookPaths(repository);
  const folder = relative(repository.top, realpathSync(repository.cwd));
  const check = `${program(repository)} --staged${folder === "" ? "" : ` --workspace ${quoted(folder)}`}`;
  const line = own ? RUN_OWN_HOOK : check;
  const missing = own && !existsSync(own) ? [{ path: own, line: check }] : [];
  if (!lstatSync(path, { throwIfNoEntry: false })) {
    return { state: "absent", path, missing: [...missing, { path, line }] };
  }

  const script = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (!/^[^#\n]*harness-verify/m.test(script)) {
    const fix = `Add this line to it${own ? ", then run harness-verify --install-hook" : ""}:\n  ${line} || exit`;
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
  const needsOwn = missing.length > 0 && script.includes(OWN_HOOK);
  return needsOwn ? { state: "absent", path, missing } : { state: "installed", path };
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
  if (hook.state === "installed") return `${hook.path} already runs harness-verify.`;
  hook.missing.forEach(writeScript);
  return `Installed ${hook.missing.map(({ path }) => path).join(" and ")}`;
}

function writeScript({ path, line }: Script): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const script = ["#!/bin/sh", "# Refuses a commit that makes a citation false.", `exec ${line}`];
    writeFileSync(path, `${script.join("\n")}\n`, { flag: "wx", mode: 0o755 });
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** `path` is the hook that git runs. There is an `own` too if that lies outside the repository. */
async function hookPaths(repository: Repository): Promise<{ path: string; own: string | undefined }> {
  const { top } = repository;
  const args = ["rev-parse", "--path-format=absolute", "--git-path", "hooks", "--git-common-dir"];
  const [folder = "", gitFolder = ""] = (await gitText({ ...repository, cwd: top }, args)).split("\n");
  const isShared = ![top, gitFolder].some((outer) => isAtOrBelow(folder, outer));
  return {
    // husky generates `.husky/_` anew at each install, and runs the user's hooks from the folder above it.
    path: join(folder.replace(/(?<=\/\.husky)\/_$/, ""), "pre-commit"),
    own: isShared ? join(gitFolder, OWN_HOOK) : undefined,
  };
}

/** The project's own copy, which every clone has too. Failing that, this very program, on or off PATH. */
function program({ top }: Repository): string {
  const local = "node_modules/.bin/harness-verify";
  // `harness-agent init` installs the hook too, and lies in the same folder.
  const own = join(dirname(realpathSync(process.argv[1] ?? "")), "harness-verify.js");
  return existsSync(join(top, local)) ? local : `node ${quoted(own)}`;
}
