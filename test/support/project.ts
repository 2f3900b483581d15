import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { declaredPath } from "./programs.ts";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));

/**
 * A scratch project for one test: a real git repository (unless `git` is false) holding `files` in one
 * commit. Programs run in it with an environment built from nothing, so they see none of the developer's
 * logins or settings, and no program that the test has not declared.
 * `scratch` is a folder beside it, for what must stay out of the workspace.
 */
export function createProject(files = {}, { git: useGit = true, name = "project" } = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hk-test-")));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

  const root = join(scratch, name);
  const bin = join(scratch, "bin");
  const env: Record<string, string> = {
    PATH: [bin, declaredPath()].join(delimiter),
    HOME: join(scratch, "home"),
    TMPDIR: join(scratch, "tmp"),
    HARNESS_HOME: join(scratch, "state"),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
  };
  for (const folder of [root, bin, env.HOME, env.TMPDIR]) mkdirSync(folder, { recursive: true });

  /** Runs a program in the project. It never rejects: assert on `exitCode`, `stdout` and `stderr`. */
  const exec = (program, args = [], options = {}) =>
    execa(program, args, {
      cwd: root,
      reject: false,
      extendEnv: false,
      input: "",
      ...options,
      env: { ...env, ...options.env },
    });
  const binary = (file) => (args, options) =>
    exec(process.execPath, [join(packageRoot, "bin", file), ...args], options);

  const project = {
    root,
    scratch,
    /** First on PATH: link a program in here to install it. */
    bin,
    env,
    exec,
    agent: binary("harness-agent.js"),
    verify: binary("harness-verify.js"),
    git: (...args) =>
      execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trimEnd(),
    read: (path) => readFileSync(join(root, path), "utf8"),
    exists: (path) => existsSync(join(root, path)),
    write(contents) {
      for (const [path, content] of Object.entries(contents)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    commit(message = "commit") {
      project.git("add", "--all");
      project.git("commit", "--quiet", "--allow-empty", "--message", message);
    },
  };

  project.write(files);
  if (useGit) {
    project.git("init", "--quiet", "--initial-branch=main");
    project.commit();
  }
  return project;
}

/** An answer's result block. */
export const block = (facts, rest = {}) =>
  `<HK_RESULT>\n${JSON.stringify({ currentWork: "Done.", facts, ...rest }, null, 2)}\n</HK_RESULT>`;

/** A fact that quotes `exactText`, starting at `startLine`. */
export const fact = (file, startLine, exactText, rest = {}) => ({
  file,
  startLine,
  endLine: startLine + exactText.split("\n").length - 1,
  exactText,
  ...rest,
});
